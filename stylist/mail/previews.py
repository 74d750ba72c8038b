"""The real mail for one shopper, for staff to look at or send to themselves."""

from collections.abc import Sequence

from recommender.bulk_picks import Pick
from stylist.accounts.models import User
from stylist.customers.models import Customer
from stylist.mail.account_mail import queue_mail
from stylist.mail.delivery.ledger import picks_of
from stylist.mail.delivery.reservation import NOTHING_LEFT, picks_still_good
from stylist.mail.kinds import KINDS
from stylist.mail.links import NOBODY, token_for, unsubscribe_url
from stylist.mail.message import Message, Sender
from stylist.mail.message_writer import MessageWriter
from stylist.mail.models import HANDED_OVER, Delivery, Mailing, State
from stylist.mail.planning import NOTHING_TO_SUGGEST
from stylist.mail.tally import CANCELLED
from stylist.shop.models import Shop

PLAIN_TEST = "This is a test from {shop}. Since you are reading it, the shop can send mail."


class NoMail(Exception):
    """No mail went, or would go. The message tells staff why."""


def example_shopper(mailing: Mailing) -> User | None:
    if not KINDS[mailing.kind].suggests_garments:
        return None
    if mailing.pk:
        deliveries = mailing.deliveries.select_related("user").order_by("pk")
        with_mail = deliveries.exclude(state__in=[State.SKIPPED, State.FAILED])
        if delivery := with_mail.first() or deliveries.first():
            return delivery.user
    return KINDS[mailing.kind].audience(Shop.current()).order_by("pk").first()


def preview_mail(mailing: Mailing, user: User | None) -> Message:
    """What the shopper got or would get. `mailing` may be unsaved. Raises NoMail."""
    if user is None and KINDS[mailing.kind].suggests_garments:
        is_cancelled = mailing.status == Mailing.Status.CANCELLED
        raise NoMail(
            f"{CANCELLED}." if is_cancelled else "No shopper can get this mail at present."
        )
    return compose_preview(mailing, user, _picks_for(mailing, user) if user else [])


def compose_preview(mailing: Mailing, user: User | None, picks: Sequence[Pick]) -> Message:
    writer = MessageWriter(mailing, Shop.current())
    writer.load(pick.garment_id for pick in picks)
    name = Customer.objects.filter(user=user).values_list("first_name", flat=True).first()
    return writer.compose(
        to=user.email if user else "", user_id=NOBODY, first_name=name, picks=picks
    )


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


def _picks_for(mailing: Mailing, user: User) -> list[Pick]:
    delivery = mailing.deliveries.filter(user=user).first() if mailing.pk else None
    if delivery and delivery.state in HANDED_OVER:
        return picks_of([delivery.pk])[delivery.pk]
    _check_would_go(mailing, user, delivery)
    kind = KINDS[mailing.kind]
    if delivery:
        planned, owners = picks_of([delivery.pk]), {delivery.pk: user.pk}
        picks = picks_still_good(mailing, planned, owners)[delivery.pk]
    else:
        picks = kind.choose_picks(mailing, [user.pk]).get(user.pk, [])
    if kind.suggests_garments and not picks:
        raise NoMail(f"{NOTHING_LEFT if delivery else NOTHING_TO_SUGGEST}.")
    return picks


def _check_would_go(mailing: Mailing, user: User, delivery: Delivery | None) -> None:
    if delivery and delivery.state == State.FAILED:
        raise NoMail(f"The mail server did not take it: {delivery.note}")
    if delivery and delivery.state == State.SKIPPED:
        raise NoMail(f"{delivery.note}.")
    if mailing.status == Mailing.Status.CANCELLED:
        raise NoMail(f"{CANCELLED}.")
    cause = KINDS[mailing.kind].why_left_out([user.pk], Shop.current(), mailing).get(user.pk)
    if not delivery and (mailing.planned_up_to is None or mailing.planned_up_to >= user.pk):
        # The ledger does not keep why, and what is true now may not have been then.
        at_present = f" At present, this shopper {cause}." if cause else ""
        raise NoMail(f"{user.email} was not due this mail when it was planned.{at_present}")
    if cause:
        raise NoMail(f"{user.email} {cause}.")
