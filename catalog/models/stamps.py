"""The version stamps that tell each process what has changed in the catalogue."""

from core.versions import stamps

# Any write to a garment, a variant or a term changes one of these.
CATALOG = "catalog"
STOCK = "stock"
VOCABULARY = "vocabulary"
# These change only with those parts of a garment, and so not with stock or prices.
WORDS = "garment words"
PHOTOS = "garment photos"
DETAILS = "garment attributes, status and audience"
COLLECTIONS = "garment collections"
HANDLES = "what the shop's pages call a garment"


def catalogue_stamp() -> str:
    """Changes with any garment or variant."""
    return " ".join(map(str, stamps(CATALOG, STOCK)))
