"""Setting due deliveries aside for one sender, and checking each again as it leaves."""

from collections import defaultdict, deque
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet
from django.utils import timezone

from catalog.models import Garment
from core.queries import has_row, precompiled_filter
from stylist.mail.delivery.ledger import (
    Letter,
    Picks,
    due_deliveries,
    picks_of,
    sendable_mailings,
    skip,
)
from stylist.mail.kinds import KINDS
from stylist.mail.messages.writer import MessageWriter
from stylist.mail.models import Delivery, MailedGarment, Mailing, State, lease_end
from stylist.shop.models import Shop

RESERVATION_SIZE = 250
NOTHING_LEFT = "Its garments sold out, or no longer suit the shopper"


class Reservation:
    """A few hundred due deliveries, set aside for one sender and written out ready to go.

    They stay pending, with `due_at` pushed back so that other senders pass over them. If this
    sender dies they simply fall due again.
    """

    def __init__(self, mailing: Mailing, shop: Shop, writer: MessageWriter) -> None:
        self.mailing = mailing
        self.shop = shop
        self.kind = KINDS[mailing.kind]
        self.recipients = self.kind.recipients(shop)
        self.reserved_until = lease_end()
        self.delivery_ids = self._reserve()
        self.mine = Delivery.objects.filter(state=State.PENDING, due_at=self.reserved_until)
        self.is_claimable = precompiled_filter(
            self.mine.filter(
                has_row(sendable_mailings().filter(pk=mailing.pk)),
                has_row(self.recipients.filter(pk=OuterRef("user"))),
                ~has_row(_sold_out().filter(delivery=OuterRef("pk"))),
            )
        )
        self.letters = deque(self._write_letters(writer) if self.delivery_ids else ())

    def claim(self, count: int) -> list[Letter]:
        """Mark the next letters as sending, if consent, stock and the mailing still allow it."""
        letters = [self.letters.popleft() for _ in range(count)]
        ids, lease = [letter.delivery_id for letter in letters], lease_end()
        claimed = Delivery.objects.filter(self.is_claimable, pk__in=ids).update(
            state=State.SENDING,
            due_at=lease,
            attempts=F("attempts") + 1,
            **self.kind.fields_on_sending(self.shop),
        )
        if claimed == count:
            return letters
        # Something changed since the letters were written, and the next reservation will see what.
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
        ids = list(due.values_list("pk", flat=True)[:RESERVATION_SIZE])
        Delivery.objects.filter(pk__in=ids).update(due_at=self.reserved_until)
        return ids

    def _write_letters(self, writer: MessageWriter) -> Iterable[Letter]:
        mine = self.mine.filter(pk__in=self.delivery_ids)
        rows = list(mine.order_by("pk").values_list("pk", "user", "attempts"))
        recipients = self.recipients.filter(pk__in=[user_id for _, user_id, _ in rows])
        named = recipients.values_list("pk", "email", "customer__first_name")
        readers = {user_id: (address, name) for user_id, address, name in named}
        picks = _current_picks(self.mailing, {pk: user_id for pk, user_id, _ in rows})
        writer.load(pick.garment_id for theirs in picks.values() for pick in theirs)

        gone = [user_id for _, user_id, _ in rows if user_id not in readers]
        causes = self.kind.why_left_out(gone, self.shop, self.mailing) if gone else {}
        unwanted = defaultdict(list)
        for pk, user_id, attempts in rows:
            if user_id not in readers:
                unwanted[f"The shopper {causes.get(user_id, 'could not be mailed')}"].append(pk)
            elif self.kind.suggests_garments and not picks[pk]:
                unwanted[NOTHING_LEFT].append(pk)
            else:
                to, name = readers[user_id]
                message = writer.compose(to=to, user_id=user_id, first_name=name, picks=picks[pk])
                yield Letter(pk, attempts + 1, message)
        for note, ids in unwanted.items():
            skip(ids, note)


def _sold_out() -> QuerySet[MailedGarment]:
    on_sale = Garment.objects.on_sale().filter(pk=OuterRef("garment"))
    return MailedGarment.objects.filter(~has_row(on_sale))


def picks_still_good(mailing: Mailing, picks: Picks, owners: dict[int, int]) -> Picks:
    """Each delivery's picks, less those that sold out or that its shopper has ruled out."""
    reasons = {
        (owners[pk], pick.garment_id): pick.reason
        for pk, theirs in picks.items()
        for pick in theirs
    }
    sold_out = _sold_out().filter(delivery__in=list(owners)).values_list("user", "garment")
    still_true = KINDS[mailing.kind].still_true(mailing, reasons) if reasons else set()
    gone = (reasons.keys() - still_true) | set(sold_out)
    good = picks.copy()
    for pk, theirs in picks.items():
        lost = [pick for pick in theirs if (owners[pk], pick.garment_id) in gone]
        # A look is built around the top pick, so it goes whole or not at all.
        if any(pick.in_look or pick == theirs[0] for pick in lost):
            lost += [pick for pick in theirs if pick.in_look]
        good[pk] = [pick for pick in theirs if pick not in lost]
    return good


def _current_picks(mailing: Mailing, owners: dict[int, int]) -> Picks:
    """The picks that are still good. The others are freed for a later mailing."""
    planned = picks_of(list(owners))
    good = picks_still_good(mailing, planned, owners)
    for pk, kept in good.items():
        if kept != planned[pk]:
            garments = MailedGarment.objects.filter(delivery=pk, delivery__state=State.PENDING)
            garments.exclude(garment__in=[pick.garment_id for pick in kept]).delete()
    return good
