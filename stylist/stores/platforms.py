from collections.abc import Iterator
from contextlib import closing, contextmanager

from stylist.stores.connector import Connector
from stylist.stores.models import Store
from stylist.stores.shopify.connector import Shopify
from stylist.stores.woocommerce.connector import WooCommerce

CONNECTORS: dict[str, type[Connector]] = {
    Store.Platform.SHOPIFY: Shopify,
    Store.Platform.WOOCOMMERCE: WooCommerce,
}


@contextmanager
def connect_to(store: Store) -> Iterator[Connector]:
    connector = CONNECTORS[store.platform](store)
    with closing(connector.session):
        yield connector
