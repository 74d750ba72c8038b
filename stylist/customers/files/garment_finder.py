"""Find the garment and the variant that an order line means."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from catalog.attributes import split_values
from catalog.models import Garment, Variant
from catalog.vocabulary import current_lexicon
from core.tables.cells import read_id
from recommender.sizes import parse_size


class Naming(NamedTuple):
    """The cells that say what was bought."""

    sku: str = ""
    variant_id: str = ""
    name: str = ""
    options: str = ""
    colour: str = ""
    size: str = ""


class Found(NamedTuple):
    garment_id: int
    variant_id: int | None = None
    size: str = ""


class _Colours(NamedTuple):
    colourway: str  # what the shop calls it, where colour tells a product's garments apart
    values: list[str]


class GarmentFinder:
    """Knows every garment, since one that is retired or sold out was bought all the same."""

    def __init__(self, among: Collection[int] | None = None) -> None:
        """`among` are the ids of the only garments that may be meant, if those are known."""
        self._lexicon = current_lexicon()
        self._by_sku: dict[str, int] = {}
        self._by_code: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._colours: dict[int, _Colours] = {}
        garments, variants = Garment.objects.all(), Variant.objects.order_by("-is_listed", "pk")
        if among is not None:
            garments, variants = garments.filter(pk__in=among), variants.filter(garment__in=among)
        described = garments.values_list("pk", "sku", "import_key", "name", "colour")
        for pk, sku, key, name, colour in described.iterator():
            self._by_sku[sku] = pk
            self._by_code[_loosely(sku)].add(pk)
            self._by_code[_loosely(key)].add(pk)
            self._by_name[name.lower()].add(pk)
            colourway = key.partition("/")[2] if key != sku or "/" not in sku else ""
            self._colours[pk] = _Colours(colourway, split_values(colour))

        self._by_store_id: defaultdict[str, list[Found]] = defaultdict(list)
        self._variants: defaultdict[int, list[tuple[str, Found]]] = defaultdict(list)
        self._listed: set[tuple[str, int]] = set()
        fields = ("garment", "pk", "size", "sku", "store_id", "is_listed")
        for garment, pk, size, sku, store_id, is_listed in variants.values_list(*fields).iterator():
            found, code = Found(garment, pk, size), _loosely(sku)
            self._variants[garment].append((code, found))
            self._by_code[code].add(garment)
            if store_id and (is_listed or store_id not in self._by_store_id):
                self._by_store_id[store_id].append(found)
            if is_listed:
                self._listed.add((code, garment))

    def find(self, line: Naming) -> Found:
        """Raises ValueError, worded for staff."""
        found = self._by_store_id.get(read_id(line.variant_id), []) if line.variant_id else []
        if len(found) == 1:
            return found[0]
        sku = read_id(line.sku)
        product, options = self._split_name(line.name)
        options += _read_options(line.options) + _read_options(line.colour)
        if found:  # One variant of the store's for any size, so the line says which.
            return self._variant(found[0].garment_id, "", line.size, options)
        garments = self._with_code(sku)
        if len(garments) != 1 and (
            named := self._named(product, options, is_sku_unknown=bool(sku) and not garments)
        ):
            garments = garments & named or named
        if len(garments) == 1:
            return self._variant(min(garments), _loosely(sku), line.size, options)
        if not sku and not line.name:
            raise ValueError("It names no garment.")
        label = f"the sku “{sku}”" if sku else f"the name “{line.name[:100]}”"
        raise ValueError(f"{'Several garments have' if garments else 'No garment has'} {label}.")

    def _with_code(self, sku: str) -> set[int]:
        if sku in self._by_sku:
            return {self._by_sku[sku]}
        code = _loosely(sku)
        garments = self._by_code.get(code, set()) if code else set()
        return {pk for pk in garments if (code, pk) in self._listed} or garments

    def _split_name(self, name: str) -> tuple[str, list[str]]:
        """Shops name a line "Pocket tee - Red / M": the product, then its options."""
        if name.lower() in self._by_name:
            return name.lower(), []
        product, _, options = name.rpartition(" - ")
        return product.lower(), _read_options(options)

    def _named(self, product: str, options: list[str], *, is_sku_unknown: bool) -> set[int]:
        """The product's garments, without those that are, or may well be, another colour."""
        garments = self._by_name.get(product, set())
        written = " / ".join(options).lower()
        if same := {pk for pk in garments if _is_among(self._colours[pk].colourway, written)}:
            return same
        others = [option for option in options if not parse_size(option)]
        colours = {c for option in others if (c := self._lexicon.canonical("colour", option))}
        return {pk for pk in garments if not self._may_differ(pk, others, colours, is_sku_unknown)}

    def _may_differ(
        self, pk: int, options: list[str], colours: set[str], is_sku_unknown: bool
    ) -> bool:
        colourway, values = self._colours[pk]
        if not colourway:
            return bool(colours and values and colours.isdisjoint(values))
        variants = self._variants[pk]
        sizes = {found.size.lower() for _, found in variants}
        has_skus = any(code for code, _ in variants)
        return any(o.lower() not in sizes for o in options) or (is_sku_unknown and has_skus)

    def _variant(self, garment: int, code: str, size: str, options: list[str]) -> Found:
        variants = self._variants[garment]
        coded = [found for own, found in variants if code and own == code]
        if len({found.size for found in coded}) == 1 and (coded[0].size or not size):
            return coded[0]
        written = " / ".join([size] if size else options).lower()
        sized = [found for _, found in variants if _is_among(found.size.lower(), written)]
        if sized:
            return max(sized, key=lambda found: len(found.size))
        if len(variants) == 1 and not written and not variants[0][1].size:
            return variants[0][1]
        return Found(garment, None, size or next(filter(parse_size, reversed(options)), ""))


def _read_options(text: str) -> list[str]:
    """The values in "Red / M", "Red, M" or "Color: Red | Size: M"."""
    parts = (part.rpartition(":")[2].strip() for part in re.split(r"[/|;]|, ", text))
    return list(filter(None, parts))


def _is_among(value: str, options: str) -> bool:
    """A value such as "black/white" may span several options."""
    return bool(value) and f" / {' / '.join(_read_options(value))} / " in f" / {options} / "


def _loosely(code: str) -> str:
    """Spreadsheets drop leading zeros, and people change case."""
    return code.lower().lstrip("0")
