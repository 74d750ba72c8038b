"""One module for each export format.

A shop system's module has a NAME, `recognises(table)`, and `variants(table)`, which gives a
frame of text with a row for each variant and a column for each thing that the file says. Its
columns are the fields of `columns.CATALOGUE_FIELDS`, and these:

    key             the garment's identity, where it is not the product and its colourway
    colourway       the colour that tells a product's garments apart
    product_sku     the product's own sku
    product_photos  photos of the product that no one variant claims
    audience        what the file states outright, such as a gift card
    problem         why the row cannot be used
"""

from types import ModuleType

from catalog.formats import google, magento, shopify, woocommerce
from core.tables.table import Table


def recognise(table: Table) -> ModuleType | None:
    known = (shopify, woocommerce, magento, google)
    return next((module for module in known if module.recognises(table)), None)
