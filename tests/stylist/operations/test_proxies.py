"""Signing in through the shipped Caddyfile."""

import pytest
import requests
from django.core.cache import cache

from tests.proxy import Caddy
from tests.services import HOST

pytestmark = pytest.mark.stack


def sign_in(caddy, forwarded_for):
    with requests.Session() as visitor:
        visitor.trust_env = False
        visitor.headers["X-Forwarded-For"] = forwarded_for
        page = f"{caddy.url}/account/login/"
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
        assert [sign_in(caddy, visitor) for visitor in visitors] == [200, 200, 429]


def test_a_visitor_who_goes_round_the_cdn_is_known_by_their_own_address(upstream, settings, caplog):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    with Caddy(upstream, STYLIST_TRUSTED_PROXIES="203.0.113.0/24 2001:db8::/32") as caddy:
        assert [sign_in(caddy, claim) for claim in ("192.0.2.1", "192.0.2.2")] == [200, 429]
    assert "STYLIST_TRUSTED_PROXIES" in caplog.text


def test_with_no_cdn_a_visitors_own_header_counts_for_nothing(upstream, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    with Caddy(upstream) as caddy:
        assert [sign_in(caddy, claim) for claim in ("192.0.2.1", "192.0.2.2")] == [200, 429]
