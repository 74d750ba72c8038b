"""The real mail for one shopper, for staff to look at or send to themselves."""

from recommender.feedback import has_taste
from stylist.accounts.models import User
from stylist.mail.account_mail import queue_mail
from stylist.mail.delivery.ledger import picks_of
from stylist.mail.kinds import KINDS
from stylist.mail.links import NOBODY
from stylist.mail.message import Message, Sender
from stylist.mail.message_writer import MessageWriter
from stylist.mail.models import Mailing
from stylist.shop.models import Shop

PLAIN_TEST = "This is a test from {shop}. Since you are reading it, the shop can send mail."


def example_shopper(mailing: Mailing) -> User | None:
    users = User.objects.order_by("pk")
    planned = users.filter(deliveries__mailing=mailing).first() if mailing.pk else None
    return planned or users.filter(has_taste()).first()


def preview_mail(mailing: Mailing, user: User | None) -> Message | None:
    """What the shopper got or would get, or None if no mail would go. `mailing` may be unsaved."""
    kind, picks = KINDS[mailing.kind], []
    if kind.suggests_garments:
        if user is None or not User.objects.filter(pk=user.pk).filter(has_taste()).exists():
            return None
        delivery = mailing.deliveries.filter(user=user).first() if mailing.pk else None
        if delivery:
            picks = picks_of([delivery.pk])[delivery.pk]
        else:
            picks = kind.choose_picks(mailing, [user.pk]).get(user.pk, [])
        if not picks:
            return None
    writer = MessageWriter(mailing.kind, Shop.current())
    writer.load(pick.garment_id for pick in picks)
    return writer.compose(to=user.email if user else "", user_id=NOBODY, picks=picks)


def send_test_mail(*, to: str, message: Message | None) -> None:
    """A shop with nothing to preview yet still needs to know that its mail server works."""
    if message is None:
        shop = Shop.current()
        message = Message(Sender.of(shop), to, "Mail works", PLAIN_TEST.format(shop=shop.name))
    subject = f"[Test] {message.subject}"
    queue_mail(to=to, subject=subject, text=message.text, html=message.html, is_test=True)
