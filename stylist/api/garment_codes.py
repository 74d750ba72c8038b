"""Find the garment that one of the shop's pages is about."""

import re
from collections import defaultdict
from urllib.parse import unquote

from django.utils.text import slugify

from catalog.models import HANDLES, Garment
from core.versions import cached_on

_MOST_COLOURS = 500
_LAST_PART_OF_PATH = re.compile(r"[^?#]*/([^/?#]+)/*(?:[?#]|$)")


def find_garment(code: str, *, variant_id: str = "") -> Garment | None:
    """By its sku, a variant's sku or its product's handle. Drafts are never found.

    Of several colours, it is the one with the store's `variant_id`, or else one that is in stock.
    """
    if not (code := code.strip()):
        return None
    visible = Garment.objects.visible().order_by("status", "-in_stock", "pk")  # published first
    found = (
        visible.filter(sku=code).first()
        or visible.filter(variants__sku=code).first()
        or visible.filter(pk__in=_ids_by_handle().get(code.casefold(), [])[:_MOST_COLOURS]).first()
    )
    if found and variant_id:
        return visible.filter(product=found.product, variants__store_id=variant_id).first() or found
    return found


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
