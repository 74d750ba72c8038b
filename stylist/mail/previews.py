"""The real mail for one shopper, for staff to look at or send to themselves."""

from stylist.accounts.models import User
from stylist.mail.account_mail import queue_mail
from stylist.mail.audience import with_known_taste
from stylist.mail.composing import Composer
from stylist.mail.ledger import picks_of
from stylist.mail.links import NOBODY
from stylist.mail.message import Message
from stylist.mail.models import Mailing
from stylist.mail.planning import choose_picks
from stylist.shop.models import Shop

PLAIN_TEST = "This is a test from {shop}. Since you are reading it, the shop can send mail."


def example_shopper(mailing: Mailing) -> User | None:
    users = User.objects.order_by("pk")
    planned = users.filter(deliveries__mailing=mailing).first() if mailing.pk else None
    return planned or with_known_taste(users).first()


def preview_mail(mailing: Mailing, user: User | None) -> Message | None:
    """What the shopper got or would get, or None if no mail would go. `mailing` may be unsaved."""
    picks = []
    if mailing.suggests_garments:
        if user is None or not with_known_taste(User.objects.filter(pk=user.pk)).exists():
            return None
        delivery = mailing.deliveries.filter(user=user).first() if mailing.pk else None
        if delivery:
            picks = picks_of([delivery.pk])[delivery.pk]
        else:
            picks = choose_picks(mailing, [user.pk]).get(user.pk, [])
        if not picks:
            return None
    composer = Composer(mailing.kind, Shop.current())
    composer.load(pick.garment_id for pick in picks)
    return composer.compose(to=user.email if user else "", user_id=NOBODY, picks=picks)


def send_test_mail(*, to: str, message: Message | None) -> None:
    """A shop with nothing to preview yet still needs to know that its mail server works."""
    if message:
        words = {"subject": message.subject, "text": message.text, "html": message.html}
    else:
        words = {"subject": "Mail works", "text": PLAIN_TEST.format(shop=Shop.current().name)}
    queue_mail(to=to, is_test=True, **words | {"subject": f"[Test] {words['subject']}"})
