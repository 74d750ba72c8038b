"""A mailing's share of the stock: fitting its prices, and recording the places that it takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from django.db.models import Count, Q, QuerySet

from core.arrays import Floats
from core.bulk import in_chunks
from core.versions import lock
from recommender.sharing.choosers import FREELY, Chooser, StockChooser, Survey
from recommender.sharing.places import UNLIMITED
from recommender.sharing.stock_pools import StockPools, current_pools
from stylist.accounts.models import User
from stylist.mail.audience import start_of_last
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.base import AnyPick
from stylist.mail.models import MailedGarment, Mailing, StockShare
from stylist.shop.models import Shop

SAMPLE = 4000  # shoppers
DAYS_HELD = 7  # By then, what a mail has sold shows in the stock.

PLACES = "places in stock"  # The lock on taking them, and so a stamp of what is taken.
SURVEYED_AT_ONCE = 1000
_FIGURES = ("prices", "demand", "picked", "in_looks")  # as `StockChooser` names them
_STORED = np.dtype([("key", "<i8"), *((name, "<f4") for name in _FIGURES)])

# Gives picks to those among some users who are due any.
Picking = Callable[[Sequence[int], Chooser], Mapping[int, Sequence[AnyPick]]]


class PlacesTaken(Exception):
    """Another mailing has just taken places that this one was about to."""


def is_shared_out(mailing: Mailing) -> bool:
    return KINDS[mailing.kind].suggests_garments and current_pools().counts_anything


def chooser_for(mailing: Mailing, pick: Picking) -> Chooser:
    """Where the mailing, which may be unsaved, has got to. Prices are fitted as planning starts."""
    if not is_shared_out(mailing):
        return FREELY
    pools, stored = current_pools(), _read(StockShare.objects.filter(mailing=mailing.pk))
    figures = (_by_pool(stored, pools, name) for name in _FIGURES)
    chooser = StockChooser(pools, _places(mailing, pools), *figures)
    if mailing.planned_up_to and stored:
        return chooser
    following = User.objects.filter(pk__gt=mailing.planned_up_to or 0).order_by("pk")
    return with_prices(chooser, list(following.values_list("pk", flat=True)), pick)


def with_prices(chooser: StockChooser, user_ids: Sequence[int], pick: Picking) -> StockChooser:
    """A chooser that shares the places that are left among these users."""
    survey, asked = Survey(chooser.pools), 0
    if (chooser.left < len(user_ids)).any():
        # Always the same sample, so that a preview finds the prices that the mailing will.
        shuffled = np.random.default_rng(0).permutation(user_ids).tolist()
        for chunk in in_chunks(shuffled, SURVEYED_AT_ONCE):
            pick(sorted(chunk), survey)
            asked += len(chunk)
            if len(survey) >= SAMPLE:
                break
    prices, demand = survey.fit(places=chooser.left, share=asked / max(len(user_ids), 1))
    return replace(chooser, prices=prices, demand=chooser.picked + demand)


def record_share(mailing: Mailing, chooser: Chooser) -> None:
    """Call it in the transaction that writes the picks. Raises PlacesTaken."""
    if not isinstance(chooser, StockChooser):
        return
    lock(PLACES)
    pools, places = chooser.pools, _places(mailing, chooser.pools)
    if ((places < chooser.places) & (places < chooser.picked + chooser.in_looks)).any():
        raise PlacesTaken
    figures = np.array([getattr(chooser, name) for name in _FIGURES])
    figures[:, UNLIMITED] = 0
    rows = np.rec.fromarrays([pools.keys, *figures], dtype=_STORED)[figures.any(axis=0)]
    # A garment that has sold out has no pool, but may be back within days.
    own = _read(StockShare.objects.filter(mailing=mailing))
    gone = (earlier[pools.find(earlier["key"]) == UNLIMITED] for earlier in own)
    packed = b"".join(part.tobytes() for part in (rows, *gone))
    if not StockShare.objects.filter(mailing=mailing).update(pools=packed):
        StockShare.objects.create(mailing=mailing, pools=packed)
        StockShare.objects.filter(_has_lapsed(Shop.current())).delete()


def give_back_places(mailing: Mailing) -> None:
    """After a cancellation, no pool stays more taken than its garment was mailed."""
    share = StockShare.objects.filter(mailing=mailing)
    for stored in _read(share):
        mailed = MailedGarment.objects.filter(delivery__mailing=mailing)
        counts = dict(mailed.values_list("garment").annotate(Count("pk")))
        pools, rows = current_pools(), stored.copy()
        most = [counts.get(pk, 0) for pk in pools.garment_ids[pools.find(rows["key"])].tolist()]
        rows["picked"], rows["in_looks"] = np.minimum(rows["picked"] + rows["in_looks"], most), 0
        share.update(pools=rows.tobytes())


def _places(mailing: Mailing, pools: StockPools) -> Floats:
    """What the stock bears, less what other mailings have taken in these days."""
    shop = Shop.current()
    others = StockShare.objects.exclude(mailing=mailing.pk).exclude(_has_lapsed(shop))
    if KINDS[mailing.kind].goes_before_other_kinds:
        others = others.filter(mailing__kind=mailing.kind)
    stored = _read(others)
    taken = _by_pool(stored, pools, "picked") + _by_pool(stored, pools, "in_looks")
    return np.maximum(shop.shoppers_a_unit * pools.units - taken, 0)


def _has_lapsed(shop: Shop) -> Q:
    return Q(mailing__finished_at__lt=start_of_last(shop, days=DAYS_HELD))


def _read(shares: QuerySet[StockShare]) -> list[np.ndarray]:
    return [np.frombuffer(packed, _STORED) for packed in shares.values_list("pools", flat=True)]


def _by_pool(stored: Sequence[np.ndarray], pools: StockPools, name: str) -> Floats:
    figures = np.zeros(len(pools), np.float32)
    for rows in stored:
        figures[pools.find(rows["key"])] += rows[name]
    figures[UNLIMITED] = 0
    return figures
