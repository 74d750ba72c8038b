"""Version stamps, which tell a process that something it keeps in memory has changed."""

import functools
import threading
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, TypeVar

from django.db import models, transaction

from core.models import Version

T = TypeVar("T")
M = TypeVar("M", bound="Versioned")

_held_back: ContextVar[set[str] | None] = ContextVar("held_back", default=None)


def bump(name: str) -> None:
    """Call this in the transaction that makes the change, or after it."""
    if (held_back := _held_back.get()) is not None:
        held_back.add(name)
    else:
        _write_stamp(name)


def lock(name: str) -> None:
    """Make other transactions that lock this name wait until the present one ends."""
    _write_stamp(name)


def _write_stamp(name: str) -> None:
    Version.objects.bulk_create(
        [Version(name=name)], update_conflicts=True, unique_fields=["name"], update_fields=["stamp"]
    )


@contextmanager
def bumping_at_the_end() -> Iterator[None]:
    """For a job that writes in many steps, so that other processes reload once and not at each."""
    names: set[str] = set()
    token = _held_back.set(names)
    try:
        yield
    finally:
        _held_back.reset(token)
        for name in names:
            bump(name)


def stamps(*names: str) -> tuple[uuid.UUID | None, ...]:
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
    model: type[models.Model], rows_written: int, fields: Iterable[str] | None = None
) -> None:
    """`fields` are those that were written, unless it was whole rows."""
    if rows_written and issubclass(model, Versioned):
        bump(model.VERSION)
        for name, watched in model.FIELD_VERSIONS.items():
            if fields is None or any(field in watched for field in fields):
                bump(name)


class VersionedQuerySet(models.QuerySet[M]):
    def update(self, **values: Any) -> int:
        with transaction.atomic():
            note_write(self.model, count := super().update(**values), values)
        return count

    def delete(self) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            deleted = super().delete()
            note_write(self.model, deleted[0])
        return deleted

    def bulk_create(self, *args: Any, **kwargs: Any) -> list[M]:
        with transaction.atomic():
            created = super().bulk_create(*args, **kwargs)
            note_write(self.model, len(created))
        return created


class Versioned(models.Model):
    """Rows that bump their `VERSION` when written: by `save`, by a queryset or by `core.bulk`."""

    VERSION: ClassVar[str]
    # Further versions, each bumped only by a write to one of its fields.
    FIELD_VERSIONS: ClassVar[Mapping[str, Collection[str]]] = {}

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        note_write(type(self), 1, kwargs.get("update_fields"))

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        note_write(type(self), 1)
        return super().delete(*args, **kwargs)
