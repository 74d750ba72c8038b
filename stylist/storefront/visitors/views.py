import functools
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from catalog.models import Garment
from recommender.visitors import Visitor, keep_answers
from stylist.storefront.account.forms import WhoYouAreForm
from stylist.storefront.for_you import list_picks
from stylist.storefront.sheet_pages import page_answers, show_page, turn_page
from stylist.storefront.visitors.cookie import forget_visitor, read_visitor, remember_visitor
from stylist.storefront.visitors.forms import SizesForm
from stylist.web.access import public, shopper_required
from stylist.web.request import Request

View = Callable[..., HttpResponse]


def newcomers_only(view: View) -> View:
    """Whoever is signed in has pages of their own, and nobody may start who could not sign up."""

    @functools.wraps(view)
    def for_newcomer(request: Request, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return redirect("home")
        if not settings.MAIL_IS_CONFIGURED:
            return render(request, "account/signup_closed.html")
        return view(request, **kwargs)

    return public(never_cache(for_newcomer))


def visitor_required(view: View) -> View:
    @functools.wraps(view)
    def with_visitor(request: Request, **kwargs: Any) -> HttpResponse:
        visitor = read_visitor(request)
        return view(request, visitor, **kwargs) if visitor else redirect("start")

    return newcomers_only(with_visitor)


@newcomers_only
def start(request: Request) -> HttpResponse:
    earlier = read_visitor(request)
    initial = {"gender": earlier.gender, "age": earlier.age} if earlier else {}
    form = WhoYouAreForm(request.POST or None, initial=initial)
    if not form.is_valid():
        return render(request, "storefront/visitors/start.html", {"form": form})
    # Other answers may well be another person's, who should not inherit the ticks.
    visitor = earlier if earlier and not form.has_changed() else Visitor(**form.cleaned_data)
    return remember_visitor(redirect("visitor_sizes"), visitor)


@visitor_required
def sizes(request: Request, visitor: Visitor) -> HttpResponse:
    form = SizesForm(request.POST if request.method == "POST" else None, visitor=visitor)
    onward = redirect("visitor_picks") if visitor.liked else redirect("visitor_sheet_page", 1)
    if form.is_valid():
        visitor.sizes = form.cleaned_data
        return remember_visitor(onward, visitor)
    if not form.fields:
        return onward
    return render(request, "storefront/visitors/sizes.html", {"form": form})


@visitor_required
def sheet_page(request: Request, visitor: Visitor, number: int) -> HttpResponse:
    if request.method != "POST":
        sheet, template = visitor.current_sheet(), "storefront/visitors/sheet.html"
        return show_page(request, template, taste=visitor.taste(), sheet=sheet, number=number)
    visitor.answer_sheet(**page_answers(request))
    onward = turn_page(request, number, may_finish=bool(visitor.liked))
    response = redirect("visitor_sheet_page", onward) if onward else redirect("visitor_picks")
    return remember_visitor(response, visitor)


@visitor_required
def picks(request: Request, visitor: Visitor) -> HttpResponse:
    taste = visitor.taste()
    if not taste.has_likes:
        return redirect("visitor_sheet_page", 1)
    return render(request, "storefront/visitors/picks.html", list_picks(request, taste))


@shopper_required
def keep(request: Request) -> HttpResponse:
    """For someone who ticked and then signed in. The browser may be shared, so they are asked."""
    visitor = read_visitor(request)
    if visitor is None:
        return redirect("home")
    if request.method != "POST":
        garments = Garment.objects.visible().filter(pk__in=visitor.liked).order_by("pk")
        return render(request, "storefront/visitors/keep.html", {"garments": garments})
    if "keep" in request.POST:
        keep_answers(visitor=visitor, shopper=request.shopper)
    return forget_visitor(redirect("home"))
