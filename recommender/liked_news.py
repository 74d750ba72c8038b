"""Garments that shoppers liked and did not buy, and that are now reduced or back in their size."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.formats.size_cells import in_size_order
from catalog.models import Variant, VariantHistory
from recommender.engine import current_engine
from recommender.models import Feedback, Shopper, Verdict
from recommender.shopper_group import ShopperGroup
from recommender.sizes import Match, match_size, parse_size


class Cut(NamedTuple):
    former_price: Decimal
    price: Decimal
    sizes: str  # Blank if it holds for every size in stock.


class News(NamedTuple):
    garment_id: int
    back: str  # Words such as "back in your size (M)", or blank.
    cut: Cut | None

    @property
    def weight(self) -> float:
        """Being back counts as much as a third off."""
        share_off = 1 - self.cut.price / self.cut.former_price if self.cut else 0
        return float(share_off) + bool(self.back) / 3

    def describe(self, money: Callable[[Decimal], str]) -> str:
        if not (cut := self.cut):
            return self.back
        down = f"down from {money(cut.former_price)} to {money(cut.price)}"
        return ", and ".join(filter(None, [self.back, down + (cut.sizes and f" in {cut.sizes}")]))


class _Size(NamedTuple):
    """A variant that is in stock, with its history."""

    size: str
    price: Decimal | None
    reduced_from: Decimal | None
    reduced_at: datetime | None
    back_at: datetime | None
    steady_at: datetime | None


def changed_between(since: datetime, until: datetime) -> QuerySet[VariantHistory]:
    """The variants that were reduced or came back in that time, and can be bought now."""
    was_reduced = Q(reduced_at__gt=since, reduced_at__lte=until)
    came_back = Q(back_at__gt=since, back_at__lte=until)
    return VariantHistory.objects.filter(was_reduced | came_back, variant__in_stock=True)


def garments_with_news(since: datetime, until: datetime) -> QuerySet[VariantHistory, int]:
    """Their ids, some more than once."""
    return changed_between(since, until).values_list("variant__garment", flat=True)


def likes_with_news(since: datetime, until: datetime) -> QuerySet[Feedback]:
    garments = garments_with_news(since, until)
    return Feedback.objects.filter(verdict=Verdict.LIKED, bought_at=None, garment__in=garments)


def liked_news(
    shopper_ids: Collection[int], *, since: datetime, until: datetime
) -> dict[int, list[News]]:
    """For up to a few thousand shoppers, the best news first. Whoever has none has no entry.

    A change is news only to someone who liked the garment before it, and within their limits.
    """
    likes = likes_with_news(since, until).filter(shopper__in=shopper_ids)
    liked = defaultdict(list)
    for shopper_id, garment_id, at in likes.values_list("shopper", "garment", "at"):
        liked[shopper_id].append((garment_id, max(at, since)))
    if not liked:
        return {}
    engine, stocked = current_engine(), _sizes_in_stock(likes)
    shoppers = list(Shopper.objects.filter(pk__in=liked).defer("sheet").order_by("pk"))
    found = defaultdict(list)
    for shopper, needs in zip(shoppers, ShopperGroup(shoppers, engine).needs, strict=True):
        allowed, theirs = engine.limits.within(needs), liked[shopper.pk]
        rows = engine.snapshot.rows_of([garment_id for garment_id, _ in theirs])
        for row, (garment_id, start) in zip(rows.tolist(), theirs, strict=True):
            if row >= 0 and allowed[row] and (sizes := stocked.get(garment_id)):
                own = needs.sizes.get(engine.fitted.items[row], [])
                found[shopper.pk].append(_news_of(garment_id, sizes, own, start, until))
    return {pk: best for pk, news in found.items() if (best := best_first(news))}


def best_first(news: Iterable[News]) -> list[News]:
    """Those that say nothing are left out."""
    return sorted((n for n in news if n.back or n.cut), key=lambda n: (-n.weight, n.garment_id))


def _sizes_in_stock(likes: QuerySet[Feedback]) -> dict[int, list[_Size]]:
    variants = Variant.objects.filter(garment__in=likes.values("garment"), in_stock=True)
    history = (f"history__{field}" for field in _Size._fields[2:])
    sizes = defaultdict(list)
    for garment_id, *values in variants.values_list("garment", "size", "price", *history):
        sizes[garment_id].append(_Size(*values))
    return sizes


def _news_of(
    garment_id: int, stocked: Sequence[_Size], own: Sequence[str], since: datetime, until: datetime
) -> News:
    """Without a size of theirs to go by, only what is true of the garment as a whole is news."""
    now = timezone.now()

    def is_news(variant: _Size, at: datetime | None) -> bool:
        return at is not None and since < at <= until and (variant.steady_at or now) <= now

    fitting = [v for v in stocked if parse_size(v.size) and _fits(v.size, own)]
    back = [v for v in fitting or stocked if is_news(v, v.back_at)]
    if fitting:
        words = f"back in your size ({_listed(back)})" if back else ""
    else:
        words = "back in stock" if len(back) == len(stocked) else ""

    lowest = min((v.price for v in stocked if v.price), default=None)
    offered = fitting or [v for v in stocked if v.price == lowest]
    cuts = [(v.price, v.reduced_from) for v in offered if is_news(v, v.reduced_at)]
    price, former_price = min(cuts, default=(None, None))
    if not (price and former_price):
        return News(garment_id, words, None)
    alike = [v for v in stocked if (v.price, v.reduced_from) == (price, former_price)]
    sizes = "" if len(alike) == len(stocked) else _listed(v for v in alike if v in offered)
    return News(garment_id, words, Cut(former_price, price, sizes))


def _fits(size: str, own: Sequence[str]) -> bool:
    return any(match_size(wanted, [size]) is Match.FITS for wanted in own)


def _listed(variants: Iterable[_Size]) -> str:
    return ", ".join(in_size_order(tuple(dict.fromkeys(v.size for v in variants if v.size))))
