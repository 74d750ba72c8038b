"""Counting each mailing's totals, and storing them so that they outlive its deliveries."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from stylist.earnings.credit import credits_since
from stylist.earnings.models import Click, MailingTotals, Unsubscribe
from stylist.mail.models import Mailing, MailingQuerySet
from stylist.mail.tally import tally_of

# Late orders and refunds change a mailing's totals for this long. Then they stand as stored.
# It is weeks short of `Mailing.KEPT_FOR`, so no count misses an earlier mailing's clicks.
RECOUNTED_FOR = timedelta(days=120)

FIGURES = [field.name for field in MailingTotals._meta.concrete_fields if field.has_default()]


def store_totals() -> None:
    totals = count_totals(Mailing.objects.started())
    with transaction.atomic():
        # An edit is deleted with its customer, which may have happened meanwhile.
        remaining = set(Mailing.objects.values_list("pk", flat=True))
        MailingTotals.objects.bulk_create(
            [counted for pk, counted in totals.items() if pk in remaining],
            update_conflicts=True,
            unique_fields=["mailing"],
            update_fields=["counted_at", *FIGURES],
        )


def stored_totals(mailings: QuerySet[Mailing]) -> dict[int, MailingTotals]:
    stored = MailingTotals.objects.filter(mailing__in=mailings).exclude(counted_at=None)
    return stored.select_related("mailing").in_bulk()


def count_totals(mailings: QuerySet[Mailing]) -> dict[int, MailingTotals]:
    """Unsaved totals by id, for those of the mailings whose figures may still change."""
    now = timezone.now()
    changing = mailings.exclude(pk__in=settled_mailings())
    untracked = dict(MailingTotals.objects.filter(untracked__gt=0).values_list("pk", "untracked"))
    totals = {
        mailing.pk: MailingTotals(
            mailing=mailing,
            counted_at=now,
            sent=tally_of(mailing).sent,
            untracked=untracked.get(mailing.pk, 0),
        )
        for mailing in changing
    }
    if totals:
        _add_responses(totals, changing)
        _add_orders(totals)
    return totals


def settled_mailings() -> MailingQuerySet:
    """Those whose totals have been counted for the last time."""
    return Mailing.objects.filter(
        Q(totals__recounted_until=None) | Q(totals__counted_at__gte=F("totals__recounted_until")),
        totals__counted_at__gte=F("finished_at") + RECOUNTED_FOR,
    )


def add_up(totals: Iterable[MailingTotals]) -> MailingTotals:
    parts = list(totals)
    return MailingTotals(**{name: sum(getattr(part, name) for part in parts) for name in FIGURES})


def _add_responses(totals: dict[int, MailingTotals], mailings: QuerySet[Mailing]) -> None:
    clicks = Click.objects.filter(delivery__mailing__in=mailings).values_list("delivery__mailing")
    for pk, opened, by_people in clicks.annotate(
        opened=Count("delivery", distinct=True),
        by_people=Count("delivery", distinct=True, filter=Q(by_scanner=False)),
    ):
        if pk in totals:
            totals[pk].clicked, totals[pk].scanned = by_people, opened - by_people
    left = Unsubscribe.objects.filter(delivery__mailing__in=mailings)
    for pk, count in left.values_list("delivery__mailing").annotate(Count("pk")):
        if pk in totals:
            totals[pk].unsubscribed = count


def _add_orders(totals: dict[int, MailingTotals]) -> None:
    orders = defaultdict(set)
    for credit in credits_since(min(counted.mailing.created_at for counted in totals.values())):
        if not (counted := totals.get(credit.mailing_id)):
            continue
        if credit.was_mailed:
            orders[credit.mailing_id].add(credit.order)
            counted.revenue += credit.revenue or 0
            counted.unpriced_lines += credit.revenue is None
        else:
            counted.other_revenue += credit.revenue or 0
    for pk, theirs in orders.items():
        totals[pk].orders = len(theirs)
