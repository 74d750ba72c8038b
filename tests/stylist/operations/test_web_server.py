"""The real web server, with clients that are slow or send too much."""

import socket
from contextlib import ExitStack

import psutil
import pytest
import requests

from tests.installation import Installation
from tests.proxy import Caddy
from tests.services import HOST

pytestmark = pytest.mark.stack

TOKEN = "a" * 32


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Installation(tmp_path_factory.mktemp("shop"), STYLIST_WEB_PROCESSES="1")
    shop.run("migrate")
    with shop.serving("run", "web") as shop.server:
        yield shop


def start_post(port, path, size, *headers):
    connection = socket.create_connection((HOST, port), timeout=20)
    lines = [
        f"POST {path} HTTP/1.1",
        f"Host: {HOST}:{port}",
        f"Cookie: csrftoken={TOKEN}",
        "Content-Type: application/x-www-form-urlencoded",
        f"Content-Length: {size}",
        *headers,
    ]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def check_pages_answer_during_uploads(port):
    body = f"csrfmiddlewaretoken={TOKEN}&filler={'x' * 100_000}".encode()
    with ExitStack() as stack:
        uploads = [
            stack.enter_context(start_post(port, "/account/login/", len(body))) for _ in range(100)
        ]
        for upload in uploads:
            upload.sendall(body[:-10])
        assert requests.get(f"http://{HOST}:{port}/account/login/", timeout=20).ok
        uploads[0].sendall(body[-10:])
        assert uploads[0].recv(12) == b"HTTP/1.1 200"


def test_a_hundred_unfinished_uploads_hold_up_no_page(shop):
    check_pages_answer_during_uploads(shop.port)


def test_nor_do_they_behind_the_shipped_proxy(shop):
    with Caddy(f"{HOST}:{shop.port}") as caddy:
        check_pages_answer_during_uploads(caddy.port)


@pytest.mark.parametrize("headers", [(), ("Expect: 100-continue",)])
@pytest.mark.parametrize(
    ("path", "size", "words"),
    [("/search/", 61_000_000, b"smaller photo"), ("/staff/uploads/", 2 * 10**9 + 1, b"2 GB")],
)
def test_an_oversized_body_is_refused_before_it_is_sent(shop, path, size, words, headers):
    with start_post(shop.port, path, size, *headers) as upload:
        answer = upload.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 413")
    assert words in answer


def test_staff_may_send_more_than_shoppers(shop):
    with start_post(shop.port, "/staff/uploads/", 10**9, "Expect: 100-continue") as upload:
        assert upload.recv(12) == b"HTTP/1.1 100"


def test_an_upload_that_finds_no_room_is_told_so(shop):
    [worker] = psutil.Process(shop.server.pid).children()
    before = worker.rlimit(psutil.RLIMIT_FSIZE)
    worker.rlimit(psutil.RLIMIT_FSIZE, (10**6, before[1]))
    answer = requests.post(f"{shop.url}/search/", bytes(20 * 10**6))
    worker.rlimit(psutil.RLIMIT_FSIZE, before)
    assert answer.status_code == 507
    assert "disk is full" in answer.text


def test_the_proxys_headers_reach_the_shop(shop):
    behind_https = Installation(shop.folder, STYLIST_URL="https://stylist.example.com")
    with behind_https.serving("run", "web"):
        page = f"{behind_https.url}/account/login/"
        statuses = [
            requests.get(page, headers={"X-Forwarded-Proto": proto}, allow_redirects=False)
            for proto in ("https", "http")
        ]
    assert [answer.status_code for answer in statuses] == [200, 301]
