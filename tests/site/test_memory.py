import gc
import weakref

from catalog.models import Garment
from catalog.snapshot import current_snapshot
from tests.outfits import stock_shop
from tests.recommender.helpers import judge

PAGES = ["/for-you/", "/browse/", "/rate/", "/you/", "/search/?q=shirt", "/outfits/?prompt=office"]


def test_a_replaced_catalogue_is_freed_without_the_cycle_collector(shopper, shopper_client):
    """The collector counts objects, not bytes, so it would let many large arrays pile up."""
    stock_shop()
    judge(shopper, 1)
    snapshots = []
    gc.disable()
    try:
        for price in range(3):
            Garment.objects.update(price=40 + price)
            assert {shopper_client.get(page).status_code for page in PAGES} == {200}
            snapshots.append(weakref.ref(current_snapshot()))
        assert [snapshot() is None for snapshot in snapshots] == [True, True, False]
    finally:
        gc.enable()
