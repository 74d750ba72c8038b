"""Scoring shoppers a chunk at a time, and writing what each will get into the ledger."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.utils import timezone

from core.bulk import insert_rows
from core.jobs import LeaseLost
from recommender.sharing.choosers import Chooser
from stylist.accounts.models import User
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.base import AnyPick
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State
from stylist.mail.stock_shares import Picking, PlacesTaken, chooser_for, record_share

CHUNK = 1000
NOTHING_TO_SUGGEST = "Nothing new to suggest"


def plan_next_chunk(*, mailing: Mailing) -> bool:
    """Returns False if there is nothing to plan, or another process is planning."""
    if not mailing.claim(status=Mailing.Status.RUNNING, planned_up_to__isnull=False):
        return False
    kind, chunk = KINDS[mailing.kind], next(chunks_to_plan(mailing), [])
    chooser = chooser_for(mailing, picking_for(mailing))
    user_ids = kind.due(mailing, chunk)
    picks = kind.choose_picks(mailing, user_ids, chooser) if user_ids else {}
    with suppress(LeaseLost):
        try:
            with transaction.atomic():
                mailing.release(planned_up_to=chunk[-1] if len(chunk) == CHUNK else None)
                record_share(mailing, chooser)
                write_deliveries(mailing, user_ids, picks)
        except (IntegrityError, PlacesTaken):
            # Another mailing took one of these garments, or a shopper left. Plan them afresh.
            Mailing.objects.filter(pk=mailing.pk).update(lease=None, leased_until=None)
        else:
            Outbox.change(moved_at=timezone.now())
    return True


def chunks_to_plan(mailing: Mailing) -> Iterator[Sequence[int]]:
    """The ids of the users whom planning has yet to reach."""
    ids, last = User.objects.order_by("pk").values_list("pk", flat=True), mailing.planned_up_to or 0
    while chunk := list(ids.filter(pk__gt=last)[:CHUNK]):
        yield chunk
        last = chunk[-1]


def picking_for(mailing: Mailing) -> Picking:
    kind = KINDS[mailing.kind]

    def pick(user_ids: Sequence[int], chooser: Chooser) -> Mapping[int, Sequence[AnyPick]]:
        due = kind.due(mailing, user_ids)
        return kind.choose_picks(mailing, due, chooser) if due else {}

    return pick


def write_deliveries(
    mailing: Mailing, user_ids: Sequence[int], picks: Mapping[int, Sequence[AnyPick]]
) -> None:
    kind = KINDS[mailing.kind]
    needs_picks, series = kind.suggests_garments, mailing.pk if kind.may_repeat_garments else 0
    if kind.is_for_few:
        user_ids = list(picks)
    owed, skipped = (State.PENDING.value, ""), (State.SKIPPED.value, NOTHING_TO_SUGGEST)
    rows = (
        (mailing.pk, pk, *(skipped if needs_picks and pk not in picks else owed)) for pk in user_ids
    )
    insert_rows(Delivery, ("mailing", "user", "state", "note"), rows)
    delivery_ids = mailing.deliveries.filter(user__in=user_ids).values_list("user", "pk")
    insert_rows(
        MailedGarment,
        ("delivery", "user", "series", "rank", *kind.pick_fields),
        [
            (delivery_id, user_id, series, rank, *pick)
            for user_id, delivery_id in delivery_ids
            for rank, pick in enumerate(picks.get(user_id, ()))
        ],
    )
