"""The attribute values that shoppers want and the catalogue lacks."""

from typing import TypedDict

import numpy as np
from django.db.models import Count, Q

from catalog.attributes import ATTRIBUTES
from recommender.engine import current_engine
from recommender.models import Feedback, Verdict

FEWEST_LIKES = 5
SMALLEST_GAP = 0.02
MOST_SHOWN = 10


class Want(TypedDict):
    attribute: str
    name: str
    likes: int
    on_sale: int
    share_of_likes: float
    share_of_stock: float


def find_wants() -> list[Want]:
    """Values with a larger share of likes than of what is on sale, widest gap first.

    The picking sheet shows rare values often, which alone would give them likes. So a value must
    also be liked at least as readily as garments in general.
    """
    engine = current_engine()
    snapshot, assortment = engine.snapshot, engine.assortment
    counts = Feedback.objects.values_list("garment").annotate(
        seen=Count("pk"), liked=Count("pk", filter=Q(verdict=Verdict.LIKED))
    )
    ids, seen, liked = np.array(list(counts), np.int64).reshape(-1, 3).T
    rows = snapshot.rows_of(ids)
    seen, liked, judged = seen[rows >= 0], liked[rows >= 0], assortment.presence[rows[rows >= 0]]

    likes, on_sale = liked @ judged, snapshot.on_sale.astype(np.int64) @ assortment.presence
    of_likes, of_stock = likes / max(liked.sum(), 1), on_sale / max(snapshot.on_sale.sum(), 1)
    is_liked_readily = likes * seen.sum() >= (seen @ judged) * liked.sum()
    # Unisex garments are shown to everyone, so their share of likes says nothing about taste.
    is_telling = (likes >= FEWEST_LIKES) & (snapshot.attribute_of != ATTRIBUTES.index("gender"))
    gaps = np.where(is_liked_readily & is_telling, of_likes - of_stock, 0)
    return [
        Want(
            attribute=snapshot.values[column][0],
            name=snapshot.values[column][1],
            likes=int(likes[column]),
            on_sale=int(on_sale[column]),
            share_of_likes=float(of_likes[column]),
            share_of_stock=float(of_stock[column]),
        )
        for column in np.argsort(-gaps, kind="stable")[:MOST_SHOWN]
        if gaps[column] >= SMALLEST_GAP
    ]
