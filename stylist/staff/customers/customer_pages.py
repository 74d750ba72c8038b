"""Finding a customer, and all that the shop knows of one. Assistants may open these."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import F, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from catalog.attributes import split_values
from recommender.models import Departments, Feedback, Shopper, Verdict
from recommender.suggestions import taste_of
from stylist.accounts.models import User
from stylist.customers.lookup import customers, find_customers
from stylist.customers.models import OrderLine
from stylist.earnings.models import Click
from stylist.mail.edits import why_no_edit
from stylist.mail.models import MailedGarment
from stylist.storefront.style import HEADINGS
from stylist.web.access import assistant_required
from stylist.web.request import Request

MOST_FOUND = 25
VERDICTS_SHOWN = 12
ORDER_LINES_A_PAGE = 20
MAILS_A_PAGE = 10


class SearchForm(forms.Form):
    q = forms.CharField(max_length=254, required=False)


@assistant_required
@require_safe
def find(request: Request) -> HttpResponse:
    form = SearchForm(request.GET)
    text = form.cleaned_data["q"] if form.is_valid() else None
    found = [] if text is None else find_customers(text=text, count=MOST_FOUND + 1)
    context = {"text": text, "found": found[:MOST_FOUND], "has_more": len(found) > MOST_FOUND}
    return render(request, "staff/customers/find.html", context)


@assistant_required
@require_safe
def customer_page(request: Request, pk: int) -> HttpResponse:
    customer = get_object_or_404(customers(), pk=pk)
    lines = OrderLine.objects.filter(shopper=pk)
    newest_lines = lines.select_related("garment").order_by(F("at").desc(nulls_last=True), "-pk")
    context = {
        "customer": customer,
        "tags": split_values(customer.customer.tags) if hasattr(customer, "customer") else [],
        "why_no_edit": why_no_edit(customer),
        "spent": lines.kept().revenue(),
        "pieces_kept": lines.pieces_kept(),
        "lines": Paginator(newest_lines, ORDER_LINES_A_PAGE).get_page(request.GET.get("orders")),
        "mails": _mails(customer).get_page(request.GET.get("mails")),
        "consent_events": customer.consent_events.order_by("-pk"),
    }
    if hasattr(customer, "shopper"):
        context |= _taste_and_sizes(customer.shopper)
    return render(request, "staff/customers/customer.html", context)


def _mails(customer: User) -> "Paginator[Any]":
    garments = MailedGarment.objects.select_related("garment").order_by("rank")
    deliveries = customer.deliveries.select_related("mailing__sent_by", "unsubscribe")
    with_details = deliveries.prefetch_related(
        Prefetch("garments", garments), Prefetch("clicks", Click.objects.filter(by_scanner=False))
    )
    return Paginator(with_details.order_by("-pk"), MAILS_A_PAGE)


def _taste_and_sizes(shopper: Shopper) -> dict[str, Any]:
    taste = taste_of(shopper)
    leanings = taste.leanings() if taste.has_likes else {}
    verdicts = Feedback.objects.filter(shopper=shopper).select_related("garment").order_by("-at")
    return {
        "leanings": [
            (heading, [p for p in points if p.log_odds > 0], [p for p in points if p.log_odds < 0])
            for attribute, heading in HEADINGS.items()
            if (points := leanings.get(attribute))
        ],
        "departments": Departments(taste.needs.departments).label,
        "sizes": [
            (item, sizes, item in shopper.sizes) for item, sizes in taste.needs.sizes.items()
        ],
        "liked": verdicts.filter(verdict=Verdict.LIKED, bought_at=None)[:VERDICTS_SHOWN],
        "disliked": verdicts.filter(verdict=Verdict.DISLIKED)[:VERDICTS_SHOWN],
    }
