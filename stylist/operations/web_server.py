"""The web server: Gunicorn keeps the processes, and Waitress serves in each.

Waitress takes in a whole request before it calls Django, and sends the answer afterwards, so a
slow connection holds a socket but no thread.
"""

import logging
import os
import resource
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from gunicorn.app.wsgiapp import run
from gunicorn.workers.base import Worker
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import Error, RequestEntityTooLarge

from catalog.batches.unpack import MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE
from catalog.garment_table import loaded_ids
from core.disk import DISK_FULL, is_disk_full
from stylist.operations.warming import keep_warm

THREADS = 4
LARGE_CATALOGUE = 30_000  # garments
MAX_CONNECTIONS = 1000
SECONDS_TO_FINISH = 4
MOST_SECONDS_TO_WARM = 30
# Well above the limit for a shopper's photo, so that the page itself can say what that is.
MAX_SHOPPER_BODY_BYTES = 60_000_000


def run_web_server(*, host: str, port: int) -> None:
    _allow_open_files(4 * MAX_CONNECTIONS)  # Each may have a request and an answer on disk.
    connection_created.connect(_cache_few_pages)
    sys.argv = [
        "gunicorn",
        "stylist.wsgi",
        f"--bind=[{host}]:{port}" if ":" in host else f"--bind={host}:{port}",
        f"--workers={count_web_processes()}",
        f"--worker-class={__name__}.WaitressWorker",
        "--preload",
        f"--graceful-timeout={SECONDS_TO_FINISH + 1}",
        "--log-level=warning",
        "--no-control-socket",
    ]
    connections.close_all()  # An open connection must not be forked.
    run()


def count_web_processes() -> int:
    """Each holds the catalogue, and two copies of a large one would crowd a small server."""
    return settings.STYLIST_WEB_PROCESSES or (1 if len(loaded_ids()) > LARGE_CATALOGUE else 2)


class WaitressWorker(Worker):
    def run(self) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is normal.
        self._wait_for(keep_warm())
        server: Any = create_server(
            self.wsgi,
            sockets=[listener.sock for listener in self.sockets],
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            asyncore_use_poll=True,  # select() takes no more than 1,024 open files.
            recv_bytes=256 * 1024,
            inbuf_overflow=64 * 1024,  # A longer body waits on disk.
            max_request_header_size=64 * 1024,
            max_request_body_size=sys.maxsize,  # `_LimitedRequest` has the limits.
            clear_untrusted_proxy_headers=False,  # Our settings say which proxies to believe.
            log_socket_errors=False,
            ident="Stylist",
        )
        server.channel_class = _Channel
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        while self.alive and serving.is_alive() and os.getppid() == self.ppid:
            self.notify()
            time.sleep(0.25)
        server.accepting = False
        server.task_dispatcher.shutdown(timeout=SECONDS_TO_FINISH)

    def _wait_for(self, warmed: threading.Event) -> None:
        """Meanwhile connections wait in the queue, or another process takes them."""
        deadline = time.monotonic() + MOST_SECONDS_TO_WARM
        while self.alive and not warmed.wait(0.25) and time.monotonic() < deadline:
            self.notify()


class _InsufficientStorage(Error):
    code = 507
    reason = "Insufficient Storage"


class _Body(OverflowableBuffer):
    """On a full disk it drops the rest, for a browser reads no answer before it has sent all."""

    is_lost = False

    def append(self, data: bytes) -> None:
        try:
            if not self.is_lost:
                super().append(data)
        except OSError as error:
            if not is_disk_full(error):
                raise
            logging.getLogger(__name__).error(DISK_FULL)
            self.is_lost = True
            self.close()

    def close(self) -> None:
        with suppress(OSError):  # Closing writes out what a full disk has already refused.
            super().close()


class _LimitedRequest(HTTPRequestParser):
    """Refuses a body by its declared size, before any of it is kept. Only staff send large ones."""

    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        size = max(self.content_length, self.body_bytes_received)
        if size > MAX_UPLOAD_BYTES:
            self._refuse(RequestEntityTooLarge(UPLOAD_TOO_LARGE))
        elif size > MAX_SHOPPER_BODY_BYTES and not self.path.startswith("/staff/"):
            self._refuse(RequestEntityTooLarge("That is too large. Send a smaller photo."))
        elif self.completed and self.body_rcv is not None and self.body_rcv.buf.is_lost:
            self._refuse(_InsufficientStorage(DISK_FULL))
        return consumed

    def _refuse(self, error: Any) -> None:
        self.error, self.completed, self.expect_continue = error, True, False


class _Channel(HTTPChannel):
    parser_class = _LimitedRequest


def _cache_few_pages(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """SQLite's cache is sized for imports, and here every thread would have one of its own."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA cache_size=-2000")


def _allow_open_files(wanted: int) -> None:
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed < wanted:
        unlimited = most == resource.RLIM_INFINITY
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if unlimited else min(wanted, most), most)
        )
