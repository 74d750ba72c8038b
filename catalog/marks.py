"""Which garments are marked as New or Reduced."""

from datetime import datetime, timedelta

from django.utils import timezone

from catalog.attributes import Mark
from catalog.models import Garment
from catalog.snapshot import Snapshot
from core.arrays import Mask

NEW_FOR = timedelta(days=21)
# On its first day, a shop may try a small file before it imports its whole catalogue.
_OPENING = timedelta(days=1)
_SMALLEST_CATALOGUE = 50


def new_until(*, count: int, at: datetime) -> datetime | None:
    """For garments that are about to be published. None if they are the shop's first stock."""
    earlier = Garment.objects.exclude(published_at=None)
    if not earlier.filter(published_at__lt=at - _OPENING).exists():
        held = earlier.count()
        if not held or count > max(held, _SMALLEST_CATALOGUE):
            return None
    return at + NEW_FOR


def marked(mark: Mark, snapshot: Snapshot) -> Mask:
    """The rows whose `Garment.marks` have it now."""
    return _marked_at(timezone.now(), mark, snapshot)


def new_since(moment: datetime, snapshot: Snapshot) -> Mask:
    """The rows that are marked as new, and were published after this moment."""
    return _marked_at(max(moment + NEW_FOR, timezone.now()), Mark.NEW, snapshot)


def _marked_at(moment: datetime, mark: Mark, snapshot: Snapshot) -> Mask:
    return snapshot.marked_until[mark] > moment.timestamp()
