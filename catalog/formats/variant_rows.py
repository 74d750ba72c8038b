"""What shop systems' exports have in common: options, sale periods and parent rows."""

from collections.abc import Iterable

import pandas as pd

from catalog.formats.drafts import DRAFT
from core.tables.columns import header_key
from core.tables.frames import map_distinct
from core.tables.table import first_filled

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
