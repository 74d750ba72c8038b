"""Scoring shoppers a chunk at a time, and writing what each will get into the ledger."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from catalog.bulk import insert_rows
from catalog.garbage import collecting_cycles_rarely
from catalog.jobs import LeaseLost
from recommender.bulk import Candidates, Pick, suggest_in_bulk
from recommender.engine import Engine, current_engine
from recommender.histories import id_list
from recommender.outfits.bulk import Completer
from recommender.outfits.wardrobe import Wardrobe, current_wardrobe
from stylist.accounts.models import User
from stylist.mail.audience import audience_of
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State
from stylist.shop.models import Shop

CHUNK = 1000
DIGEST_PICKS = 6
NOTHING_TO_SUGGEST = "Nothing new to suggest"


@collecting_cycles_rarely()
def plan_next_chunk(*, mailing: Mailing) -> bool:
    """Returns False if there is nothing to plan, or another process is planning."""
    if not mailing.claim(status=Mailing.Status.RUNNING, planned_up_to__isnull=False):
        return False
    following = User.objects.filter(pk__gt=mailing.planned_up_to).order_by("pk")
    chunk = list(following.values_list("pk", flat=True)[:CHUNK])
    user_ids = _in_need_of_delivery(mailing, chunk)
    picks = choose_picks(mailing, user_ids)
    with suppress(LeaseLost):
        try:
            with transaction.atomic():
                mailing.release(planned_up_to=chunk[-1] if len(chunk) == CHUNK else None)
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
    arrivals = mailing.batch.arrivals().values_list("pk", flat=True) if mailing.batch else None
    candidates = _candidates(current_engine(), None if arrivals is None else tuple(arrivals))
    theirs = MailedGarment.objects.filter(user__in=id_list(user_ids))
    return suggest_in_bulk(
        shopper_ids=user_ids,
        candidates=candidates,
        count=1 if mailing.batch else DIGEST_PICKS,
        mailed=theirs.values_list("user", "garment"),
        complete=None if mailing.batch else _completer(current_wardrobe(), candidates).complete,
    )


def _in_need_of_delivery(mailing: Mailing, user_ids: Sequence[int]) -> list[int]:
    audience = audience_of(mailing.kind, Shop.current()).filter(pk__in=id_list(user_ids))
    served = Q(mailing=mailing)
    if mailing.kind == Mailing.Kind.WEEKLY:
        # Digests that wait on a limit or an outage must not pile up and arrive together.
        running = Mailing.objects.filter(kind=mailing.kind, status=Mailing.Status.RUNNING)
        served |= Q(mailing__in=list(running), state=State.PENDING)
    theirs = Delivery.objects.filter(served, user__in=id_list(user_ids)).values_list(
        "user", flat=True
    )
    return sorted(set(audience.values_list("pk", flat=True)).difference(theirs))


@lru_cache(maxsize=1)
def _candidates(engine: Engine, garment_ids: tuple[int, ...] | None) -> Candidates:
    """Kept from chunk to chunk, until a change to the catalogue makes a new engine."""
    return Candidates(garment_ids)


@lru_cache(maxsize=1)
def _completer(wardrobe: Wardrobe, candidates: Candidates) -> Completer:
    return Completer(wardrobe, candidates)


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
    delivery_ids = mailing.deliveries.filter(user__in=id_list(user_ids)).values_list("user", "pk")
    insert_rows(
        MailedGarment,
        ("delivery", "user", "rank", "garment", "reason", "in_look"),
        [
            (delivery_id, user_id, rank, *pick)
            for user_id, delivery_id in delivery_ids
            for rank, pick in enumerate(picks.get(user_id, ()))
        ],
    )
