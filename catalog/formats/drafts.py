"""What reading a catalogue gives: garments that are not yet in the database."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from catalog.attributes import split_values
from catalog.language import TermEntry
from catalog.language.hints import ADULT
from core.tables.problems import RowProblem

FILE, TEXT = "file", "text"
PUBLISHED, DRAFT, RETIRED = "published", "draft", "retired"


class Variant(NamedTuple):
    sku: str
    size: str
    in_stock: bool


@dataclass(slots=True, kw_only=True)
class GarmentDraft:
    """One product in one colour, as a file describes it.

    `given` names the fields and attributes that the file has a column for. A field outside it
    holds only a default or a guess, which must not replace what an earlier upload said.
    """

    row: int
    key: str
    sku: str
    product: str
    given: frozenset[str] = frozenset()
    name: str = ""
    description: str = ""
    price: Decimal | None = None
    link: str = ""
    photos: tuple[str, ...] = ()  # URLs, or paths as the file spelt them; the cover is first
    status: str = PUBLISHED
    audience: str = ADULT
    in_stock: bool = True
    sizes: str = ""  # those in stock, as "S|M"
    variants: tuple[Variant, ...] = ()
    uncounted: frozenset[str] = frozenset()  # sizes whose stock the file does not state
    attributes: dict[str, str] = field(default_factory=dict)  # "a|b"; blank ones are left out
    sources: dict[str, str] = field(default_factory=dict)  # FILE or TEXT, for each of `attributes`

    @property
    def title(self) -> str:
        """The name, or something to call a new garment that has none."""
        if self.name:
            return self.name
        kind = self.attributes.get("style") or self.attributes.get("item")
        if not kind:
            return self.sku
        colours = split_values(self.attributes.get("colour", ""))
        return " ".join([*colours[:1], split_values(kind)[0]]).capitalize()


@dataclass(kw_only=True)
class Reading:
    format: str  # a format module's NAME; only "Table" rests on guessed columns
    drafts: list[GarmentDraft]
    problems: list[RowProblem] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)  # field -> column, guessed or chosen
    notes: list[str] = field(default_factory=list)  # what staff should know before publishing
    new_terms: list[TermEntry] = field(default_factory=list)  # values for the vocabulary to gain
    needs_shop_address: bool = False  # links could be built if the shop's address were known

    @property
    def product_count(self) -> int:
        return len({draft.product for draft in self.drafts})
