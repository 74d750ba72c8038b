"""How much one catalogue file may hold, beyond the limits of any table."""

from catalog.attributes import ATTRIBUTES
from core.tables.limits import check_count

MAX_GARMENTS = 150_000
MAX_LISTED_SKUS = 300_000  # in a bare list of stock or prices, where a sku is often one size's
MAX_VARIANTS = 600_000
MAX_DESCRIPTION_LENGTH = 20_000  # The rest is cut off.
# A row with a longer cell is left out.
MAX_LENGTHS = {
    **dict.fromkeys(("name", "colourway", "store_id", "variant_id", "other_sku", "key"), 500),
    **dict.fromkeys(("link", "size", "sizes", *ATTRIBUTES), 2_000),
    **dict.fromkeys(("tags", "collections", "category", "photos", "product_photos"), 50_000),
}


def check_garment_count(count: int, *, have_names: bool = True) -> None:
    if have_names:
        check_count(count, MAX_GARMENTS, "garments")
    check_count(count, MAX_LISTED_SKUS, "skus")


def check_variant_count(count: int) -> None:
    check_count(count, MAX_VARIANTS, "sizes in all")


def too_long(field: str) -> str:
    return f"Its {field.replace('_', ' ')} cell is longer than {MAX_LENGTHS[field]:,} characters."
