"""Find the garment that one of the shop's pages is about."""

import re
from collections import defaultdict
from urllib.parse import unquote

from django.utils.text import slugify

from catalog.models import HANDLES, Garment
from core.versions import cached_on

_LAST_PART_OF_PATH = re.compile(r"[^?#]*/([^/?#]+)/*(?:[?#]|$)")


def find_garment(code: str, *, variant_id: str = "") -> Garment | None:
    """By its sku, a variant's sku or its product's handle. Drafts are never found.

    Of several colours, it is the one with the store's `variant_id`, or else one that is in stock.
    """
    code, visible = code.strip(), Garment.objects.visible().order_by("status", "-in_stock", "pk")
    found = (
        list(visible.filter(sku=code))
        or list(visible.filter(variants__sku=code)[:1] if code else [])
        or list(visible.filter(pk__in=_ids_by_handle().get(code.casefold(), [])[:500]))
    )
    if not found:
        return None
    colours = visible.filter(product=found[0].product, variants__store_id=variant_id)
    return (variant_id and colours.first()) or found[0]


@cached_on(HANDLES)
def _ids_by_handle() -> dict[str, list[int]]:
    """Where a link says nothing, as in /?p=12, the page is most likely named after the product."""
    ids = defaultdict(list)
    for pk, product, link, name in Garment.objects.values_list("pk", "product", "link", "name"):
        page = _LAST_PART_OF_PATH.match(link.partition("://")[2] or link)
        for handle in {product.casefold(), unquote(page[1]).casefold() if page else slugify(name)}:
            ids[handle].append(pk)
    ids.pop("", None)
    return dict(ids)
