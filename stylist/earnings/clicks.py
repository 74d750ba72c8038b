"""Counting what is done with a mail's links, and telling people from the scanners of mailboxes."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from stylist.accounts.models import User
from stylist.customers.consent import Choice, current_choice, withdraw_consent
from stylist.customers.models import ConsentOrigin
from stylist.earnings.models import Click, Unsubscribe
from stylist.mail.models import HANDED_OVER, Delivery, State

# Many scanners pose as browsers. They open a mail as it arrives, or link after link.
TOO_SOON = timedelta(seconds=10)
BURST, LINKS_IN_A_BURST = timedelta(seconds=5), 3
MOST_CLICKS_KEPT = 50  # for one delivery

_NAMES_A_ROBOT = re.compile(
    r"bot[/-]|crawl|spider|preview|scan|https?:|ms-?office|barracuda|mimecast|proofpoint", re.I
)


def is_from_a_browser(request: HttpRequest) -> bool:
    """False for a request that says itself that no person is behind it."""
    agent = request.headers.get("User-Agent", "")
    purpose = request.headers.get("Sec-Purpose") or request.headers.get("Purpose")
    is_browser = agent.startswith("Mozilla/") and not _NAMES_A_ROBOT.search(agent)
    return is_browser and request.method == "GET" and not purpose


def record_click(*, user_id: int, mailing_id: int | None, garment_id: int | None) -> None:
    delivery = _mail_to(user_id, mailing_id).first()
    if delivery is None or delivery.clicks.count() >= MOST_CLICKS_KEPT:
        return
    mailed = set(delivery.garments.values_list("garment", flat=True))
    if garment_id is not None and garment_id not in mailed:
        return
    # Stored before looking, so that of several at once, the last sees them all.
    click = Click.objects.create(
        delivery=delivery, garment_id=garment_id, by_scanner=_has_just_left(delivery)
    )
    recent = delivery.clicks.filter(at__gte=click.at - BURST)
    opened, links = recent.values("garment").distinct().count(), len(mailed) + 1
    if opened > 1 and opened >= min(links, LINKS_IN_A_BURST):
        recent.update(by_scanner=True)


@transaction.atomic
def unsubscribe_by_link(*, user: User, mailing_id: int | None) -> None:
    """Withdraw consent. It counts against the mailing only if there was consent to withdraw."""
    if current_choice(user) != Choice.NONE and (delivery := _mail_to(user.pk, mailing_id).first()):
        Unsubscribe.objects.get_or_create(delivery=delivery)
    withdraw_consent(user=user, origin=ConsentOrigin.MAIL)


def _mail_to(user_id: int, mailing_id: int | None) -> QuerySet[Delivery]:
    return Delivery.objects.filter(user=user_id, mailing=mailing_id, state__in=HANDED_OVER)


def _has_just_left(delivery: Delivery) -> bool:
    if delivery.sent_at is None:
        return delivery.state == State.SENDING
    return timezone.now() - delivery.sent_at < TOO_SOON
