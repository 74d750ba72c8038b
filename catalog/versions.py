"""Version stamps, which tell a process that something it keeps in memory has changed."""

import functools
import threading
import uuid
from collections.abc import Callable
from typing import TypeVar

from django.db import models

CATALOG = "catalog"
VOCABULARY = "vocabulary"

T = TypeVar("T")


class Version(models.Model):
    name = models.CharField(max_length=40, primary_key=True)
    # Random, where a counter would repeat itself after a rollback or a restore.
    stamp = models.UUIDField(default=uuid.uuid4)

    class Meta:
        app_label = "catalog"

    def __str__(self) -> str:
        return self.name


def bump(name: str) -> None:
    """Call this in the transaction that makes the change, or after it."""
    Version.objects.bulk_create(
        [Version(name=name)], update_conflicts=True, unique_fields=["name"], update_fields=["stamp"]
    )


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
