"""Record and take back verdicts."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import OuterRef, Q
from django.utils import timezone

from catalog.models import Garment
from core.bulk import insert_rows
from core.queries import has_row
from recommender.models import Feedback, Origin, PhotoLike, Shopper, Verdict

Given = tuple[int, int, int, datetime]  # shopper id, garment id, verdict, when

_REPLACES = (
    f"excluded.verdict NOT IN ({Verdict.PASSED}, old.verdict)"
    f" AND (old.verdict = {Verdict.PASSED} OR excluded.at >= old.at)"
)


def record_feedback(*, shopper: Shopper, garment: Garment, verdict: int, origin: str) -> None:
    given = (shopper.pk, garment.pk, Verdict(verdict), timezone.now())
    record_feedback_in_bulk(rows=[given], origin=origin)


def record_feedback_in_bulk(*, rows: Iterable[Given], origin: str) -> int:
    """Returns how many were written, in one transaction: give a large import in chunks.

    A pass never replaces another verdict, and an older like or dislike never replaces a newer one.
    A repeated verdict keeps its first origin, so a refund does not take back an earlier like.
    """
    latest: dict[tuple[int, int], tuple[bool, datetime, int]] = {}
    for shopper, garment, verdict, at in rows:
        rank = (bool(verdict), at, int(verdict))
        if (held := latest.get((shopper, garment))) is None or rank[:2] >= held[:2]:
            latest[shopper, garment] = rank
    origin = Origin(origin).value
    return insert_rows(
        Feedback,
        ["shopper", "garment", "verdict", "origin", "at"],
        ((*key, verdict, origin, at) for key, (_, at, verdict) in latest.items()),
        unique=["shopper", "garment"],
        update=["verdict", "origin", "at"],
        only_if=_REPLACES,
    )


def undo_feedback(*, shopper: Shopper, garment: Garment) -> None:
    """Afterwards the garment counts as unseen."""
    Feedback.objects.filter(shopper=shopper, garment=garment).delete()


def has_taste() -> Q:
    """A filter for shoppers or users who have a like. Nobody else is sent suggestions."""
    likes = Feedback.objects.filter(shopper=OuterRef("pk"), verdict=Verdict.LIKED)
    return has_row(likes) | has_row(PhotoLike.objects.filter(shopper=OuterRef("pk")))
