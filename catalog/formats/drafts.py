"""What a file or a store says about garments, before it is compared with the shop.

A blank or None is something that the source does not say, and so changes nothing.
"""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from catalog.attributes import split_values
from catalog.language import TermEntry
from catalog.language.hints import ADULT
from core.tables.problems import RowProblem

PUBLISHED, DRAFT, RETIRED = "published", "draft", "retired"
# Whose basket takes a garment by its variants' store ids.
SHOPIFY, WOOCOMMERCE, NO_BASKET = "shopify", "woocommerce", "none"

IN_STOCK: Final = "in stock"
SOLD_OUT: Final = "sold out"
UNCOUNTED: Final = "uncounted"  # It is sold whatever the count.
Stock = int | Literal["in stock", "sold out", "uncounted"]


class VariantDraft(Struct, frozen=True, gc=False, omit_defaults=True):
    """One size. With no size and no code of its own, it speaks for all of the garment's sizes."""

    sku: str = ""
    store_id: str = ""
    size: str = ""
    price: Decimal | None = None
    former_price: Decimal | None = None  # One that is not above the price says "not reduced".
    sale_ends_at: datetime | None = None
    stock: Stock | None = None
    is_listed: bool | None = None  # False if the shop has switched this size off.
    other_sku: str = ""  # One more code to recognise it by, such as a feed's MPN.
    link_query: str = ""  # What opens the garment's page on it, such as "variant=12".


class GarmentDraft(Struct, kw_only=True, gc=False, omit_defaults=True):
    """One product in one colour."""

    key: str = ""  # What this source knows it by. See `garment_key`.
    other_keys: tuple[str, ...] = ()  # What the shop's other sources may know it by.
    sku: str = ""  # The sku that it gets if it is new.
    product: str = ""
    colourway: str = ""  # The colour that tells it from its product's other garments.
    store_id: str = ""
    name: str = ""
    spare_name: str = ""  # For a new garment, where the source has no real name.
    description: str = ""
    link: str = ""
    basket: str = ""
    tags: str | None = None  # "a|b". A blank says that there are none.
    collections: str | None = None
    photos: tuple[str, ...] = ()  # URLs or paths, cover first. Staging turns them into digests.
    lacks_photos: bool = False  # Some of its photos could not be had.
    status: str = ""
    is_still_offered: bool = False  # See `offers_it`.
    audience: str = ADULT
    states_audience: bool = False  # Otherwise it is a guess from words.
    attributes: dict[str, str] = {}  # "a|b"; blank ones are left out
    sources: dict[str, str] = {}  # FILE or TEXT, for each of `attributes`

    variants: tuple[VariantDraft, ...] = ()
    lists_every_size: bool = False  # Any other size has been dropped.
    has_feed_ids: bool = False  # Its variants' skus may be a feed's ids rather than the shop's.

    row: int = 0  # Its first row in a file, and how many it has there.
    row_count: int = 1

    @property
    def title(self) -> str:
        """The name, or something to call a new garment that has none."""
        if name := self.name or self.spare_name:
            return name
        kind = self.attributes.get("style") or self.attributes.get("item")
        if not kind:
            return self.sku
        colours = split_values(self.attributes.get("colour", ""))
        return " ".join([*colours[:1], split_values(kind)[0]]).capitalize()

    @property
    def can_be_new(self) -> bool:
        """A code with a price or a count is not enough to make a garment of."""
        has_kind = "style" in self.attributes or "item" in self.attributes
        return bool(self.name or self.photos or self.description or has_kind)

    @property
    def offers_it(self) -> bool:
        """Whether being listed here shows that the shop sells it.

        A stock list does not: a warehouse also counts what the shop no longer offers.
        """
        if self.is_still_offered or self.description or self.link:
            return True
        is_more_than_a_count = (v.price is not None or v.stock is None for v in self.variants)
        return bool(self.name and (self.photos or any(is_more_than_a_count)))


def garment_key(product: str, colourway: str = "") -> str:
    return f"{product}/{' '.join(colourway.lower().split())[:50]}" if colourway else product


class BadRow(NamedTuple):
    """A row that was left out, with whatever may show which garment it was about."""

    problem: RowProblem
    codes: tuple[str, ...] = ()  # Its sku and its id.
    names: tuple[str, ...] = ()  # Its product and its name, for when no code is known.


@dataclass(kw_only=True)
class Reading:
    """Each of a file's rows is a draft's, or bad, or supporting."""

    format: str  # A format's name. Only "Table" rests on guessed columns.
    drafts: list[GarmentDraft]
    bad_rows: list[BadRow] = field(default_factory=list)
    supporting_rows: int = 0  # Those that add a product's details or photos, or a total.
    notes: list[str] = field(default_factory=list)  # What staff should know before publishing.
    new_terms: list[TermEntry] = field(default_factory=list)  # Values for the vocabulary to gain.
    needs_shop_address: bool = False  # Links could be built if the shop's address were known.
    photo_folder: str = ""  # The address under which the shop serves the photos' paths.
    ends_with_line_break: bool = True
    is_cut_off: bool = False

    @property
    def problems(self) -> list[RowProblem]:
        return sorted(row.problem for row in self.bad_rows)

    @property
    def product_count(self) -> int:
        return len({draft.product for draft in self.drafts})
