"""Find the garment that one of the shop's pages is about."""

from catalog.handles import ids_with_handle
from catalog.models import Garment

_MOST_COLOURS = 500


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
        or visible.filter(pk__in=ids_with_handle(code)[:_MOST_COLOURS]).first()
    )
    if found and variant_id:
        return visible.filter(product=found.product, variants__store_id=variant_id).first() or found
    return found
