"""Addresses in the online shop: a garment's page in its colour and size, and a filled basket."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from urllib.parse import SplitResult, urlencode, urlsplit

from catalog.formats.drafts import SHOPIFY, WOOCOMMERCE
from catalog.models import Garment
from catalog.variants import SizeLink, read_size_links
from recommender.engine import current_engine
from recommender.models import Shopper
from recommender.shopper_group import ShopperGroup
from recommender.sizes import Match, match_size

Sizes = Mapping[str, Collection[str]]  # a shopper's, by kind of item

LINK_FIELDS = ("link", "size_links", "item")  # All that `page_link` reads of a garment.

_ATTRIBUTE = "attribute_"  # WooCommerce's page can leave one of these unchosen.


def sizes_for_links(shopper_ids: Collection[int], garments: Iterable[Garment]) -> dict[int, Sizes]:
    """Each shopper's sizes, unless no link to these garments could use them."""
    if not any(garment.size_links for garment in garments):
        return {}
    shoppers = list(Shopper.objects.filter(pk__in=shopper_ids))
    needs = ShopperGroup(shoppers, current_engine()).needs if shoppers else []
    return {shopper.pk: own.sizes for shopper, own in zip(shoppers, needs, strict=True)}


def page_link(garment: Garment, sizes: Sizes, tags: Mapping[str, str]) -> str:
    """Blank if it has no page. Without a size of the shopper's, it opens one that is in stock."""
    if not (page := _web_address(garment.link)):
        return ""
    offered = [link for link in read_size_links(garment.size_links) if link.query]
    choices = [link.query.split("&") for link in fitting(garment, offered, sizes)[:1] or offered]
    replaced = {_name(pair) for choice in choices for pair in choice}
    kept = [pair for pair in page.query.split("&") if pair and _name(pair) not in replaced]
    chosen = [
        pair
        for pair in (choices[0] if choices else ())
        if not pair.startswith(_ATTRIBUTE) or all(pair in choice for choice in choices)
    ]
    pairs = [pair for pair in (*kept, *chosen) if not pair.startswith("utm_")]
    return page._replace(query="&".join([*pairs, urlencode(tags)])).geturl()


def fitting(garment: Garment, links: Sequence[SizeLink], sizes: Sizes) -> list[SizeLink]:
    own = [size for item in garment.values_of("item") for size in sizes.get(item, ())]
    return [
        link for link in links if any(match_size(size, [link.size]) == Match.FITS for size in own)
    ]


def basket_sizes(garment: Garment) -> list[SizeLink]:
    """Those that a link can put in the basket."""
    if garment.basket not in (SHOPIFY, WOOCOMMERCE) or not _web_address(garment.link):
        return []
    links = [link for link in read_size_links(garment.size_links) if link.store_id.isdecimal()]
    # An id that several sizes share does not say which is wanted.
    return links if len({link.store_id for link in links}) == len(links) else []


def basket_link(
    garment: Garment, store_ids: Sequence[str], website: str, tags: Mapping[str, str]
) -> str:
    """One of each of these variants, in the basket of the store that sells `garment`."""
    page, products = urlsplit(garment.link), ",".join(f"{pk}:1" for pk in store_ids)
    site = f"{page.scheme}://{page.netloc}"
    if garment.basket == SHOPIFY:  # Without `storefront` it would skip the basket for the checkout.
        return f"{site}/cart/{products}?storefront=true&{urlencode(tags)}"
    if website.startswith(f"{site}/") and garment.link.startswith(website):
        site = website.rstrip("/")  # WordPress may live in a folder.
    return f"{site}/checkout-link/?products={products}&{urlencode(tags)}"


def _web_address(link: str) -> SplitResult | None:
    try:
        parts = urlsplit(link)
    except ValueError:
        return None
    return parts if parts.scheme in {"http", "https"} else None


def _name(pair: str) -> str:
    return pair.partition("=")[0]
