"""What a shopper's words ask for and refuse."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from catalog.attributes import Mark

LABEL = "label"  # stands in a value's place for the attribute
KINDS = frozenset({"style", "item"})
_ADJECTIVES = frozenset({"fit", "length", "occasion", LABEL})
_ADJECTIVE_ENDINGS = (
    "ped",
    "led",
    "ned",
    "ded",
    "ted",
    "less",
    "proof",
    "through",
    "tight",
    "knee",
)


class Value(NamedTuple):
    attribute: str
    name: str

    def __str__(self) -> str:
        """Its name, with the attribute where the name alone is unclear."""
        is_unclear = self.attribute in ("sleeve", "fit", "length")
        if is_unclear and self.attribute not in self.name.lower():
            return f"{self.name} {self.attribute}"
        return self.name


Choice = tuple[Value, ...]  # Any one of them will do: "red or pink".


def describe_choice(choice: Choice) -> str:
    return " or ".join(dict.fromkeys(map(str, choice)))


@dataclass(frozen=True)
class Thing:
    """Something that a garment can be or have, whether or not the vocabulary knows it."""

    words: str
    values: Choice = ()
    is_narrower: bool = False  # The words say more than the values: "trench coat", "navy".

    @property
    def attributes(self) -> frozenset[str]:
        return frozenset(value.attribute for value in self.values)

    @property
    def is_kind(self) -> bool:
        return bool(self.attributes & KINDS)


@dataclass(frozen=True)
class Wish:
    """One garment that is wanted or, with no kinds, what is wanted of any: "all in navy"."""

    kinds: tuple[Thing, ...] = ()  # Any one will do. Each has one value, a style or an item.
    qualities: tuple[Choice, ...] = ()  # All are wanted.
    details: tuple[Thing, ...] = ()  # What the vocabulary has no value for: "with a hood".
    is_companion: bool = False  # the jeans of "a jacket to wear with jeans"

    def __str__(self) -> str:
        kinds = describe_choice(tuple(kind.values[0] for kind in self.kinds))
        details = (detail.words for detail in self.details)
        return ", ".join(filter(None, [*map(describe_choice, self.qualities), kinds, *details]))


@dataclass(frozen=True)
class Refusal:
    """Rules out a garment that shows all of `things` and none of `unless`."""

    things: tuple[Thing, ...]  # two in "no red dresses"
    unless: tuple[Thing, ...] = ()  # "no heels except wedges"

    @property
    def kind(self) -> Thing | None:
        return next((thing for thing in self.things if thing.is_kind), None)

    def __str__(self) -> str:
        last = self.things[-1]
        is_adjective = last.words.endswith(_ADJECTIVE_ENDINGS) or (
            last.values and last.attributes <= _ADJECTIVES
        )
        words = " ".join(thing.words for thing in self.things)
        spared = " or ".join(thing.words for thing in self.unless)
        return f"{'Not' if is_adjective else 'No'} {words}{f' except {spared}' if spared else ''}"


@dataclass(frozen=True)
class Request:
    wishes: tuple[Wish, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    lowest: Decimal | None = None  # Both prices are inclusive.
    highest: Decimal | None = None
    is_price_each: bool = False  # "under 30 each", which is not an outfit's total
    marks: tuple[Mark, ...] = ()  # Every garment must have them all.
    department: str = ""  # a gender
    labels: tuple[str, ...] = ()
    # The text in lower case, less its limits and `unread`, which would mislead the encoder.
    words: str = ""
    free_words: tuple[str, ...] = ()  # the stems in it that say more than the wishes' values
    unread: tuple[str, ...] = ()  # what looks like a limit and was not understood

    @property
    def has_price(self) -> bool:
        return self.lowest is not None or self.highest is not None
