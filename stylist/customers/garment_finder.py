"""Find the garment that an order line means."""

from collections import defaultdict

from catalog.models import Garment, Variant
from core.tables.cells import read_id


class GarmentFinder:
    def __init__(self) -> None:
        self.adult_clothing: set[int] = set()
        self._by_sku: dict[str, int] = {}
        self._by_code: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for pk, sku, key, name, audience in Garment.objects.values_list(
            "pk", "sku", "import_key", "name", "audience"
        ).iterator():
            self._by_sku[sku] = pk
            for code in filter(None, (sku, key)):
                self._by_code[_loosely(code)].add(pk)
            self._by_name[name.lower()][pk] = key.rpartition("/")[2]
            if audience == Garment.Audience.ADULT:
                self.adult_clothing.add(pk)
        for pk, sku in Variant.objects.exclude(sku="").values_list("garment", "sku").iterator():
            self._by_code[_loosely(sku)].add(pk)

    def find(self, line: tuple[str, str]) -> int:
        """The id for a line's sku and name. Raises ValueError, worded for staff."""
        sku, name = read_id(line[0]), line[1]
        if sku in self._by_sku:
            return self._by_sku[sku]
        found = self._by_code.get(_loosely(sku), set()) if sku else set()
        if len(found) != 1 and (named := self._named(name)):
            found = found & named or named
        if len(found) == 1:
            return next(iter(found))
        if not sku and not name:
            raise ValueError("It names no garment.")
        label = f"the sku “{sku}”" if sku else f"the name “{name[:100]}”"
        raise ValueError(f"{'Several garments have' if found else 'No garment has'} {label}.")

    def _named(self, name: str) -> set[int]:
        """Shops name a line "Pocket tee - Red / M": the product, then its options."""
        if whole := self._by_name.get(name.lower()):
            return set(whole)
        product, _, options = name.lower().rpartition(" - ")
        colourways = self._by_name.get(product, {})
        chosen = options.replace(", ", " / ").split(" / ")
        return {pk for pk, colourway in colourways.items() if colourway in chosen} or set(
            colourways
        )


def _loosely(code: str) -> str:
    """Spreadsheets drop leading zeros, and people change case."""
    return code.lower().lstrip("0")
