from collections.abc import Iterable, Sequence
from decimal import Decimal

from django import template
from django.template import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from catalog.models import Garment
from catalog.photos.storage import photo_url
from stylist.shop.basket import Basket
from stylist.shop.links import Sizes, sizes_for_links

register = template.Library()


@register.simple_tag(takes_context=True)
def money(context: RequestContext, price: Decimal | float | None) -> str:
    return context["shop"].money(price)


@register.simple_tag(takes_context=True)
def price(context: RequestContext, garment: Garment) -> SafeString:
    """A garment's price, with its former price and its marks."""
    now, was = context["shop"].price_of(garment), context["shop"].money(garment.was_price)
    former = was and format_html(' <s><span class="visually-hidden">was </span>{}</s>', was)
    marks = format_html_join("", ' <span class="mark">{}</span>', zip(garment.marks))
    return format_html("{}{}{}", now, former, marks)


@register.simple_tag(takes_context=True)
def shop_link(context: RequestContext, garment: Garment) -> str:
    return context["shop"].link_to(garment, "web", sizes=_sizes_for(context, [garment]))


@register.simple_tag(takes_context=True)
def basket_of(context: RequestContext, garments: Sequence[Garment]) -> Basket:
    return Basket.of(garments, context["shop"], _sizes_for(context, garments))


def _sizes_for(context: RequestContext, garments: Sequence[Garment]) -> Sizes:
    """The shopper's, worked out once for a page and only if a link can use them."""
    request = context["request"]
    if hasattr(request, "shopper") and not getattr(request, "sizes", None):
        request.sizes = sizes_for_links([request.user.pk], garments)
    return getattr(request, "sizes", {}).get(request.user.pk, {})


@register.simple_tag
def icon(name: str) -> SafeString:
    """A decorative icon from static/icons.svg."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
def photo(digest: str | None, size: str = "card", alt: str = "", lazy: bool = True) -> SafeString:
    """A catalogue photo on its tile, or a hanger where there is none."""
    picture = icon("hanger")
    if digest:
        loading = "lazy" if lazy else "eager"
        picture = format_html(
            '<img src="{}" alt="{}" loading="{}">', photo_url(digest, size), alt, loading
        )
    return format_html('<span class="photo {}">{}</span>', "thumb" * (size == "thumb"), picture)


@register.simple_tag
def options(names: Iterable[str], chosen: str = "", prefix: str = "") -> SafeString:
    """A select's options. A template loop would be slow over a shop's hundreds of brands."""
    rows = ((prefix + name, " selected" * (name == chosen), name) for name in names)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


@register.simple_tag(takes_context=True)
def nav_link(
    context: RequestContext, url_name: str, text: str, icon_name: str = "", exact: bool = False
) -> SafeString:
    """A link that is marked as current on its page and, unless exact, on the pages below it."""
    url, here = reverse(url_name), context["request"].path
    current = here == url if exact else here.startswith(url)
    return format_html(
        '<a href="{}"{}>{}{}</a>',
        url,
        SafeString(' aria-current="page"' if current else ""),
        icon(icon_name) if icon_name else "",
        text,
    )
