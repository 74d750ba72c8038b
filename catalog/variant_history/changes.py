"""Writing changes into variants' histories, and garments' reductions from those."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from django.db.models import F

from catalog.models import Garment, Variant, VariantHistory
from catalog.variant_history.timeline import LOOK_BACK, Timeline, back_since, reduction_in
from catalog.variants import StockChange
from core.bulk import in_chunks, insert_rows, update_rows

_CHUNK_SIZE = 2000
_decode = msgspec.json.Decoder(tuple[Timeline, Timeline]).decode
_WRITTEN = ("timelines", "reduced_from", "reduced_at", "back_at", "steady_at")


class _Offer(NamedTuple):
    price: Decimal | None
    in_stock: bool


def note_stock_changes(changes: Sequence[StockChange], at: datetime) -> None:
    """Call this once they are written. A change of quantity alone costs nothing."""
    changes = [change for change in changes if _changes_an_offer(change)]
    for chunk in in_chunks(changes, _CHUNK_SIZE):
        is_published = _publication([change.garment_id for change in chunk])
        steps = {
            old.id: (
                _Offer(old.price, old.in_stock),
                _Offer(new.price, new.in_stock and is_published[garment_id]),
            )
            for garment_id, before, after in chunk
            if garment_id in is_published
            for old, new in zip(before, after, strict=False)
            if (old.price, old.in_stock) != (new.price, new.in_stock)
        }
        _write_histories(steps | _new_sizes(c for c in chunk if is_published.get(c.garment_id)), at)
        _derive_reductions(is_published.keys(), at)


def note_status_changes(garment_ids: Sequence[int], at: datetime) -> None:
    """Many feeds leave out what has sold out, so retiring and returning count as stock changing."""
    for chunk in in_chunks(garment_ids, _CHUNK_SIZE):
        is_published = _publication(chunk)
        variants = Variant.objects.filter(garment__in=is_published.keys(), in_stock=True)
        steps = {
            pk: (_Offer(price, not is_published[garment]), _Offer(price, is_published[garment]))
            for pk, garment, price in variants.values_list("pk", "garment", "price")
        }
        _write_histories(steps, at)


def _changes_an_offer(change: StockChange) -> bool:
    before, after = ([(v.price, v.in_stock) for v in side] for side in change[1:])
    return before != after


def _publication(garment_ids: Collection[int]) -> dict[int, bool]:
    """Whether each is published now. One that shoppers have never seen has no history."""
    shown = Garment.objects.filter(pk__in=garment_ids).exclude(published_at=None)
    return {
        pk: status == Garment.Status.PUBLISHED for pk, status in shown.values_list("pk", "status")
    }


def _new_sizes(changes: Iterable[StockChange]) -> dict[Any, tuple[_Offer, _Offer]]:
    """A further size was out of stock until now. One that takes another's place is only renamed."""
    grown = [
        change
        for change in changes
        if len(change.after) > len(change.before)
        and all(
            old.size and old.is_listed <= new.is_listed
            for old, new in zip(change.before, change.after, strict=False)
        )
    ]
    known = {variant.id for change in grown for variant in change.before}
    variants = Variant.objects.filter(garment__in=[c.garment_id for c in grown], in_stock=True)
    return {
        pk: (_Offer(price, False), _Offer(price, True))
        for pk, price in variants.values_list("pk", "price")
        if pk not in known
    }


def _write_histories(steps: dict[Any, tuple[_Offer, _Offer]], at: datetime) -> None:
    """`steps` has each variant's offer before and after, under its id."""
    for ids in in_chunks(list(steps), 5 * _CHUNK_SIZE):
        held = dict(VariantHistory.objects.filter(pk__in=ids).values_list("pk", "timelines"))
        rows = ((pk, *_history_after(held.get(pk), *steps[pk], at)) for pk in ids)
        insert_rows(
            VariantHistory, ("variant", *_WRITTEN), rows, unique=["variant"], update=_WRITTEN
        )


@lru_cache(maxsize=1024)  # In a sale, thousands of variants take the same step.
def _history_after(held: str | None, old: _Offer, new: _Offer, at: datetime) -> tuple[Any, ...]:
    prices, stock = _decode(held) if held else (Timeline(), Timeline())
    old_price, new_price = (int(100 * (offer.price or 0)) for offer in (old, new))
    prices = prices.changed(old_price, new_price, at.timestamp())
    stock = stock.changed(int(old.in_stock), int(new.in_stock), at.timestamp())
    reduction = reduction_in(prices)
    return (
        msgspec.json.encode((prices, stock)).decode(),
        reduction and Decimal(reduction.former_price) / 100,
        _moment(reduction.since if reduction else None),
        _moment(back_since(stock)),
        _moment(max(prices.steady_at, stock.steady_at)),
    )


def _moment(timestamp: float | None) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None


def _derive_reductions(garment_ids: Collection[int], at: datetime) -> None:
    """A garment shows one price, and is reduced if a size that is sold at that price is."""
    shown_for = timedelta(seconds=LOOK_BACK)
    reduced = VariantHistory.objects.filter(
        variant__garment__in=garment_ids,
        variant__price=F("variant__garment__price"),
        variant__in_stock=F("variant__garment__in_stock"),
        reduced_at__gt=at - shown_for,
    )
    cuts = reduced.order_by("-reduced_from", "reduced_at")
    wanted = {
        pk: (former_price, since + shown_for)
        for pk, former_price, since in cuts.values_list(
            "variant__garment", "reduced_from", "reduced_at"
        )
        if since
    }
    fields = ("reduced_from", "reduced_until")
    held = Garment.objects.filter(pk__in=garment_ids).values_list("pk", *fields)
    rows = [(*new, pk) for pk, *old in held if (new := wanted.get(pk, (None, None))) != tuple(old)]
    if rows:
        update_rows(Garment, fields, rows)
