"""What the sync asks of a store, and the plain records that it gets back."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import ClassVar, Generic, NamedTuple, TypeVar

from stylist.customers.files.garment_finder import Naming
from stylist.customers.files.order_statuses import Status
from stylist.customers.order_lines import ZERO
from stylist.stores.api_session import ApiSession
from stylist.stores.models import Store

T = TypeVar("T")


class Findings(NamedTuple):
    """The fields of `Store` that staff see before they confirm it."""

    name: str
    website: str
    currency: str
    counts: dict[str, int]
    examples: list[str]
    lacks_old_orders: bool = False
    can_write_consent: bool = False


class Product(NamedTuple):
    """Its rows are those of the store's own CSV export, so that one reader serves both."""

    id: str
    name: str
    changed_at: datetime | None
    rows: list[dict[str, str]]  # Each may have a "SKU".


class Customer(NamedTuple):
    id: str
    email: str
    first_name: str = ""
    tags: str | None = None
    consent: str = ""  # Blank if the store keeps none.
    consent_at: datetime | None = None


class OrderItem(NamedTuple):
    naming: Naming
    quantity: int
    amount: Decimal | None  # What was paid for the line, unless it was in another currency.
    refunded_quantity: int = 0
    refunded_amount: Decimal = ZERO


class Order(NamedTuple):
    number: str
    at: datetime | None
    customer_id: str  # Blank for a guest.
    email: str
    status: Status | str  # The store's own word, if it is not one that we know.
    items: Sequence[OrderItem]
    total: Decimal = ZERO
    unexplained_refund: Decimal = ZERO  # Money that went back, with no line named.


@dataclass
class Page(Generic[T]):
    records: Sequence[T]
    place: str  # Where a reading goes on from, once these records are stored.
    may_pause: bool = True  # False at the end, or if going on later would repeat a large download.


class Connector(ABC):
    """One kind of store. Any method may raise StoreError.

    A `since` of None asks for everything. A `place` is one that an earlier page gave, or a blank.
    """

    SIGNATURE_HEADER: ClassVar[str]

    def __init__(self, store: Store) -> None:
        self.store = store
        self.session = ApiSession()

    @classmethod
    @abstractmethod
    def read_address(cls, typed: str) -> str:
        """The API's address, from what staff typed."""

    @abstractmethod
    def inspect(self) -> Findings:
        """Check that the keys may read all that is needed."""

    @abstractmethod
    def count_products(self) -> int: ...

    @abstractmethod
    def list_products(self, since: datetime | None) -> dict[str, datetime | None]:
        """When each product that has changed did so, by id. It costs far less than reading them."""

    @abstractmethod
    def read_products(self, ids: Collection[str] | None) -> list[Product]:
        """Those of these that the store still has, or all."""

    @abstractmethod
    def read_customers(self, since: datetime | None, place: str) -> Iterator[Page[Customer]]: ...

    @abstractmethod
    def read_orders(self, since: datetime | None, place: str) -> Iterator[Page[Order]]: ...

    @property
    @abstractmethod
    def webhook_secret(self) -> str: ...

    @abstractmethod
    def add_webhooks(self, url: str) -> None:
        """Add those that are missing, and revive any that the store has switched off."""

    @abstractmethod
    def remove_webhooks(self, url: str) -> None: ...

    def write_consent(self, answer: Customer) -> None:
        """Unless the store agrees or has a later answer. Without an id, the address is used."""
        raise NotImplementedError("Only for a store whose findings say that it can.")
