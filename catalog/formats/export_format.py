"""A shop system's export, described as data, and the one reader of such descriptions.

Reading gives a frame of text with a row for each variant, indexed by the file's row numbers. Its
columns are the fields of `CATALOGUE_FIELDS` that the file has, and any of these:

    key, other_keys    the garment's identity, where it is not its product and colourway
    colourway          the colour that tells a product's garments apart
    store_id           the store's id of the product; `variant_id` is that of the variant
    other_sku          one more code that the variant may be known by
    link_query         what opens the garment's page on this very variant
    basket             whose basket takes the variant's id
    short_name         the part of the name that says what the garment is
    product_sku        the product's own sku
    product_photos     photos of the product that no one variant claims
    shared_stock       a count of several variants together
    variant_status     the variant's own, where `status` is its parent's
    tracked, backorders    yes or no
    other_dates        dates that show whether the day or the month comes first
    audience           what the file states outright, such as a gift card
    problem            why the row cannot be used

A format may pick further columns for its own `arrange`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile

import pandas as pd

from catalog.formats.options import options_column, read_options
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, spread

ANY_OTHER = "*"
_IDS = ("sku", "product", "parent", "store_id", "variant_id")
_ALL_COLUMNS_COUNT = ("photos", "product_photos", "category")  # Otherwise the first filled one.


@dataclass(frozen=True, kw_only=True)
class Format:
    """Headers are given with commas between their spellings, best first. {n} counts from 1."""

    name: str
    known_by: tuple[str, ...]  # The file has a header from each of these.
    lacks: str = ""  # The file has none of these headers.
    columns: Mapping[str, str]  # field -> headers
    # Field -> the system's own cells, in lower case -> words that every table may use.
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    options: tuple[str, str] | None = None  # The headers of an option's name and of its value.
    # A pattern for unread headers that only seem to bear on price or stock.
    harmless: str = "^$"
    decimal_mark: str = ""
    photo_folder: str = ""  # The path on the shop's address that photos' paths start from.
    has_feed_ids: bool = False
    notes: Callable[[Table], list[str]] = lambda file: []
    # Turns the picked fields into a row for each variant. It is given the whole file as well.
    arrange: Callable[[Table, Table], pd.DataFrame] = lambda fields, file: fields.frame

    def recognises(self, file: Table) -> bool:
        has_headers = all(file.has(*headers.split(",")) for headers in self.known_by)
        return has_headers and not (self.lacks and file.has(*self.lacks.split(",")))

    def find_columns(self, file: Table) -> dict[str, list[str]]:
        """The headers that the file has for each field."""
        found = {name: list(_present(file, headers)) for name, headers in self.columns.items()}
        return {name: headers for name, headers in found.items() if headers}

    def find_option_columns(self, file: Table) -> list[str]:
        return list(_present(file, ",".join(self.options))) if self.options else []

    def read(self, file: Table, chosen: Mapping[str, str]) -> pd.DataFrame:
        """`chosen` names further or other columns for some fields, or a blank for none."""
        rows = pd.DataFrame(index=file.frame.index)
        for name, headers in self.find_columns(file).items():
            rows[name] = (file.joined if name in _ALL_COLUMNS_COUNT else file.get)(*headers)
            if name in self.words:
                rows[name] = map_distinct(rows[name], partial(_translate, self.words[name]))
        rows = rows.assign(
            **{name: file.frame[header] for name, header in chosen.items() if header}
        )
        rows = rows.assign(**{name: Table(rows).ids(name) for name in _IDS if name in rows})
        for name, values in self._read_options(file, rows).items():
            stated = rows.get(name, values)
            rows[name] = first_filled(*((stated, values) if name in chosen else (values, stated)))
        unused = [name for name, header in chosen.items() if not header]
        arranged = self.arrange(Table(rows.drop(columns=unused, errors="ignore")), file)
        return arranged.drop(columns=unused, errors="ignore")

    def _read_options(self, file: Table, rows: pd.DataFrame) -> dict[str, pd.Series]:
        columns = []
        for name, value in zip(
            *(numbered(file, part) for part in self.options or ()), strict=False
        ):
            names = file.get(*name)
            if "product" in rows:  # Some systems name the options on a product's first row only.
                names = first_filled(names, spread(names, rows["product"]))
            columns.append(zip(names.tolist(), file.get(*value).tolist(), strict=True))
        return (
            read_options(options_column(zip(*columns, strict=True), rows.index)) if columns else {}
        )


def _present(file: Table, headers: str) -> Iterator[str]:
    for header in headers.split(","):
        if "{n}" in header:
            yield from (found for (found,) in numbered(file, header))
        elif file.has(header):
            yield header


def numbered(file: Table, headers: str) -> Iterator[list[str]]:
    spellings = (headers.replace("{n}", str(number)).split(",") for number in count(1))
    return takewhile(lambda spelt: file.has(*spelt), spellings)


def _translate(words: Mapping[str, str], cell: str) -> str:
    return words.get(cell.lower(), words.get(ANY_OTHER, cell))
