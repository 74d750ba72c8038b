"""One sync: read what has changed in each part of the store, or once a day all of it."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from core.jobs import LeaseLost, keep_lease, wake
from core.memory import collecting_garbage_rarely
from core.progress import Listener, Progress
from core.retries import wait_after
from recommender.tasks import refit
from stylist.stores.api_session import StoreError
from stylist.stores.connector import Connector, Customer, Page
from stylist.stores.customers import release_missing_customers, take_customers
from stylist.stores.health import tell_staff
from stylist.stores.keys import KeysAreLost
from stylist.stores.models import Bookmark, Part, Store
from stylist.stores.orders import OrderTaker
from stylist.stores.platforms import connect_to
from stylist.stores.products import ReadingIsHeld, sync_products
from stylist.stores.webhooks import webhook_url
from stylist.stores.write_back import write_back

logger = logging.getLogger(__name__)

T = TypeVar("T")

POLL_EVERY = timedelta(minutes=1)
COMPARE_EVERY = timedelta(days=1)
# A change may show in a store's lists some time after the moment that it is dated.
OVERLAP = timedelta(minutes=2)
_UNEXPECTED = "An unexpected error stopped it; the server's log has the details."


def sync(
    *,
    store: Store,
    is_full: bool = False,
    pause_after: timedelta | None = None,
    listener: Listener | None = None,
) -> None:
    """For a store that this process has claimed. It is released, with `error` saying what failed.

    A part that fails stays as it was, and the other parts still go ahead.
    """
    store.renew(due_at=timezone.now() + POLL_EVERY)  # A webhook from now on makes it due again.
    with keep_lease(store), connect_to(store) as connector:
        run = _Run(connector, is_full, pause_after, Progress(store, listener))
        run.everything()
    error, now = " ".join(dict.fromkeys(run.errors)), timezone.now()
    failures = store.failures + 1 if run.has_failed else 0
    with transaction.atomic():
        if error:
            tell_staff(store=store, error=error)
        if failures:
            wait = wait_after(failures, first_seconds=POLL_EVERY.total_seconds())
            store.renew(due_at=now + min(wait, Store.LONGEST_WAIT))
        elif run.is_paused:
            store.renew(due_at=now)
        succeeded_at = store.succeeded_at if error else now
        store.release(error=error, failures=failures, succeeded_at=succeeded_at, step="", total=0)


class _Run:
    def __init__(
        self, connector: Connector, is_full: bool, pause_after: timedelta | None, progress: Progress
    ) -> None:
        self._connector, self._store, self._progress = connector, connector.store, progress
        self._is_full, self._pause_after = is_full, pause_after
        self.errors: list[str] = []
        self.has_failed = self.is_paused = False

    def everything(self) -> None:
        with self._noting_errors():
            self._store.keep_keys(self._store.keys)  # So that a former signing key can be dropped.
        knows_garments = False
        with self._noting_errors():
            try:
                self._products()
                knows_garments = True
            except ReadingIsHeld as held:
                self.errors.append(str(held))
                knows_garments = self._bookmark(Part.PRODUCTS).read_up_to is not None
        with self._noting_errors():
            self._customers()
        with self._noting_errors():
            write_back(connector=self._connector, pause_after=self._pause_after)
        if knows_garments and not self.is_paused:  # Or lines would be lost for want of them.
            with self._noting_errors():
                self._orders()
        if not self.has_failed:
            with self._noting_errors():
                self._webhooks()

    def _products(self) -> None:
        bookmark, started_at = self._bookmark(Part.PRODUCTS), timezone.now()
        bookmark.is_full = self._is_comparison_due(bookmark)
        sync_products(connector=self._connector, bookmark=bookmark, progress=self._progress)
        self._finish(bookmark, started_at)

    def _customers(self) -> None:
        def take(customers: Sequence[Customer]) -> Iterable[str]:
            return take_customers(store=self._store, customers=customers)

        bookmark = self._bookmark(Part.CUSTOMERS)
        started_at = self._read_pages(bookmark, self._connector.read_customers, take)
        if started_at and bookmark.is_full:
            release_missing_customers(store=self._store, not_seen_since=started_at)

    def _orders(self) -> None:
        bookmark = self._bookmark(Part.ORDERS)
        is_first = bookmark.read_up_to is None
        if self._read_pages(bookmark, self._connector.read_orders, OrderTaker().take) and is_first:
            wake(refit)

    @collecting_garbage_rarely()
    def _read_pages(
        self,
        bookmark: Bookmark,
        read: Callable[[datetime | None, str], Iterator[Page[T]]],
        take: Callable[[Sequence[T]], Iterable[str]],
    ) -> datetime | None:
        """Store each page together with the place after it. Gives when a finished reading began.

        `take` gives a cause for each thing that it leaves out.
        """
        began = timezone.now()
        # A store forgets its cursors, so an old place may never work again.
        is_under_way = bookmark.started_at and began - bookmark.started_at < COMPARE_EVERY
        if not is_under_way or (self._is_full and not bookmark.is_full):
            bookmark.begin(is_full=self._is_comparison_due(bookmark))
        step = f"Reading the {bookmark.part}"
        for page in read(None if bookmark.is_full else bookmark.read_up_to, bookmark.place):
            if page.records or bookmark.is_full:
                with transaction.atomic():
                    self._store.renew()  # Fails if the store has been disconnected meanwhile.
                    bookmark.advance(page.place, len(page.records), Counter(take(page.records)))
            if bookmark.is_full:
                total = max(self._store.counts.get(bookmark.part, 0), bookmark.count)
                self._progress(step, bookmark.count, total)
            if page.may_pause and self._pause_after and timezone.now() - began > self._pause_after:
                self.is_paused = True
                return None
        started_at = bookmark.started_at or began
        self._finish(bookmark, started_at)
        return started_at

    def _webhooks(self) -> None:
        """Polling goes on whatever happens here, so a refusal is only noted."""
        checked_at = self._store.webhooks_checked_at
        if checked_at and timezone.now() - checked_at < COMPARE_EVERY and not self._is_full:
            return
        problem = "" if (url := webhook_url()) else "Stylist has no public address yet."
        try:
            if url:
                self._connector.add_webhooks(url)
        except StoreError as error:
            problem = str(error)
        self._store.renew(webhooks_checked_at=timezone.now(), webhook_problem=problem)

    def _bookmark(self, part: str) -> Bookmark:
        return Bookmark.objects.filter(part=part).first() or Bookmark(store=self._store, part=part)

    def _is_comparison_due(self, bookmark: Bookmark) -> bool:
        if self._is_full or not bookmark.compared_at:
            return True
        # A time to come shows that the clock was once wrong.
        return not timedelta() <= timezone.now() - bookmark.compared_at < COMPARE_EVERY

    @transaction.atomic
    def _finish(self, bookmark: Bookmark, started_at: datetime) -> None:
        self._store.renew()
        bookmark.finish(read_up_to=self._connector.session.by_store_clock(started_at) - OVERLAP)

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except LeaseLost:
            raise
        except Exception as error:
            is_expected = isinstance(error, StoreError | KeysAreLost)
            if not is_expected:
                logger.exception("The store could not be read")
            self.errors.append(str(error) if is_expected else _UNEXPECTED)
            self.has_failed = True
