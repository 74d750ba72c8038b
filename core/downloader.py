"""Fetch addresses that came from a file or a form, without letting them reach our own network."""

import io
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, TypeVar
from urllib.parse import urlsplit

import requests
import urllib3
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from core.retries import wait_after

T = TypeVar("T")

TIMEOUTS = (5, 20)  # Seconds to connect, and between two reads.
ATTEMPTS = 3
FIRST_RETRY_SECONDS = 0.75
SILENCES_TO_GIVE_UP = 20


class DownloadFailed(Exception):
    """The message says why, in words for staff."""


class WorthRetrying(DownloadFailed):
    """A fault that may pass."""


class Downloader(HTTPSession):
    """A pool of guarded connections that several threads can share."""

    def __init__(self, *, allow_private: bool, max_bytes: int, max_seconds: float) -> None:
        super().__init__(
            Config(
                ip_filter_enable=not allow_private,
                ip_filter_allow_loopback_ips=False,
                never_redirect=False,
                default_timeout=TIMEOUTS,
                user_agent_override="Stylist catalogue importer",
            )
        )
        self.trust_env = False  # A proxy would resolve names past the guard; .netrc would leak.
        self.verify = os.environ.get("SSL_CERT_FILE") or True  # as mail and Redis take it
        self.max_redirects = 5
        self.hooks["response"].append(_drop_redirect_body)
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds
        self._silences: Counter[str] = Counter()

    def download(self, url: str, file: IO[bytes]) -> None:
        """Write the address's content to `file`, trying again after faults that may pass."""
        with_retries(partial(self._attempt, url, file))

    def exchange(self, method: str, url: str, **options: Any) -> tuple[requests.Response, bytes]:
        """One request to an API, and its reply of whatever status. It follows no redirect."""
        body = io.BytesIO()
        with (
            _explaining_failures(),
            self.request(method, url, stream=True, allow_redirects=False, **options) as response,
        ):
            self._copy_body(response, body)
        return response, body.getvalue()

    def _attempt(self, url: str, file: IO[bytes]) -> None:
        file.seek(0)
        file.truncate()
        with _explaining_failures(), self._request(url) as response:
            _check_status(response.status_code)
            self._copy_body(response, file)

    def _request(self, url: str) -> requests.Response:
        # Without this, a host that is down would cost three timeouts for each of its photos.
        host = urlsplit(url).netloc
        if self._silences[host] >= SILENCES_TO_GIVE_UP:
            raise DownloadFailed("The server has stopped answering.")
        try:
            response = self.get(url, stream=True)
        except (requests.ConnectionError, requests.Timeout):
            self._silences[host] += 1
            raise
        self._silences[host] = 0
        return response

    def _copy_body(self, response: requests.Response, file: IO[bytes]) -> None:
        too_large = DownloadFailed(f"The file is larger than {self._max_bytes // 10**6:,} MB.")
        if (response.raw.length_remaining or 0) > self._max_bytes:
            raise too_large
        deadline = time.monotonic() + self._max_seconds
        # `read1` returns whatever has arrived, so a trickling server cannot outlast the deadline.
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            file.write(chunk)
            if file.tell() > self._max_bytes:
                raise too_large
            if time.monotonic() > deadline:
                raise DownloadFailed("The download took too long.")
        file.seek(0)


def with_retries(attempt: Callable[[], T]) -> T:
    for failures in range(1, ATTEMPTS):
        try:
            return attempt()
        except WorthRetrying:
            time.sleep(wait_after(failures, first_seconds=FIRST_RETRY_SECONDS).total_seconds())
    return attempt()


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except InvalidIPAddress as error:
        raise DownloadFailed("The address is on a private network.") from error
    except requests.TooManyRedirects as error:
        raise DownloadFailed("The address redirects too many times.") from error
    except ValueError as error:
        raise DownloadFailed("This is not a valid web address.") from error
    except requests.exceptions.SSLError as error:
        raise DownloadFailed("The server's certificate is not valid.") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise WorthRetrying("The server did not answer, or broke off.") from error


def _check_status(status: int) -> None:
    if status != 200:
        failure = WorthRetrying if status in (408, 429) or status >= 500 else DownloadFailed
        raise failure(f"The server answered with error {status}.")


def _drop_redirect_body(response: requests.Response, **_: Any) -> None:
    """Requests would otherwise read a redirect's whole body, however large."""
    if response.is_redirect:
        response.close()
