"""Mailings that staff write before they go. Each action is safe to repeat."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from catalog.models import Batch
from core.jobs import wake
from stylist.mail.kinds import KINDS
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from stylist.shop.models import Shop

Kind, Status = Mailing.Kind, Mailing.Status

# Looking into each subscriber's taste would hold up the pages of a larger shop.
CHECKED_ONE_BY_ONE = 20_000


def draft_for(kind: str, batch: Batch | None = None) -> Mailing:
    """The mailing whose words the next one of this kind will have, or else an unsaved draft."""
    blank = Mailing(kind=kind, batch=batch, status=Status.DRAFT)
    if kind in (Kind.CAMPAIGN, Kind.ALERTS):
        return blank
    return Mailing.objects.filter(kind=kind, batch=batch, week="").first() or blank


def may_be_written(mailing: Mailing) -> bool:
    """An invitation is sent again to later customers, so its words can change in between."""
    return not mailing.has_started or (mailing.kind in Mailing.INVITING and not mailing.is_open)


@transaction.atomic
def save_draft(*, draft: Mailing, values: Mapping[str, Any]) -> Mailing | None:
    """None if it has started meanwhile. One that is scheduled stays so while it has a time."""
    stored = Mailing.objects.select_for_update().filter(pk=draft.pk).first()
    mailing = stored or draft_for(draft.kind, draft.batch)
    if not may_be_written(mailing):
        return None
    for field, value in values.items():
        setattr(mailing, field, value)
    if mailing.status == Status.SCHEDULED and not mailing.send_at:
        mailing.status = Status.DRAFT
    mailing.save()
    return mailing


def why_not_ready(mailing: Mailing) -> str:
    """Why staff cannot send this draft themselves, if they cannot."""
    if mailing.kind == Kind.WEEKLY:
        return "These words go with the next weekly mail, and with that one only."
    if mailing.batch is None or mailing.batch.state == Batch.State.PUBLISHED:
        return ""
    if mailing.batch.state == Batch.State.DISCARDED:
        return "Its upload was discarded, so it cannot be sent."
    return "Nothing goes until you choose “Publish and notify” on its upload."


def send_draft(*, mailing: Mailing) -> None:
    """At its send time, or now if it has none or that has passed."""
    if why_not_ready(mailing):
        return
    row = Mailing.objects.filter(pk=mailing.pk, status=Status.DRAFT)
    if not row.filter(send_at__gt=timezone.now()).update(status=Status.SCHEDULED):
        row.start()
        wake(work_on_mailings)


def start_scheduled() -> None:
    due = Mailing.objects.filter(status=Status.SCHEDULED, send_at__lte=timezone.now())
    if due.exists():
        due.start()


def unschedule(*, mailing: Mailing) -> None:
    Mailing.objects.filter(pk=mailing.pk, status=Status.SCHEDULED).update(status=Status.DRAFT)


@transaction.atomic
def delete_draft(*, mailing: Mailing) -> None:
    if draft := Mailing.objects.unstarted().select_for_update().filter(pk=mailing.pk).first():
        draft.delete()


def most_recipients(mailing: Mailing) -> int:
    """If it went now. Those whom nothing suits drop out later."""
    kind, shop = KINDS[mailing.kind], Shop.current()
    most = kind.recipients(shop).filter(*kind.conditions_of(mailing).values()).count()
    return most if most > CHECKED_ONE_BY_ONE else kind.audience(shop, mailing).count()
