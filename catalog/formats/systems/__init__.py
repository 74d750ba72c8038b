"""One module for each shop system, with the Format of its export."""

from catalog.formats.export_format import Format
from catalog.formats.systems import (
    bigcommerce,
    etsy,
    google,
    magento,
    prestashop,
    shopify,
    square,
    squarespace,
    wix,
    woocommerce,
)
from core.tables.table import Table

FORMATS = (
    shopify.INVENTORY,
    shopify.PRODUCTS,
    magento.PRODUCTS,
    squarespace.PRODUCTS,
    wix.PRODUCTS,
    bigcommerce.PRODUCTS,
    square.ITEMS,
    etsy.LISTINGS,
    prestashop.PRODUCTS,
    google.FEED,
)


def recognise(file: Table) -> Format | None:
    if woocommerce.is_export(file):
        return woocommerce.PRODUCTS
    return next((known for known in FORMATS if known.recognises(file)), None)
