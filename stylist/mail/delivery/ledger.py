"""Moving deliveries between their states. Every move is conditional on the state it leaves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, QuerySet
from django.utils import timezone

from recommender.bulk_picks import Pick
from stylist.mail.delivery.outcomes import SENT, Outcome, changes_after
from stylist.mail.messages.message import Message
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State, lease_end

# The picks of each delivery, by its id.
Picks = defaultdict[int, list[Pick]]


@dataclass(frozen=True, slots=True)
class Letter:
    delivery_id: int
    attempt: int
    message: Message


def due_deliveries(mailing: Mailing) -> QuerySet[Delivery]:
    return mailing.deliveries.filter(state=State.PENDING, due_at__lte=timezone.now())


def sendable_mailings() -> QuerySet[Mailing]:
    held = Outbox.objects.filter(held=True)
    return Mailing.objects.filter(~Exists(held), status=Mailing.Status.RUNNING)


def picks_of(delivery_ids: Sequence[int]) -> Picks:
    picks = defaultdict(list)
    garments = MailedGarment.objects.filter(delivery__in=delivery_ids).order_by("rank")
    rows = garments.values_list("delivery", "garment", "reason", "in_look")
    for delivery_id, garment_id, reason, in_look in rows:
        picks[delivery_id].append(Pick(garment_id, reason, in_look))
    return picks


@transaction.atomic
def skip(delivery_ids: Sequence[int], note: str) -> None:
    """Give up on pending deliveries, which frees their garments for a later mailing."""
    deliveries = Delivery.objects.filter(pk__in=delivery_ids)
    deliveries.filter(state=State.PENDING).update(state=State.SKIPPED, note=note)
    MailedGarment.objects.filter(delivery__in=deliveries.filter(state=State.SKIPPED)).delete()


def record(outcomes: Sequence[tuple[Letter, Outcome]]) -> None:
    if sent := [letter.delivery_id for letter, outcome in outcomes if outcome == SENT]:
        # Also when the lease ran out meanwhile: a late answer settles an unknown.
        Delivery.objects.filter(pk__in=sent).update(**changes_after(SENT, attempts=1))
    for letter, outcome in outcomes:
        if outcome != SENT:
            changes = changes_after(outcome, attempts=letter.attempt)
            if changes["state"] != State.UNKNOWN:
                changes["arrivals_day"] = None
            this_attempt = Delivery.objects.filter(pk=letter.delivery_id, attempts=letter.attempt)
            this_attempt.filter(state=State.SENDING).update(**changes)


def renew_leases(letters: Iterable[Letter]) -> None:
    ids = [letter.delivery_id for letter in letters]
    Delivery.objects.filter(pk__in=ids, state=State.SENDING).update(due_at=lease_end())
