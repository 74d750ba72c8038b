"""Find the garment that one of the shop's pages is about."""

import re
from urllib.parse import unquote

import numpy as np
from django.utils.text import slugify

from catalog.garment_table import GarmentTable, loaded_ids
from catalog.models import HANDLES, Garment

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
        or visible.filter(pk__in=_ids_with_handle(code)[:_MOST_COLOURS]).first()
    )
    if found and variant_id:
        return visible.filter(product=found.product, variants__store_id=variant_id).first() or found
    return found


def _ids_with_handle(handle: str) -> list[int]:
    ids = loaded_ids()
    return ids[(_handles.entries(ids) == hash(handle.casefold())).any(axis=1)].tolist()


def _hash_handles(product: str, link: str, name: str) -> tuple[int, int]:
    """Where a link says nothing, as in /?p=12, the page is most likely named after the product."""
    page = _LAST_PART_OF_PATH.match(link.partition("://")[2] or link)
    return hash(product.casefold()), hash(unquote(page[1]).casefold() if page else slugify(name))


_handles = GarmentTable(
    versions=[HANDLES],
    fields=["product", "link", "name"],
    convert=_hash_handles,
    dtype=np.int64,
    blank=(0, 0),
)
