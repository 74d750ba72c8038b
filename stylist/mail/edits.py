"""Sending one customer the garments that a shop assistant chose for them."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from catalog.models import Garment
from core.jobs import wake
from recommender.bulk_picks import Pick
from stylist.accounts.models import User
from stylist.mail.delivery.ledger import picks_of
from stylist.mail.kinds.edit import Edit
from stylist.mail.messages.message import Message
from stylist.mail.models import Delivery, Mailing, State
from stylist.mail.planning import write_deliveries
from stylist.mail.previews import NoMail, compose_preview
from stylist.mail.runner import work_on_mailings
from stylist.shop.models import Shop

MOST_PIECES = 12
# The same edit again within this time is taken for a double click, and is not sent.
REPEAT_WITHIN = timedelta(days=1)


@transaction.atomic
def send_edit(
    *,
    customer: User,
    garment_ids: Sequence[int],
    note: str,
    sent_by: User,
    subject: str = "",
    reasons: Mapping[int, str] | None = None,
) -> Mailing:
    """Mail the garments in this order, each with any reason under its id. Raises NoMail."""
    mailing, picks = _edit_for(customer, subject, note), _picks(garment_ids, reasons or {})
    User.objects.select_for_update().get(pk=customer.pk)
    if earlier := _same_as(mailing, picks):
        return earlier
    if cause := why_no_edit(customer):
        raise NoMail(cause)
    mailing.sent_by = sent_by
    mailing.save()
    write_deliveries(mailing, [customer.pk], {customer.pk: picks})
    wake(work_on_mailings)
    return mailing


def preview_edit(
    *,
    customer: User,
    garment_ids: Sequence[int],
    note: str,
    subject: str = "",
    reasons: Mapping[int, str] | None = None,
) -> Message:
    """What `send_edit` would send, whether or not it may. Raises NoMail."""
    picks = _picks(garment_ids, reasons or {})
    return compose_preview(_edit_for(customer, subject, note), customer, picks)


def why_no_edit(customer: User) -> str:
    """A sentence for staff, or a blank if the customer may be mailed now."""
    causes = Edit().why_left_out([customer.pk], Shop.current(), Mailing(kind=Mailing.Kind.EDIT))
    return f"{customer.email} {causes[customer.pk]}." if causes else ""


def _edit_for(customer: User, subject: str, note: str) -> Mailing:
    mailing = Mailing(
        kind=Mailing.Kind.EDIT,
        customer=customer,
        subject=subject.strip(),
        introduction=note.strip(),
        planned_up_to=None,
    )
    try:
        mailing.clean_fields(exclude=["lease", "leased_until", "planned_up_to"])
    except ValidationError as error:
        raise NoMail(" ".join(error.messages)) from error
    return mailing


def _picks(garment_ids: Sequence[int], reasons: Mapping[int, str]) -> list[Pick]:
    ids = list(dict.fromkeys(garment_ids))
    if not 1 <= len(ids) <= MOST_PIECES:
        raise NoMail(f"Choose from 1 to {MOST_PIECES} pieces.")
    if Garment.objects.on_sale().filter(pk__in=ids).count() < len(ids):
        raise NoMail("One of these pieces is no longer in stock. Swap it for another.")
    return [Pick(pk, reasons.get(pk, "")) for pk in ids]


def _same_as(mailing: Mailing, picks: Sequence[Pick]) -> Mailing | None:
    alike = Delivery.objects.exclude(state__in=[State.SKIPPED, State.FAILED]).filter(
        mailing__customer=mailing.customer,
        mailing__subject=mailing.subject,
        mailing__introduction=mailing.introduction,
        mailing__created_at__gt=timezone.now() - REPEAT_WITHIN,
    )
    chosen = {pick.garment_id for pick in picks}
    for delivery_id, theirs in picks_of(list(alike.values_list("pk", flat=True))).items():
        if {pick.garment_id for pick in theirs} == chosen:
            return Mailing.objects.get(deliveries=delivery_id)
    return None
