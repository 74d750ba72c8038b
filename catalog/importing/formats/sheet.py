"""What the format modules share: finding columns however they are spelt, and joining rows."""

from collections.abc import Iterable, Mapping

import pandas as pd

from catalog.importing.cells import plain_id
from catalog.importing.columns import header_key
from catalog.importing.drafts import DRAFT
from catalog.importing.tables import map_distinct

# What shops call the options and custom attributes that we have a field for.
_OPTIONS = {
    "colour": "colour, colours, colourway, colour pattern, farbe, couleur, colore, kleur, cor",
    "size": "size, sizes, shoe size, clothing size, waist size, talla, taille, größe, taglia, maat",
    "material": "material, fabric, footwear material, composition",
    "gender": "gender, target gender",
    "age_group": "age group",
    "brand": "brand, manufacturer",
    "fit": "fit",
    "occasion": "occasion, dress occasion, occasion style",
    "keyword": "pattern",
    "sleeve": "sleeve, sleeves, sleeve length, sleeve length type",
    "length": "skirt dress length type, top length type, pants length type",
}
_OPTION_FIELDS = {
    header_key(n): field for field, names in _OPTIONS.items() for n in names.split(",")
}


class Sheet:
    """A table whose columns are found whatever their case, spacing and punctuation."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self._columns = {header_key(column): column for column in reversed(table.columns)}

    def has(self, *headers: str) -> bool:
        """Whether any of these columns is there."""
        return any(header_key(header) in self._columns for header in headers)

    def get(self, *headers: str) -> pd.Series:
        """Each row's first value in these columns; blank if there is none."""
        found = (self._columns.get(header_key(header)) for header in headers)
        return first_filled(self.blank(), *(self.table[column] for column in found if column))

    def ids(self, *headers: str) -> pd.Series:
        return map_distinct(self.get(*headers), plain_id)

    def joined(self, *headers: str) -> pd.Series:
        """All of each row's values in these columns, a line each."""
        return join_lines(self.blank(), *(self.get(h) for h in headers if self.has(h)))

    def pick(self, **fields: str) -> pd.DataFrame:
        """A frame of those fields that have a column. Other spellings follow a comma."""
        wanted = {field: headers.split(",") for field, headers in fields.items()}
        picked = {field: self.get(*found) for field, found in wanted.items() if self.has(*found)}
        return pd.DataFrame(picked, index=self.table.index, dtype=object)

    def blank(self) -> pd.Series:
        return pd.Series("", index=self.table.index, dtype=object)


def first_filled(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first.where(first != "", other)
    return first


def join_lines(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first_filled(first, other).where(
            (first == "") | (other == ""), first + "\n" + other
        )
    return first


def spread(column: pd.Series, groups: pd.Series) -> pd.Series:
    """Give every row the first value that its group has."""
    filled = column != ""
    firsts = dict(zip(groups[filled][::-1], column[filled][::-1], strict=True))
    return look_up(groups, firsts)


def look_up(keys: pd.Series, values: Mapping[str, str]) -> pd.Series:
    return map_distinct(keys, lambda key: values.get(key, ""))


def option_field(name: str) -> str:
    return _OPTION_FIELDS.get(header_key(name), "")


def read_options(pairs: Iterable[tuple[pd.Series, pd.Series]]) -> dict[str, pd.Series]:
    """Turn pairs of columns like "Option1 Name" and "Option1 Value" into a column a field."""
    options: dict[str, pd.Series] = {}
    for names, values in pairs:
        fields = map_distinct(names, option_field)
        for field in filter(None, fields.unique()):
            column = values.where(fields == field, "")
            options[field] = first_filled(options.get(field, column), column)
    return options


def while_on_offer(prices: pd.Series, starts: pd.Series, ends: pd.Series) -> pd.Series:
    """Sale prices, blanked where the sale is over or has not begun."""

    def days(dates: pd.Series) -> pd.Series:
        return pd.to_datetime(dates, errors="coerce", format="mixed", utc=True).dt.normalize()

    today = pd.Timestamp.now("UTC").normalize()
    return prices.mask((days(starts) > today) | (days(ends) < today), "")


def fold_parents(rows: pd.DataFrame, parents: pd.Series) -> pd.DataFrame:
    """Let variants take over from their parent rows. `parents` holds each one's row number, or 0.

    A variant keeps its own values and inherits the rest, but for the name, which is the parent's.
    """
    is_variant = parents != 0
    variants = rows[is_variant].copy()
    above = rows.loc[parents[is_variant]].set_axis(variants.index)
    if "colour" in rows:
        variants["colourway"] = variants["colour"]
    if "status" in rows and "stock" in rows:  # a switched-off variant cannot be bought
        variants.loc[(variants["status"] == DRAFT) & (above["status"] != DRAFT), "stock"] = "no"
    for field in rows.columns.difference(["sku", "photos", "sale_price"]):
        own, inherited = variants[field], above[field]
        parent_wins = field in ("product", "name", "link", "status")
        variants[field] = first_filled(*((inherited, own) if parent_wins else (own, inherited)))
    for field in rows.columns.intersection(["sku", "photos"]):
        variants[f"product_{field}"] = above[field]
    alone = rows[~is_variant & ~rows.index.isin(parents)]
    return pd.concat([variants, alone]).fillna("").sort_index()
