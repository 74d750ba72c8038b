"""What each mailing brought."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from stylist.earnings.credit import AFTER_A_CLICK
from stylist.earnings.models import MailingTotals
from stylist.earnings.totals import add_up
from stylist.mail.models import Mailing
from stylist.mail.suggested_purchases import FOLLOWING
from stylist.staff.results.freshness import current_totals
from stylist.web.access import staff_required
from stylist.web.request import Request

PAGE_ROWS = 25
WINDOWS: dict[str, Any] = {"following_days": FOLLOWING.days, "click_days": AFTER_A_CLICK.days}


class Row(NamedTuple):
    totals: MailingTotals
    label: str
    mailing: Mailing | None = None


@staff_required
@require_safe
def mailings(request: Request) -> HttpResponse:
    totals = current_totals(Mailing.objects.started())
    context = WINDOWS | {
        "kinds": _kind_rows(totals),
        "page": Paginator(mailing_rows(totals), PAGE_ROWS).get_page(request.GET.get("page")),
        "in_all": add_up(totals),
    }
    return render(request, "staff/results/mailings.html", context)


def mailing_rows(totals: Iterable[MailingTotals]) -> list[Row]:
    """An edit goes to one customer, so edits are shown only together, as a kind."""
    return [
        Row(counted, str(counted.mailing), counted.mailing)
        for counted in totals
        if counted.sent and counted.mailing.kind != Mailing.Kind.EDIT
    ]


def _kind_rows(totals: Iterable[MailingTotals]) -> list[Row]:
    by_kind = defaultdict(list)
    for counted in totals:
        by_kind[counted.mailing.kind].append(counted)
    return [Row(add_up(by_kind[kind]), kind.label) for kind in Mailing.Kind if kind in by_kind]
