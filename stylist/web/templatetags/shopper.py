"""Tags that depend on the shopper's limits."""

from collections.abc import Callable

from django import template
from django.forms import model_to_dict
from django.template import RequestContext
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from catalog.models import Garment
from core.arrays import positions_in
from recommender.eligibility import Limit
from recommender.models import Shopper
from recommender.suggestions import taste_of

register = template.Library()

BROKEN = {
    Limit.DEPARTMENTS: "Another department",
    Limit.SIZES: "Not in your size",
    Limit.BUDGET: "Over your budget",
    Limit.RULES: "You ruled this out",
}


@register.simple_tag(takes_context=True)
def garment_page(context: RequestContext, garment: Garment) -> str:
    """Ours needs an account, so a visitor goes straight to the shop's."""
    in_shop = context["request"].user.is_anonymous and context["shop"].link_to(garment, "web")
    return in_shop or reverse("garment", args=[garment.pk])


@register.simple_tag(takes_context=True)
def limit_badges(context: RequestContext, garment: Garment) -> SafeString:
    """Why we would not suggest this garment, on a page that shows it all the same."""
    request = context["request"]
    if not hasattr(request, "shopper"):
        return SafeString("")
    if not hasattr(request, "broken_limits"):
        request.broken_limits = _limit_checker(request.shopper)
    badges = ((words,) for words in request.broken_limits(garment))
    return format_html_join(" ", '<span class="badge warning">{}</span>', badges)


@register.simple_tag(takes_context=True)
def kept_for_back(context: RequestContext, version: object = "") -> SafeString:
    """An attribute for the one part of a page that Back finds as it was left. See back.js.

    What was kept is void once the sign-in, the shopper's limits or `version` has changed.
    """
    request = context["request"]
    state = f"{request.session.session_key} {model_to_dict(request.shopper)} {version}"
    return format_html('data-kept="{}"', salted_hmac("kept for back", state).hexdigest()[:16])


def _limit_checker(shopper: Shopper) -> Callable[[Garment], list[str]]:
    taste = taste_of(shopper)
    limits = list(taste.engine.limits.each(taste.needs))
    # A request may outlive its response, and must not keep the whole catalogue with it.
    ids, on_sale = taste.snapshot.ids, taste.snapshot.on_sale

    def broken_by(garment: Garment) -> list[str]:
        [row] = positions_in(ids, [garment.pk])
        if row < 0 or not on_sale[row]:
            return ["Sold out"]
        return list(dict.fromkeys(BROKEN[limit] for limit, hidden in limits if hidden[row]))

    return broken_by
