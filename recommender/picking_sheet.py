"""The picking sheet: the garments that a new shopper is asked about."""

from collections.abc import Collection

import numpy as np
from django.db import transaction
from django.utils import timezone

from recommender.feedback import record_feedback_in_bulk, undo_likes
from recommender.models import Origin, Shopper, Verdict
from recommender.suggestions import Taste, taste_of
from recommender.taste.selection import choose_covering

SHEET_SIZE = 40
_MOST_CONSIDERED = 3000


def sheet_of(shopper: Shopper) -> list[int]:
    return choose_sheet(taste_of(shopper), seed=shopper.pk)


def choose_sheet(taste: Taste, *, seed: int) -> list[int]:
    """Garment ids that cover the attributes widely, within the shopper's limits.

    It writes nothing and gives the same sheet each time. Once a page is answered the sheet is kept,
    and only garments that may no longer be shown are replaced, at its end.
    """
    snapshot = taste.snapshot
    kept = snapshot.rows_of(taste.shopper.sheet)
    kept = kept[kept >= 0]
    kept = kept[taste.within_choices[kept]]

    # Sheets differ between shoppers, so that between them they rate the whole catalogue.
    rng = np.random.default_rng(seed)
    fresh = rng.permutation(np.setdiff1d(np.flatnonzero(taste.allowed), kept))[:_MOST_CONSIDERED]
    appeal = rng.uniform(0.85, 1, len(fresh)) * np.where(snapshot.has_photo[fresh], 1, 1e-6)
    garments, products = taste.engine.assortment.matrix[fresh], snapshot.products[fresh]
    added = fresh[choose_covering(garments, products, appeal, SHEET_SIZE - len(kept))]
    return snapshot.ids[np.concatenate([kept, added])].tolist()


def answer_sheet(*, shopper: Shopper, shown: Collection[int], ticked: Collection[int]) -> None:
    """Record one page: ticked garments are likes and the rest are passes.

    Ids that are not on the sheet are ignored. Unticking takes back a like, wherever it was given.
    """
    shopper.sheet = sheet_of(shopper)
    now = timezone.now()
    verdicts = {pk: int(pk in ticked) for pk in shopper.sheet if pk in shown}
    unticked = [pk for pk, verdict in verdicts.items() if verdict == Verdict.PASSED]
    with transaction.atomic():
        shopper.save(update_fields=["sheet"])
        undo_likes(shopper=shopper, garment_ids=unticked)
        rows = [(shopper.pk, pk, verdict, now) for pk, verdict in verdicts.items()]
        record_feedback_in_bulk(rows=rows, origin=Origin.SHEET)
