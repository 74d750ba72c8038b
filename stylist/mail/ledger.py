"""Moving deliveries between their states. Every move is conditional on the state it leaves."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import BooleanField, Exists, F, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from catalog.models import Garment
from recommender.bulk import Pick, still_suggestible
from stylist.mail.audience import has_row, may_receive
from stylist.mail.composing import Composer
from stylist.mail.message import Message
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State, lease_end
from stylist.mail.outcomes import changes_after
from stylist.mail.transports import SENT, Outcome
from stylist.shop.models import Shop

HAND_SIZE = 250
NOTHING_LEFT = "Its garments sold out, or no longer suit the shopper"
NO_LONGER_WANTED: dict[str, str] = {
    Mailing.Kind.ARRIVALS: "No longer subscribed, or already had new arrivals that day",
    Mailing.Kind.WEEKLY: "No longer subscribed",
    Mailing.Kind.INVITATION: "No longer subscribed, or has signed in",
    Mailing.Kind.REMINDER: "No longer subscribed, or has signed in",
}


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


class Hand:
    """A few hundred due deliveries, set aside for one sender and written out ready to go.

    They stay pending, with `due_at` pushed back so that other senders pass over them. If this
    sender dies they simply fall due again.
    """

    def __init__(self, mailing: Mailing, shop: Shop, composer: Composer) -> None:
        self.mailing = mailing
        self.shop = shop
        self.recipients = may_receive(mailing.kind, shop)
        self.reserved_until = lease_end()
        self.delivery_ids = self._reserve()
        self.mine = Delivery.objects.filter(state=State.PENDING, due_at=self.reserved_until)
        self.is_claimable = _compile_conditions(
            self.mine.filter(
                has_row(sendable_mailings().filter(pk=mailing.pk)),
                has_row(self.recipients.filter(pk=OuterRef("user"))),
                ~has_row(_sold_out().filter(delivery=OuterRef("pk"))),
            )
        )
        self.letters = deque(self._write_letters(composer) if self.delivery_ids else ())

    def claim(self, count: int) -> list[Letter]:
        """Mark the next letters as sending, if consent, stock and the mailing still allow it."""
        letters = [self.letters.popleft() for _ in range(count)]
        ids, lease = [letter.delivery_id for letter in letters], lease_end()
        is_arrivals = self.mailing.kind == Mailing.Kind.ARRIVALS
        claimed = Delivery.objects.filter(self.is_claimable, pk__in=ids).update(
            state=State.SENDING,
            due_at=lease,
            attempts=F("attempts") + 1,
            arrivals_day=timezone.localdate(timezone=self.shop.zone) if is_arrivals else None,
        )
        if claimed == count:
            return letters
        # Something changed since the letters were written, and the next hand will see what.
        self.put_back()
        sending = Delivery.objects.filter(pk__in=ids, state=State.SENDING, due_at=lease)
        won = set(sending.values_list("pk", flat=True))
        return [letter for letter in letters if letter.delivery_id in won]

    def put_back(self) -> None:
        self.letters.clear()
        self.mine.filter(pk__in=self.delivery_ids).update(due_at=timezone.now())

    @transaction.atomic
    def _reserve(self) -> list[int]:
        if not sendable_mailings().filter(pk=self.mailing.pk).exists():
            return []
        due = due_deliveries(self.mailing).select_for_update(skip_locked=True).order_by("pk")
        ids = list(due.values_list("pk", flat=True)[:HAND_SIZE])
        Delivery.objects.filter(pk__in=ids).update(due_at=self.reserved_until)
        return ids

    def _write_letters(self, composer: Composer) -> Iterable[Letter]:
        mine = self.mine.filter(pk__in=self.delivery_ids)
        rows = list(mine.order_by("pk").values_list("pk", "user", "attempts"))
        recipients = self.recipients.filter(pk__in=[user_id for _, user_id, _ in rows])
        addresses = dict(recipients.values_list("pk", "email"))
        picks = _current_picks({pk: user_id for pk, user_id, _ in rows})
        composer.load(pick.garment_id for theirs in picks.values() for pick in theirs)

        unwanted = defaultdict(list)
        for pk, user_id, attempts in rows:
            if user_id not in addresses:
                unwanted[NO_LONGER_WANTED[self.mailing.kind]].append(pk)
            elif self.mailing.suggests_garments and not picks[pk]:
                unwanted[NOTHING_LEFT].append(pk)
            else:
                message = composer.compose(to=addresses[user_id], user_id=user_id, picks=picks[pk])
                yield Letter(pk, attempts + 1, message)
        for note, ids in unwanted.items():
            skip(ids, note)


def picks_of(delivery_ids: Sequence[int]) -> defaultdict[int, list[Pick]]:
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


def _compile_conditions(deliveries: QuerySet[Delivery]) -> RawSQL:
    """Django takes longer to write these subqueries than the database does to run them."""
    compiler = deliveries.query.get_compiler(connection=connection)
    sql, params = compiler.compile(deliveries.query.where)
    return RawSQL(sql, params, BooleanField())


def _sold_out() -> QuerySet[MailedGarment]:
    on_sale = Garment.objects.on_sale().filter(pk=OuterRef("garment"))
    return MailedGarment.objects.filter(~has_row(on_sale))


def _current_picks(owners: dict[int, int]) -> defaultdict[int, list[Pick]]:
    """The picks of each delivery, less those that sold out or that its shopper has ruled out."""
    picks = picks_of(list(owners))
    pairs = {(owners[pk], pick.garment_id) for pk, theirs in picks.items() for pick in theirs}
    sold_out = _sold_out().filter(delivery__in=list(owners)).values_list("user", "garment")
    gone = (pairs - still_suggestible(pairs=pairs)) | set(sold_out) if pairs else set()
    for pk, theirs in picks.items():
        kept = [pick for pick in theirs if (owners[pk], pick.garment_id) not in gone]
        if kept == theirs:
            continue
        # A look is built around the top pick, so it goes whole or not at all.
        if any(pick.in_look or pick == theirs[0] for pick in theirs if pick not in kept):
            kept = [pick for pick in kept if not pick.in_look]
        picks[pk] = kept
        garments = MailedGarment.objects.filter(delivery=pk, delivery__state=State.PENDING)
        garments.exclude(garment__in=[pick.garment_id for pick in kept]).delete()
    return picks
