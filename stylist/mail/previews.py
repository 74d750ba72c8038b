"""The real mail for one shopper, for staff to look at or send to themselves."""

from collections.abc import Sequence

from django.utils import timezone

from catalog.batches.review import Proposal, propose
from catalog.marks import new_until
from catalog.models import Garment
from recommender.bulk_picks import Pick
from stylist.accounts.models import User
from stylist.customers.models import Customer
from stylist.mail.account_mail import queue_mail
from stylist.mail.delivery.ledger import picks_of
from stylist.mail.delivery.reservation import NOTHING_LEFT, picks_still_good
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.base import AnyPick
from stylist.mail.messages.links import NOBODY, token_for, unsubscribe_url
from stylist.mail.messages.message import Message, Sender
from stylist.mail.messages.writer import MessageWriter
from stylist.mail.models import HANDED_OVER, Delivery, Mailing, State
from stylist.mail.planning import NOTHING_TO_SUGGEST
from stylist.mail.rehearsals import preview_picks
from stylist.mail.tally import CANCELLED
from stylist.shop.models import Shop

SHOPPERS_TRIED = 200
_TRIED_FIRST = 10
PRUNED = f"Who got what is kept for {Mailing.KEPT_FOR.days} days, and this mailing is older."
PLAIN_TEST = "This is a test from {shop}. Since you are reading it, the shop can send mail."


class NoMail(Exception):
    """No mail went, or would go. The message tells staff why."""


def example_shopper(mailing: Mailing) -> User | None:
    """One who gets the mail, if there is one among the first few."""
    kind = KINDS[mailing.kind]
    if not kind.suggests_garments:
        return None
    if mailing.pk:
        deliveries = mailing.deliveries.select_related("user").order_by("pk")
        with_mail = deliveries.exclude(state__in=[State.SKIPPED, State.FAILED])
        if delivery := with_mail.first() or deliveries.first():
            return delivery.user
    audience = kind.audience(Shop.current(), mailing).order_by("pk")
    # Ordering a large audience is slow, and one of the first few users nearly always serves.
    first_few = list(User.objects.order_by("pk").values_list("pk", flat=True)[:_TRIED_FIRST])
    for tried in (audience.filter(pk__in=first_few), audience[:SHOPPERS_TRIED]):
        ids = list(tried.values_list("pk", flat=True))
        if ids and (with_picks := preview_picks(mailing, ids)):
            return User.objects.filter(pk__in=with_picks).first()
    return None


def preview_mail(mailing: Mailing, user: User | None) -> Message:
    """What the shopper got or would get. `mailing` may be unsaved. Raises NoMail.

    Staff must see their words before anyone can get them, so a draft needs no shopper.
    """
    kind = KINDS[mailing.kind]
    if user or not kind.suggests_garments:
        return compose_preview(mailing, user, _picks_for(mailing, user) if user else [])
    _check_not_cancelled_or_pruned(mailing)
    if mailing.has_started:
        raise NoMail("No shopper can get this mail at present.")
    if not (sample := kind.sample_garments(mailing)):
        raise NoMail("None of its garments is in stock at present.")
    return compose_preview(mailing, None, [Pick(pk) for pk in sample])


def compose_preview(mailing: Mailing, user: User | None, picks: Sequence[AnyPick]) -> Message:
    writer, ids = MessageWriter(mailing, Shop.current()), [pick.garment_id for pick in picks]
    if mailing.batch:  # While it is in review, staff's corrections are not yet in its garments.
        entries = mailing.batch.entries.filter(garment__in=ids).select_related("garment")
        writer.add(map(_once_published, propose(entries)))
    writer.load(ids)
    name = Customer.objects.filter(user=user).values_list("first_name", flat=True).first()
    to = user.email if user else ""
    return writer.compose(to=to, user_id=NOBODY, first_name=name, picks=picks)


def send_test_mail(*, to: str, message: Message | None) -> None:
    """A shop with nothing to preview yet still needs to know that its mail server works."""
    if message is None:
        shop = Shop.current()
        message = Message(Sender.of(shop), to, "Mail works", PLAIN_TEST.format(shop=shop.name))
    queue_mail(
        to=to,
        subject=f"[Test] {message.subject}",
        text=message.text,
        html=message.html,
        unsubscribe_url=unsubscribe_url(token_for(NOBODY)),
        is_test=True,
    )


def _picks_for(mailing: Mailing, user: User) -> Sequence[AnyPick]:
    delivery = mailing.deliveries.filter(user=user).first() if mailing.pk else None
    if delivery and delivery.state in HANDED_OVER:
        return picks_of([delivery.pk])[delivery.pk]
    _check_would_go(mailing, user, delivery)
    kind = KINDS[mailing.kind]
    picks: Sequence[AnyPick]
    if delivery:
        planned, owners = picks_of([delivery.pk]), {delivery.pk: user.pk}
        picks = picks_still_good(mailing, planned, owners)[delivery.pk]
    else:
        picks = preview_picks(mailing, [user.pk]).get(user.pk, [])
    if kind.suggests_garments and not picks:
        raise NoMail(f"{NOTHING_LEFT if delivery else NOTHING_TO_SUGGEST}.")
    return picks


def _check_would_go(mailing: Mailing, user: User, delivery: Delivery | None) -> None:
    if delivery and delivery.state == State.FAILED:
        raise NoMail(f"The mail server did not take it: {delivery.note}")
    if delivery and delivery.state == State.SKIPPED:
        raise NoMail(f"{delivery.note}.")
    _check_not_cancelled_or_pruned(mailing)
    cause = KINDS[mailing.kind].why_left_out([user.pk], Shop.current(), mailing).get(user.pk)
    if not delivery and (mailing.planned_up_to is None or mailing.planned_up_to >= user.pk):
        # The ledger does not keep why, and what is true now may not have been then.
        at_present = f" At present, this shopper {cause}." if cause else ""
        raise NoMail(f"{user.email} was not due this mail when it was planned.{at_present}")
    if cause:
        raise NoMail(f"{user.email} {cause}.")


def _check_not_cancelled_or_pruned(mailing: Mailing) -> None:
    if mailing.status == Mailing.Status.CANCELLED:
        raise NoMail(f"{CANCELLED}.")
    if mailing.is_past_keeping:
        raise NoMail(PRUNED)


def _once_published(proposal: Proposal) -> Garment:
    """It stays a draft, since that keeps its links from leading to a page that is not there yet."""
    garment = proposal.garment
    garment.status = Garment.Status.DRAFT
    garment.new_until = new_until(count=proposal.entry.batch.created_count, at=timezone.now())
    return garment
