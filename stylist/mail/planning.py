"""Scoring shoppers a chunk at a time, and writing what each will get into the ledger."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.utils import timezone

from catalog.bulk import insert_rows
from catalog.jobs import LeaseLost
from recommender.bulk import Candidates, suggest_in_bulk
from stylist.mail.audience import still_to_plan
from stylist.mail.composing import Pick
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State
from stylist.shop.models import Shop

CHUNK = 1000
DIGEST_PICKS = 6
NOTHING_TO_SUGGEST = "Nothing new to suggest"


def plan_next_chunk(*, mailing: Mailing) -> bool:
    """Returns False if there is nothing to plan, or another process is planning."""
    if not mailing.claim(status=Mailing.Status.RUNNING, planned_up_to__isnull=False):
        return False
    users = still_to_plan(mailing, Shop.current()).filter(pk__gt=mailing.planned_up_to)
    user_ids = list(users.order_by("pk").values_list("pk", flat=True)[:CHUNK])
    picks = choose_picks(mailing, user_ids)
    with suppress(LeaseLost):
        try:
            with transaction.atomic():
                mailing.release(planned_up_to=user_ids[-1] if len(user_ids) == CHUNK else None)
                _write_deliveries(mailing, user_ids, picks)
        except IntegrityError:
            # Another mailing took one of these garments, or a shopper left. Plan them afresh.
            Mailing.objects.filter(pk=mailing.pk).update(lease=None, leased_until=None)
        else:
            Outbox.change(moved_at=timezone.now())
    return True


def choose_picks(mailing: Mailing, user_ids: Sequence[int]) -> dict[int, list[Pick]]:
    """What this mailing would show each of these shoppers now, the top pick first."""
    if not (mailing.suggests_garments and user_ids):
        return {}
    arrivals = (
        list(mailing.batch.arrivals().values_list("pk", flat=True)) if mailing.batch else None
    )
    mailed = list(MailedGarment.objects.filter(user__in=user_ids).values_list("user", "garment"))
    suggestions = suggest_in_bulk(
        shopper_ids=user_ids,
        candidates=Candidates(arrivals),
        count=1 if mailing.batch else DIGEST_PICKS,
        mailed=mailed,
    )
    return {
        user_id: [Pick(*suggestion) for suggestion in theirs]
        for user_id, theirs in suggestions.items()
    }


def _write_deliveries(
    mailing: Mailing, user_ids: Sequence[int], picks: dict[int, list[Pick]]
) -> None:
    owed, skipped = (State.PENDING.value, ""), (State.SKIPPED.value, NOTHING_TO_SUGGEST)
    insert_rows(
        Delivery,
        ("mailing", "user", "state", "note"),
        (
            (
                mailing.pk,
                pk,
                *(skipped if mailing.suggests_garments and not picks.get(pk) else owed),
            )
            for pk in user_ids
        ),
    )
    delivery_ids = mailing.deliveries.filter(user__in=user_ids).values_list("user", "pk")
    insert_rows(
        MailedGarment,
        ("delivery", "user", "rank", "garment", "reason", "in_look"),
        [
            (delivery_id, user_id, rank, *pick)
            for user_id, delivery_id in delivery_ids
            for rank, pick in enumerate(picks.get(user_id, ()))
        ],
    )
