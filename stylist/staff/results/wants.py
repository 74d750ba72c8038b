"""The attribute values that shoppers want and the catalogue lacks."""

from typing import TypedDict

import numpy as np
from django.db.models import Count, Q

from catalog.attributes import ATTRIBUTES
from catalog.snapshot import Snapshot
from core.arrays import Indices
from recommender.engine import current_engine
from recommender.models import Feedback, Verdict

FEWEST_LIKES = 5
SMALLEST_GAP = 0.02
MOST_SHOWN = 10


class Want(TypedDict):
    attribute: str
    name: str
    likes: int
    all_likes: int
    on_sale: int
    share_of_likes: float
    share_of_stock: float


def find_wants() -> list[Want]:
    """Values with a larger share of likes than of what is on sale, widest gap first.

    The picking sheet shows rare values often, which alone would give them likes. So ticks count
    only for a value that is not clearly passed over more than others. Purchases always count.
    """
    engine = current_engine()
    snapshot, presence = engine.snapshot, engine.assortment.presence
    by_garment = _count_verdicts(snapshot)
    (bought, ticks, passes), (all_bought, all_ticks, all_passes) = (
        by_garment @ presence,
        by_garment.sum(axis=1),
    )
    likes, all_likes = bought + ticks, max(all_bought + all_ticks, 1)
    on_sale = snapshot.on_sale.astype(np.int64) @ presence
    of_likes, of_stock = likes / all_likes, on_sale / max(snapshot.on_sale.sum(), 1)

    expected = (ticks + passes) * all_ticks / max(all_ticks + all_passes, 1)
    is_ticked_readily = ticks >= expected - np.sqrt(expected)
    # Unisex garments are shown to everyone, so their share of likes says nothing about taste.
    is_telling = (likes >= FEWEST_LIKES) & (snapshot.attribute_of != ATTRIBUTES.index("gender"))
    stands = is_telling & (
        (bought + ticks * is_ticked_readily) / all_likes - of_stock >= SMALLEST_GAP
    )
    gaps = np.where(stands, of_likes - of_stock, 0)
    return [
        Want(
            attribute=snapshot.values[column][0],
            name=snapshot.values[column][1],
            likes=int(likes[column]),
            all_likes=int(all_likes),
            on_sale=int(on_sale[column]),
            share_of_likes=float(of_likes[column]),
            share_of_stock=float(of_stock[column]),
        )
        for column in np.argsort(-gaps, kind="stable")[:MOST_SHOWN]
        if stands[column]
    ]


def _count_verdicts(snapshot: Snapshot) -> Indices:
    """Three rows, with a column for each garment: purchases, other likes and passes."""
    liked, unbought = Q(verdict=Verdict.LIKED), Q(bought_at=None)
    counts = Feedback.objects.values_list("garment").annotate(
        bought=Count("pk", filter=liked & ~unbought),
        ticks=Count("pk", filter=liked & unbought),
        passes=Count("pk", filter=Q(verdict=Verdict.PASSED) & unbought),
    )
    found = np.array(list(counts), np.int64).reshape(-1, 4).T
    table = np.zeros((3, len(snapshot) + 1), np.int64)
    table[:, snapshot.rows_of(found[0])] = found[1:]
    return table[:, :-1]
