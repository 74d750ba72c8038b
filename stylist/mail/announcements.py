"""Announcing a batch's new garments, and saying truthfully who is told."""

from django.template.defaultfilters import pluralize

from catalog.models import Batch, Feed
from core.jobs import wake
from stylist.mail.health import why_mail_waits
from stylist.mail.kinds.arrivals import Arrivals
from stylist.mail.mailings import cancel_mailing
from stylist.mail.models import COUNTED_AS_SENT, Delivery, Mailing, Outbox, State
from stylist.mail.runner import work_on_mailings
from stylist.mail.tally import tally_of
from stylist.shop.models import Shop

# Looking into each subscriber's taste would hold up the review page of a larger shop.
CHECKED_ONE_BY_ONE = 20_000
ONCE_A_DAY = "Nobody gets new arrivals twice in a day, but these can be in the weekly mail."


def announce_batch(*, batch: Batch) -> Mailing:
    """Call this in the transaction that publishes the batch."""
    mailing, _ = Mailing.objects.get_or_create(batch=batch, kind=Mailing.Kind.ARRIVALS)
    if _may_repeat_announcement(batch):
        cancel_mailing(mailing=mailing, problem=COUNTED_AS_SENT)
    wake(work_on_mailings)
    return mailing


def who_would_be_told(batch: Batch) -> str:
    """For a batch in review. The number is the most: those whom nothing suits drop out later."""
    if not batch.arrivals().exists():
        return "There is no new garment to tell shoppers about."
    if _may_repeat_announcement(batch):
        return "Notifying mails nobody: these may have been announced before the restore."
    shop = Shop.current()
    most = Arrivals().recipients(shop).count()
    if most := most if most > CHECKED_ONE_BY_ONE else Arrivals().audience(shop).count():
        return f"Notifying mails up to {_shoppers(most)}."
    if Delivery.objects.filter(**Arrivals().marks_on_sending(shop)).exists():
        return f"Notifying mails nobody today. {ONCE_A_DAY}"
    return "No shopper can be mailed about these yet."


def who_was_told(batch: Batch) -> str:
    """For a published batch, from the ledger."""
    mailing = Mailing.objects.filter(batch=batch).first()
    if mailing is None:
        return "No mail was sent about this upload."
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
    if mailing.deliveries.filter(state__in=[State.FAILED, State.UNKNOWN]).exists():
        return "The mail server accepted none of the messages."
    day = mailing.created_at.astimezone(Shop.current().zone).date()
    if Delivery.objects.filter(arrivals_day=day).exists():
        return ONCE_A_DAY
    return "They suit no subscriber that we know the taste of."


def _may_repeat_announcement(batch: Batch) -> bool:
    """After a restore, the feed's first reading brings back what was new since the backup."""
    outbox = Outbox.current()
    if batch.origin != Batch.Origin.FEED or outbox.held or not outbox.restored_at:
        return False
    return not Feed.objects.filter(succeeded_at__gt=outbox.restored_at).exists()


def _shoppers(count: int) -> str:
    return f"{count:,} shopper{pluralize(count)}"
