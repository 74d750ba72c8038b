"""Whether a reading that nobody is watching looks wrong enough to wait for staff."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from catalog.batches.changes import WILD_RATIO
from catalog.batches.publish import unlisted
from catalog.batches.review import SHOWN
from catalog.models import Batch, BatchQuerySet, Entry, Garment

RECENT = timedelta(days=7)

_MANY_WILD_PRICES = 20  # However large the shop.
_LEAST_WORRYING_LOSS = 10  # garments, where less than half of the shop goes


def note_doubts(*, batch: Batch) -> None:
    """Fill in the `doubts` of a staged reading, each a sentence for staff."""
    _measure_loss(batch)
    batch.doubts = [
        *_cut_off(batch),
        *_few_matches(batch),
        *_many_bad_rows(batch),
        *_wild_prices(batch),
        *_shrinking(batch),
    ]
    batch.save(update_fields=["doubts", "shop_size", "loss"])


def _is_many(count: int, total: int) -> bool:
    return count > total / 2 or count >= max(3, total / 10)


def _is_many_of_the_shop(batch: Batch, count: int, total: int) -> bool:
    """A store's reading may be of one product, and a fault in that must not hold up the next."""
    if batch.origin != Batch.Origin.STORE:
        return _is_many(count, total)
    return count >= 3 and _is_many(count, max(total, Garment.objects.on_sale().count()))


def _earlier(batch: Batch) -> BatchQuerySet:
    """The same source's readings that were applied, newest first."""
    readings = Batch.objects.filter(origin=batch.origin, state=Batch.State.PUBLISHED)
    return readings.filter(holds_arrivals=False).order_by("-pk")


def _cut_off(batch: Batch) -> Iterator[str]:
    """Some feeds never end their last line, so a missing line break alone proves nothing."""
    if batch.ends_with_line_break:
        return
    last = batch.entries.exclude(row=None).order_by("row").last()
    previous = _earlier(batch).first()
    has_changed_its_ending = previous and previous.ends_with_line_break
    if (
        batch.is_cut_off
        or (last and last.has_wild_price)
        or (has_changed_its_ending and unlisted(batch).exists())
    ):
        yield "The file stops in the middle of a line, so it seems to have been cut off."


def _few_matches(batch: Batch) -> Iterator[str]:
    if batch.product_ids is not None:
        return
    entries = batch.entries.exclude(kind=Entry.Kind.LEFT_OUT)
    total, unknown = entries.count(), entries.filter(garment__batch=batch).count()
    known = total - unknown
    if known >= total / 2:
        return
    in_shop = Garment.objects.filter(status=Garment.Status.PUBLISHED).count()
    if known < in_shop / 2:
        yield f"Only {known:,} of its {total:,} garments match any of the {in_shop:,} in your shop."


def _many_bad_rows(batch: Batch) -> Iterator[str]:
    """Those that staff have once accepted are not held against it again."""
    bad, total = batch.row_counts["left_out"], sum(batch.row_counts.values())
    if not bad:
        return
    accepted = _earlier(batch).exclude(doubts=[]).first()
    if _is_many_of_the_shop(
        batch, bad - (accepted.row_counts["left_out"] if accepted else 0), total
    ):
        yield f"{bad:,} of its {total:,} rows cannot be used."


def _wild_prices(batch: Batch) -> Iterator[str]:
    wild = batch.entries.filter(has_wild_price=True).count()
    known = batch.entries.filter(kind__in=[Entry.Kind.CHANGED, Entry.Kind.UNCHANGED]).count()
    if wild >= _MANY_WILD_PRICES or _is_many_of_the_shop(batch, wild, known):
        yield (
            f"It would multiply or divide the price of {wild:,} of your garments by more than "
            f"{WILD_RATIO}, or set it to 0."
        )


def _measure_loss(batch: Batch) -> None:
    """How many fewer garments would be on sale, new ones apart. The shop is counted only then."""
    will_sell = SHOWN & Q(in_stock=True)
    changed = batch.entries.filter(kind=Entry.Kind.CHANGED, is_arrival=False)
    selling_now = Garment.objects.on_sale().filter(pk__in=changed.values("garment"))
    batch.loss = selling_now.count() - changed.filter(will_sell).count()
    if batch.is_whole_catalogue:
        batch.loss += unlisted(batch).on_sale().count()
    # A store says itself that a few garments have sold out, however small the shop.
    least = _LEAST_WORRYING_LOSS if batch.origin == Batch.Origin.STORE else 1
    batch.shop_size = Garment.objects.on_sale().count() if batch.loss >= least else 0


def _shrinking(batch: Batch) -> Iterator[str]:
    if not batch.shop_size:
        return
    recent, left = _recent_size(batch), batch.shop_size - batch.loss
    if left < recent / 2 or (left < recent * 2 / 3 and recent - left >= _LEAST_WORRYING_LOSS):
        doubt = f"It would take {batch.loss:,} of your {batch.shop_size:,} garments off sale."
        if recent > batch.shop_size:
            doubt += f" That leaves {left:,}, where there were {recent:,} within the last week."
        yield doubt


def _recent_size(batch: Batch) -> int:
    """The most that were lately on sale, as far as it is this source that has taken them off."""
    size = before_losses = batch.shop_size
    for reading in _earlier(batch).filter(created_at__gt=timezone.now() - RECENT):
        if reading.doubts:  # Staff accepted the shop as that reading left it.
            break
        before_losses += reading.loss
        size = max(size, min(reading.shop_size, before_losses))
    return size
