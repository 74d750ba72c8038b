"""Record and take back verdicts, and the purchases that count as likes."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.models import Garment
from core.bulk import in_chunks, insert_rows, update_rows
from core.queries import has_row
from recommender.models import Feedback, Origin, PhotoLike, Shopper, Verdict

Given = tuple[int, int, int, datetime]  # shopper id, garment id, verdict, when
Pair = tuple[int, int]  # shopper id, garment id
Bought = tuple[datetime | None, str]  # when, if that is known, and in what size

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
        ["shopper", "garment", "verdict", "origin", "at", "passed_origin", "passed_at"],
        (
            (*key, verdict, origin, at, *(("", None) if verdict else (origin, at)))
            for key, (_, at, verdict) in latest.items()
        ),
        unique=["shopper", "garment"],
        update=["verdict", "origin", "at"],
        only_if=_REPLACES,
    )


@transaction.atomic
def record_purchases(*, latest: Mapping[Pair, Bought | None]) -> None:
    """Take each pair's latest kept purchase, or None if every one was refunded.

    A new purchase is a like, by the rules above. One with no date cannot show that it is newer
    than a dislike. A refund takes back only a like that a purchase gave.
    """
    held, now = _feedback_on(latest), timezone.now()
    likes, purchases, withdrawn = [], [], []
    for pair, bought in latest.items():
        when, size = bought or (None, "")
        if (old := held.get(pair)) is None:
            if bought:
                likes.append((*pair, when or now, when or now, size))
            continue
        pk, verdict, origin, bought_at, bought_size = old
        if not bought and origin == Origin.PURCHASE:
            withdrawn.append(pk)
            continue
        at = (when or bought_at or now) if bought else None
        if (at, size) != (bought_at, bought_size):
            purchases.append((at, size, pk))
        is_new = bought_at is None or (at or bought_at) > bought_at
        if at and is_new and (when or verdict == Verdict.PASSED):
            likes.append((*pair, at, at, size))
    liked = Verdict.LIKED.value, Origin.PURCHASE.value
    insert_rows(
        Feedback,
        ["shopper", "garment", "at", "bought_at", "bought_size", "verdict", "origin"],
        ((*like, *liked) for like in likes),
        unique=["shopper", "garment"],
        update=["verdict", "origin", "at"],
        only_if=_REPLACES,
    )
    update_rows(Feedback, ["bought_at", "bought_size"], purchases)
    for pks in in_chunks(withdrawn):
        refunded = Feedback.objects.filter(pk__in=pks)
        refunded.update(bought_at=None, bought_size="")
        _take_back(refunded)


def restore_purchases(*, bought: Mapping[Pair, Bought]) -> None:
    """Note purchases that an export tells of, where none is known. No verdict changes."""
    unbought = Feedback.objects.filter(shopper__in={s for s, _ in bought}, bought_at=None)
    pks = {(s, g): pk for s, g, pk in unbought.values_list("shopper", "garment", "pk")}
    rows = ((*purchase, pks[pair]) for pair, purchase in bought.items() if pair in pks)
    update_rows(Feedback, ["bought_at", "bought_size"], rows)


def undo_feedback(*, shopper: Shopper, garment: Garment) -> None:
    _take_back(Feedback.objects.filter(shopper=shopper, garment=garment))


def undo_likes(*, shopper: Shopper, garment_ids: Iterable[int]) -> None:
    _take_back(shopper.feedback.filter(garment__in=garment_ids, verdict=Verdict.LIKED))


def has_taste() -> Q:
    """A filter for shoppers or users who have a like. Nobody else is sent suggestions."""
    likes = Feedback.objects.filter(shopper=OuterRef("pk"), verdict=Verdict.LIKED)
    return has_row(likes) | has_row(PhotoLike.objects.filter(shopper=OuterRef("pk")))


@transaction.atomic
def _take_back(feedback: QuerySet[Feedback]) -> None:
    """An earlier pass stands again, and a garment that was bought stays so, as a pass.

    Any other garment counts as unseen afterwards.
    """
    was_passed = Q(passed_at__isnull=False) & ~Q(verdict=Verdict.PASSED)
    others = feedback.exclude(was_passed)
    others.filter(bought_at=None).delete()
    others.update(verdict=Verdict.PASSED, origin=Origin.PURCHASE)
    feedback.filter(was_passed).update(
        verdict=Verdict.PASSED, origin=F("passed_origin"), at=F("passed_at")
    )


def _feedback_on(pairs: Iterable[Pair]) -> dict[Pair, tuple[int, int, str, datetime | None, str]]:
    """What these pairs' shoppers have said of any garment."""
    fields = ("shopper", "garment", "pk", "verdict", "origin", "bought_at", "bought_size")
    return {
        row[:2]: row[2:]
        for shoppers in in_chunks(list({shopper for shopper, _ in pairs}))
        for row in Feedback.objects.filter(shopper__in=shoppers).values_list(*fields)
    }
