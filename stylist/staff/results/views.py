from datetime import date
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from recommender.models import TasteFit
from recommender.stored_history import date_of
from recommender.taste.past import FEWEST_SHOPPERS
from stylist.customers.models import OrderLine
from stylist.holdout.models import Holdout
from stylist.mail.models import Mailing
from stylist.shop.models import Shop
from stylist.staff.results.freshness import current_totals
from stylist.staff.results.holdout_pages import current_outcome
from stylist.staff.results.mailing_pages import WINDOWS, mailing_rows
from stylist.staff.results.plots import count_bars, rate_bars
from stylist.staff.results.reports import Figures, current_report
from stylist.stores.models import Store
from stylist.web.access import staff_required
from stylist.web.request import Request

MAILINGS_SHOWN = 5


@staff_required
@require_safe
def results(request: Request) -> HttpResponse:
    holdout = Holdout.objects.order_by("pk").last()
    context = WINDOWS | {
        "outcome": holdout and current_outcome(holdout),
        "store": Store.connected(),
        "mailings": mailing_rows(current_totals(Mailing.objects.started()))[:MAILINGS_SHOWN],
        "test": _last_weeks_test(),
        "fewest_shoppers": FEWEST_SHOPPERS,
    }
    if report := current_report():
        context |= {"made_at": report.made_at, **_presented(report.figures, request.shop)}
    return render(request, "staff/results/results.html", context)


def _last_weeks_test() -> dict[str, Any] | None:
    test = TasteFit.objects.values_list("backtest", flat=True).first()
    if not test:
        return None
    ours, theirs = test["stylist"], test["best_sellers"]
    return test | {
        "first_day": date_of(test["first_day"]),
        "last_day": date_of(test["last_day"]),
        "widest": max(ours, theirs, 1),
        # Two standard errors of the difference between two counts.
        "is_close": abs(ours - theirs) <= 2 * (ours + theirs) ** 0.5,
    }


def _presented(figures: Figures, shop: Shop) -> dict[str, Any]:
    mondays = [date.fromisoformat(monday) for monday in figures["mondays"]]
    purchases = OrderLine.objects.filter(pk__in=figures["latest_bought"])
    return {
        "weeks": len(mondays),
        "totals": {
            "signups": sum(figures["signups"]),
            "mails": sum(figures["mails"]),
            "rated": sum(figures["rated"]),
            "liked": sum(figures["liked"]),
            "bought": sum(figures["bought"]),
            "revenue": sum(figures["revenue"]),
        },
        "plots": {
            "signups": count_bars(mondays, figures["signups"]),
            "mails": count_bars(mondays, figures["mails"]),
            "like_rate": rate_bars(mondays, figures["liked"], figures["rated"]),
            "revenue": count_bars(mondays, figures["revenue"], shop.money),
        },
        "purchases": purchases.select_related("garment", "shopper__user").order_by("-at"),
        "wants": figures["wants"],
        "widest_share": max((want["share_of_likes"] for want in figures["wants"]), default=1),
    }
