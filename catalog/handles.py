"""Which garments the shop's own pages call by some name."""

import re
from urllib.parse import unquote

import numpy as np
from django.utils.text import slugify

from catalog.garment_table import GarmentTable, loaded_ids
from catalog.models import HANDLES

_LAST_PART_OF_PATH = re.compile(r"[^?#]*/([^/?#]+)/*(?:[?#]|$)")


def ids_with_handle(handle: str) -> list[int]:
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
