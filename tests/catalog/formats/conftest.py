from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from catalog.formats.catalogue_file import read_catalogue
from catalog.formats.price_cells import ShopSettings
from catalog.language import Lexicon
from catalog.variants import first_variants, summarise

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)


@pytest.fixture(scope="session")
def read(save):
    starter = Lexicon()

    def read_content(content, *, shop_address="", zone="UTC", now=NOW, currency="", **options):
        shop = ShopSettings(shop_address, currency, ZoneInfo(zone), now)
        return read_catalogue(save(content), shop=shop, **{"lexicon": starter} | options)

    return read_content


def offer(draft):
    """The price, former price, stock and sizes that a draft would have as a new garment."""
    return summarise(first_variants(draft))


def outline(reading):
    """Each garment's sku, with its price, its sizes in stock (False if sold out) and its status."""
    offers = ((draft, offer(draft)) for draft in reading.drafts)
    return {d.sku: (o.price, o.in_stock and o.sizes, d.status or "published") for d, o in offers}
