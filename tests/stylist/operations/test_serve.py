import json
import socket
import subprocess
import urllib.error
import urllib.request

import psutil
import pytest

from tests.installation import Installation
from tests.services import HOST, wait_until

pytestmark = pytest.mark.stack


def health(shop):
    try:
        return json.load(urllib.request.urlopen(f"{shop.url}/health/", timeout=30))
    except urllib.error.HTTPError as error:
        return json.load(error)


def running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def worker_of(server, queue):
    children = running(psutil.Process(server.pid).children())
    return next((child for child in children if queue in " ".join(child.cmdline())), None)


def test_serve_keeps_its_processes_running_and_stops_them_cleanly(tmp_path):
    shop = Installation(tmp_path)
    with shop.serving(stderr=subprocess.PIPE, text=True) as server:
        wait_until(lambda: health(shop)["ok"], what="every process")
        killed = worker_of(server, "account")
        killed.kill()
        wait_until(lambda: worker_of(server, "account") not in (None, killed), what="a restart")
        family = psutil.Process(server.pid).children(recursive=True)
    said = server.stderr.read()
    assert server.returncode == 0
    assert not running(family)
    assert "create_staff" in said
    assert "Traceback" not in said
    assert (tmp_path / "secret.key").stat().st_mode & 0o077 == 0


def test_no_process_outlives_a_killed_serve(tmp_path):
    shop = Installation(tmp_path)
    with shop.serving() as server:
        wait_until(lambda: health(shop)["ok"], what="every process")
        family = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        wait_until(lambda: not running(family), what="the children to stop")
    assert not shop.answers()


def test_a_port_in_use_is_named(tmp_path):
    shop = Installation(tmp_path)
    with socket.create_server((HOST, shop.port)), pytest.raises(RuntimeError, match="Try --port"):
        shop.run("serve", "--port", shop.port)


def test_a_command_before_migrate_says_what_to_do(tmp_path):
    with pytest.raises(RuntimeError, match="Run `migrate` first"):
        Installation(tmp_path).run("create_staff", "owner@example.com")


def test_an_https_address_is_all_that_the_deploy_check_needs(tmp_path):
    shop = Installation(tmp_path, STYLIST_URL="https://stylist.example.com")
    assert "no issues (0 silenced)" in shop.run("check", "--deploy", "--fail-level=WARNING")


@pytest.mark.parametrize(
    ("address", "client"),
    [("https://stylist.example.com", "192.0.2.7"), ("http://localhost:8000", "127.0.0.1")],
)
def test_only_the_proxys_own_word_gives_the_client_address(tmp_path, address, client):
    code = """
from allauth.account.adapter import get_adapter
from django.test import RequestFactory
request = RequestFactory().get("/", headers={"X-Forwarded-For": "198.51.100.1, 192.0.2.7"})
print(get_adapter().get_client_ip(request))
"""
    assert Installation(tmp_path, STYLIST_URL=address).python(code) == client
