"""Signing in through the shipped Caddyfile."""

import json
import os
import subprocess

import pytest
import requests
from django.core.cache import cache

from tests.installation import MANAGE
from tests.services import HOST, ServerProcess, require_program

pytestmark = pytest.mark.stack


class Caddy(ServerProcess):
    def __init__(self, upstream, **settings):
        self.program = require_program("caddy")
        super().__init__()
        self.url = f"http://{HOST}:{self.port}"
        env = os.environ | {"STYLIST_URL": self.url, "STYLIST_UPSTREAM": upstream} | settings
        adapt = [self.program, "adapt", "--config", MANAGE.parent / "deploy/Caddyfile"]
        config = json.loads(subprocess.check_output(adapt, env=env))
        config["admin"] = {"disabled": True, "config": {"persist": False}}
        config["storage"] = {"module": "file_system", "root": str(self.folder)}
        config["apps"]["http"]["servers"]["srv0"]["listen"] = [f"{HOST}:{self.port}"]
        (self.folder / "caddy.json").write_text(json.dumps(config))

    def command(self):
        return [self.program, "run", "--config", "caddy.json"]

    def sign_in(self, forwarded_for):
        with requests.Session() as visitor:
            visitor.trust_env = False
            visitor.headers["X-Forwarded-For"] = forwarded_for
            page = f"{self.url}/account/login/"
            token = visitor.get(page).cookies["csrftoken"]
            return visitor.post(page, {"csrfmiddlewaretoken": token}).status_code


@pytest.fixture
def upstream(live_server, settings):
    settings.ALLOWED_HOSTS = [HOST]
    settings.ACCOUNT_RATE_LIMITS = {"login": "1/m/ip"}
    settings.CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
    yield live_server.url
    cache.clear()


def test_behind_a_cdn_each_shopper_has_their_own_rate_limit(upstream, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    with Caddy(upstream) as caddy:
        visitors = ["192.0.2.1", "192.0.2.2", "198.51.100.9, 192.0.2.1"]
        assert [caddy.sign_in(visitor) for visitor in visitors] == [200, 200, 429]


def test_a_visitor_who_goes_round_the_cdn_is_known_by_their_own_address(upstream, settings, caplog):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    with Caddy(upstream, STYLIST_TRUSTED_PROXIES="203.0.113.0/24 2001:db8::/32") as caddy:
        assert [caddy.sign_in(claim) for claim in ("192.0.2.1", "192.0.2.2")] == [200, 429]
    assert "STYLIST_TRUSTED_PROXIES" in caplog.text


def test_with_no_cdn_a_visitors_own_header_counts_for_nothing(upstream, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    with Caddy(upstream) as caddy:
        assert [caddy.sign_in(claim) for claim in ("192.0.2.1", "192.0.2.2")] == [200, 429]
