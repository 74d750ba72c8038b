"""Version stamps, which tell a process that something it keeps in memory has changed.

A bump may also log which rows it altered, so that a process need read only those again. Each entry
of the log leads from one stamp to the next. Wherever that chain is broken, be it by a bump that
named no rows, by pruning, by a rollback or by a restore, the process reads everything.
"""

import functools
import threading
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, TypeVar

from django.db import models, transaction

from core.models import Change, Version

T = TypeVar("T")
M = TypeVar("M", bound="Versioned")
Stamp = uuid.UUID | None

MOST_ROWS_LOGGED = 5000  # in one entry
CHANGES_KEPT = 2000
_PRUNED_EVERY = 100

_held_back: ContextVar[list[tuple[str, Collection[int] | None]] | None] = ContextVar(
    "held_back", default=None
)


def bump(name: str, rows: Collection[int] | None = None) -> None:
    """Call this in the transaction that makes the change, or after it.

    `rows` are the keys of all those that were altered, if they are known.
    """
    # Altered rows are logged at once, or a job that was killed would leave them out for good.
    if (held_back := _held_back.get()) is not None and not rows:
        if (name, rows) not in held_back:
            held_back.append((name, rows))
    elif rows is None or len(rows) > MOST_ROWS_LOGGED:
        _write_stamp(name)
    else:
        _log_change(name, rows)


def lock(name: str) -> None:
    """Make other transactions that lock this name wait until the present one ends."""
    _write_stamp(name)


def _write_stamp(name: str) -> uuid.UUID:
    version = Version(name=name)
    Version.objects.bulk_create(
        [version], update_conflicts=True, unique_fields=["name"], update_fields=["stamp"]
    )
    return version.stamp


@transaction.atomic(savepoint=False)
def _log_change(name: str, rows: Collection[int]) -> None:
    """The version stays locked until the commit, so concurrent writers form one chain."""
    locked = Version.objects.select_for_update().filter(name=name)
    previous, stamp = locked.values_list("stamp", flat=True).first(), _write_stamp(name)
    if previous is None:
        return
    keys = list(map(int, rows))
    change = Change.objects.create(name=name, previous=previous, stamp=stamp, rows=keys)
    if change.pk % _PRUNED_EVERY == 0:
        Change.objects.filter(pk__lte=change.pk - CHANGES_KEPT).delete()


def rows_altered(name: str, *, since: Stamp, until: Stamp) -> set[int] | None:
    """Between two stamps of a version. None if the log cannot tell."""
    altered: set[int] = set()
    if since == until or since is None:
        return altered if since == until else None
    first = models.Subquery(Change.objects.filter(previous=since).values("pk"))
    entries = Change.objects.filter(name=name, pk__gte=first).values_list(
        "previous", "stamp", "rows"
    )
    steps = {previous: (stamp, rows) for previous, stamp, rows in entries}
    while since != until:
        if since not in steps:
            return None
        since, rows = steps[since]
        altered.update(rows)
    return altered


@contextmanager
def bumping_at_the_end() -> Iterator[None]:
    """For a job that adds rows in many steps, so that other processes look once and not at each."""
    bumps: list[tuple[str, Collection[int] | None]] = []
    token = _held_back.set(bumps)
    try:
        yield
    finally:
        _held_back.reset(token)
        for name, rows in bumps:
            bump(name, rows)


def stamps(*names: str) -> tuple[Stamp, ...]:
    found = dict(Version.objects.filter(name__in=names).values_list("name", "stamp"))
    return tuple(found.get(name) for name in names)


def cached_on(*names: str) -> Callable[[Callable[[], T]], Callable[[], T]]:
    """Keep a loader's result until one of the named versions is bumped, by any process."""

    def decorate(load: Callable[[], T]) -> Callable[[], T]:
        load_once = functools.lru_cache(maxsize=1)(lambda key: load())
        loading = threading.Lock()

        @functools.wraps(load)
        def current() -> T:
            key = stamps(*names)
            with loading:
                return load_once(key)

        return current

    return decorate


def note_write(
    model: type[models.Model],
    rows_written: int,
    fields: Collection[str] | None = None,
    *,
    altered: Collection[int] | None,
) -> None:
    """`fields` are those that were written, unless it was whole rows. `altered` has the keys of the
    rows that were there before and still are, or is None if they are not known."""
    if rows_written and issubclass(model, Versioned):
        rows = altered if model.LOGS_ROWS else None
        bump(model.VERSION, rows)
        for name, watched in model.FIELD_VERSIONS.items():
            if fields is None or any(field in watched for field in fields):
                bump(name, rows)


class VersionedQuerySet(models.QuerySet[M]):
    def update(self, **values: Any) -> int:
        with transaction.atomic():
            keys = self._keys_to_log()
            # Another writer may make a further row match meanwhile, which the log would lack.
            chosen = self if keys is None else self.filter(pk__in=keys)
            count = models.QuerySet.update(chosen, **values)
            note_write(self.model, count, values, altered=keys)
        return count

    def delete(self) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            deleted = super().delete()
            note_write(self.model, deleted[0], altered=())
        return deleted

    def bulk_create(self, *args: Any, **kwargs: Any) -> list[M]:
        with transaction.atomic():
            created = super().bulk_create(*args, **kwargs)
            altered = None if kwargs.get("update_conflicts") else ()
            note_write(self.model, len(created), altered=altered)
        return created

    def _keys_to_log(self) -> list[int] | None:
        if not self.model.LOGS_ROWS:
            return None
        keys = list(self.values_list("pk", flat=True)[: MOST_ROWS_LOGGED + 1])
        return keys if len(keys) <= MOST_ROWS_LOGGED else None


class Versioned(models.Model):
    """Rows that bump their `VERSION` when written: by `save`, by a queryset or by `core.bulk`."""

    VERSION: ClassVar[str]
    # Further versions, each bumped only by a write to one of its fields.
    FIELD_VERSIONS: ClassVar[Mapping[str, Collection[str]]] = {}
    LOGS_ROWS: ClassVar[bool] = False  # for `rows_altered`

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        note_write(type(self), 1, kwargs.get("update_fields"), altered=[self.pk])

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        note_write(type(self), 1, altered=())
        return super().delete(*args, **kwargs)
