"""Which garments are marked as New or Reduced."""

from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from catalog.attributes import Mark
from catalog.models import CATALOG, Garment
from catalog.snapshot import Snapshot
from core.arrays import Floats, Indices, Mask
from core.versions import cached_on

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
    ids, until = _marked_until()[mark]
    return np.isin(snapshot.ids, ids[until > moment.timestamp()])


@cached_on(CATALOG)
def _marked_until() -> dict[Mark, tuple[Indices, Floats]]:
    """With the times at which they end, since a mark ends without any write."""
    now, garments = timezone.now(), Garment.objects.order_by()
    ends = {
        mark: {
            pk: end.timestamp()
            for pk, end in garments.filter(**{f"{field}__gt": now}).values_list("pk", field)
        }
        for mark, field in ((Mark.NEW, "new_until"), (Mark.REDUCED, "reduced_until"))
    }
    said_by_shop = garments.exclude(former_price=None).values_list("pk", flat=True)
    ends[Mark.REDUCED] |= dict.fromkeys(said_by_shop, np.inf)
    return {
        mark: (np.array(list(own), np.int64), np.array(list(own.values())))
        for mark, own in ends.items()
    }
