"""Requests to a store's API: guarded as downloads are, and patient when the store is busy."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import IO, Any, NamedTuple, TypeVar

import msgspec
from django.conf import settings
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from requests.structures import CaseInsensitiveDict

from core.downloader import Downloader, DownloadFailed, WorthRetrying, with_retries

T = TypeVar("T")

TIMEOUTS = (10, 60)  # Seconds to connect, and for a slow store to start its answer.
MOST_WAITS = 10  # for one request, when the store asks us to slow down
LONGEST_WAIT = 60
MAX_BYTES = 10**10
TOO_BUSY = "The store keeps asking us to slow down."


class StoreError(Exception):
    """The message says why, in words for staff. It never holds a key."""


class Reply(NamedTuple):
    status: int
    headers: CaseInsensitiveDict[str]
    body: bytes

    def json(self) -> Any:
        try:
            return msgspec.json.decode(self.body.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeError) as error:
            raise StoreError(
                "The store answered with a page instead of data. It may be in maintenance, or a"
                " firewall may be turning Stylist away."
            ) from error


class ApiSession:
    def __init__(self) -> None:
        self._downloader = Downloader(
            allow_private=settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS,
            max_bytes=MAX_BYTES,
            max_seconds=15 * 60,
        )
        self._clock_lead = timedelta()

    def close(self) -> None:
        self._downloader.close()

    def by_store_clock(self, moment: datetime) -> datetime:
        """What the store's clock showed then, to judge by its latest reply. Never later."""
        return moment + self._clock_lead

    def send(self, method: str, url: str, **options: Any) -> Reply:
        """A reply of status 2xx or 4xx, after any waits and further tries."""
        for waits in range(1, MOST_WAITS + 1):
            with _as_store_error():
                reply = with_retries(partial(self._attempt, method, url, options))
            if reply.status != 429:
                return reply
            time.sleep(min(_seconds_asked(reply) or 2**waits, LONGEST_WAIT))
        raise StoreError(TOO_BUSY)

    def download(self, url: str, file: IO[bytes]) -> None:
        with _as_store_error():
            self._downloader.download(url, file)

    def _attempt(self, method: str, url: str, options: dict[str, Any]) -> Reply:
        response, body = self._downloader.exchange(method, url, timeout=TIMEOUTS, **options)
        if response.status_code >= 500:
            raise WorthRetrying(f"The server answered with error {response.status_code}.")
        if response.is_redirect:  # The keys go to no address but the one that staff gave.
            place = "/".join(response.headers["Location"].split("?")[0].split("/")[:3])
            raise DownloadFailed(f"Its address leads on to {place[:100]}. Give that one instead.")
        if seconds := parse_http_date_safe(response.headers.get("Date", "")):
            self._clock_lead = datetime.fromtimestamp(seconds, UTC) - timezone.now()
        return Reply(response.status_code, response.headers, body)


def convert(data: Any, kind: type[T]) -> T:
    """A reply's data as typed records."""
    try:
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        raise StoreError(f"The store's answer is not in the expected form: {error}.") from error


@contextmanager
def _as_store_error() -> Iterator[None]:
    try:
        yield
    except DownloadFailed as error:
        raise StoreError(f"The store could not be reached. {error}") from error


def _seconds_asked(reply: Reply) -> float:
    asked = reply.headers.get("Retry-After", "")
    return float(asked) if asked.replace(".", "", 1).isdecimal() else 0
