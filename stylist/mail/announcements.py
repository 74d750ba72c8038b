"""Announcing a batch's new garments, and saying truthfully who is told."""

from datetime import datetime

from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.formats import date_format

from catalog.models import Batch, Feed
from catalog.snapshot import current_snapshot
from core.jobs import wake
from recommender.collection_rules import current_rules
from recommender.models import CollectionRule
from stylist.mail.drafts import draft_for, most_recipients, send_draft
from stylist.mail.health import why_mail_waits
from stylist.mail.kinds.arrivals import Arrivals
from stylist.mail.mailings import cancel_mailing
from stylist.mail.models import COUNTED_AS_SENT, Delivery, Mailing, Outbox, State
from stylist.mail.runner import work_on_mailings
from stylist.mail.tally import tally_of
from stylist.shop.models import Shop

ALERTS = "Reductions and restocks go in the daily alerts, even if you publish quietly."
HELD_BACK = "You are holding back the collection that these are in."
ONCE_A_DAY = "Nobody gets new arrivals twice in a day, but these can be in the weekly mail."


def announce_batch(*, batch: Batch) -> Mailing:
    """Call this in the transaction that publishes the batch."""
    mailing, _ = Mailing.objects.get_or_create(batch=batch, kind=Mailing.Kind.ARRIVALS)
    if _may_repeat_announcement(batch):
        Mailing.objects.filter(pk=mailing.pk).start()
        cancel_mailing(mailing=mailing, problem=COUNTED_AS_SENT)
    elif not mailing.has_started:  # Staff have written it.
        send_draft(mailing=mailing)
        mailing.refresh_from_db()
    wake(work_on_mailings)
    return mailing


def who_would_be_told(batch: Batch) -> str:
    """For a batch in review. The number is the most: those whom nothing suits drop out later."""
    if not batch.arrivals().exists():
        has_alerts = batch.updated_count > 0 and Shop.current().sends_alerts
        return f"There is no new garment to tell shoppers about. {ALERTS * has_alerts}".strip()
    if _may_repeat_announcement(batch):
        return "Notifying mails nobody: these may have been announced before the restore."
    shop = Shop.current()
    draft = draft_for(Mailing.Kind.ARRIVALS, batch)
    if draft.send_at and draft.send_at > timezone.now():
        return f"Notifying mails shoppers {_on(draft.send_at)}."
    if _is_held_back(batch):
        return f"Notifying mails nobody now. {HELD_BACK}"
    if most := most_recipients(draft):
        return f"Notifying mails up to {_shoppers(most)}."
    if Delivery.objects.filter(**Arrivals().fields_on_sending(shop)).exists():
        return f"Notifying mails nobody today. {ONCE_A_DAY}"
    return "No shopper can be mailed about these yet."


def who_was_told(batch: Batch) -> str:
    """For a published batch, from the ledger."""
    mailing = Mailing.objects.filter(batch=batch).first()
    if mailing is None or mailing.status == Mailing.Status.DRAFT:
        return "No mail was sent about this upload."
    if mailing.status == Mailing.Status.SCHEDULED and mailing.send_at:
        return f"Shoppers will be told about these garments {_on(mailing.send_at)}."
    tally = tally_of(mailing)
    told = f"{_shoppers(tally.sent)} {pluralize(tally.sent, 'was,were')} told"
    told = told if tally.sent else "Nobody was told"
    if mailing.status == Mailing.Status.FINISHED:
        return f"{told} about these garments. {'' if tally.sent else _why_nobody(mailing)}".strip()
    if mailing.status == Mailing.Status.CANCELLED:
        return f"{told} before the mailing was cancelled. {mailing.problem}".strip()
    if mailing.status == Mailing.Status.PAUSED:
        return f"{told} before the mailing was paused."
    if mailing.planned_up_to is not None:
        return "Stylist is working out whom these garments suit."
    return (
        f"Mail so far: {tally.sent:,} sent and {tally.owed:,} waiting. {why_mail_waits()}".strip()
    )


def _why_nobody(mailing: Mailing) -> str:
    if mailing.is_past_keeping:
        return ""
    if mailing.deliveries.filter(state__in=[State.FAILED, State.UNKNOWN]).exists():
        return "The mail server accepted none of the messages."
    day = mailing.created_at.astimezone(Shop.current().zone).date()
    if Delivery.objects.filter(arrivals_day=day).exists():
        return ONCE_A_DAY
    if mailing.batch and _is_held_back(mailing.batch):
        return HELD_BACK
    return "They suit no subscriber that we know the taste of."


def _is_held_back(batch: Batch) -> bool:
    if not CollectionRule.objects.exists():  # Loading the catalogue would slow the review page.
        return False
    snapshot = current_snapshot()
    rows = snapshot.rows_of(list(batch.arrivals().values_list("pk", flat=True)))
    return bool(len(rows)) and bool(current_rules(snapshot).held_back[rows].all())


def _may_repeat_announcement(batch: Batch) -> bool:
    """After a restore, the feed's first reading brings back what was new since the backup."""
    outbox = Outbox.current()
    if batch.origin != Batch.Origin.FEED or outbox.held or not outbox.restored_at:
        return False
    return not Feed.objects.filter(succeeded_at__gt=outbox.restored_at).exists()


def _on(moment: datetime) -> str:
    return date_format(moment.astimezone(Shop.current().zone), r"\o\n l j F \a\t H:i")


def _shoppers(count: int) -> str:
    return f"{count:,} shopper{pluralize(count)}"
