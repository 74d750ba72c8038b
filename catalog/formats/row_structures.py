"""The ways in which exports spread one product over several rows or columns."""

from collections.abc import Iterable

import pandas as pd

from catalog.formats.drafts import SOLD_OUT
from catalog.formats.stock_cells import read_stock
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, look_up

_PARENTS_OWN = ("product", "store_id", "name", "link", "audience", "status", "visibility")
_NOT_INHERITED = ("sku", "variant_id", "photos", "stock", "colourway")
_SALE = ("sale_price", "sale_starts", "sale_ends", "former_price")


def fold_parents(rows: pd.DataFrame, parents: pd.Series) -> pd.DataFrame:
    """Let variants take over from their parent rows. `parents` holds each one's row number, or 0.

    A variant keeps its own values and inherits the rest, but for the name, which is the parent's.
    It is hidden if either row says so.
    """
    is_variant = parents != 0
    variants = rows[is_variant].copy()
    above = rows.loc[parents[is_variant]].set_axis(variants.index)
    has_own_price = Table(variants).get("price") != ""
    if "colour" in rows:
        variants["colourway"] = variants["colour"]
    if "status" in rows:
        variants["variant_status"] = variants["status"]
    for field in rows.columns.difference(_NOT_INHERITED):
        own, inherited = variants[field], above[field]
        if field in _PARENTS_OWN:
            variants[field] = inherited if field == "audience" else first_filled(inherited, own)
        else:
            inherited = inherited.mask(has_own_price, "") if field in _SALE else inherited
            variants[field] = first_filled(own, inherited)
    for field in rows.columns.intersection(["sku", "photos"]):
        variants[f"product_{field}"] = above[field]
    alone = rows[~is_variant & ~rows.index.isin(parents)]
    return pd.concat([variants, alone]).fillna("").sort_index()


def fold_following_rows(fields: Table) -> pd.DataFrame:
    """For a product's row that its variants' and images' follow. `role` says which is which."""
    rows, roles = fields.frame.copy(), fields.get("role").str.lower()
    numbers = pd.Series(rows.index, rows.index)
    products = numbers.where(roles == "product").ffill().fillna(0).astype(int)
    rows["problem"] = fields.blank().mask(products == 0, "No product's row stands above it.")
    is_known = roles.isin(["product", "variant", "image"])
    rows.loc[~is_known, "problem"] = "It is not marked as a product, a variant or an image."
    is_image = (roles == "image") & (products != 0)
    if "photos" in rows:
        in_gallery = is_image | (roles == "product")
        galleries = rows["photos"][in_gallery].groupby(products).agg("\n".join)
        rows["photos"] = first_filled(look_up(numbers, galleries.to_dict()), rows["photos"])
    return fold_parents(rows[~is_image], products.where(roles == "variant", 0)[~is_image])


def add_up_stock(columns: Iterable[pd.Series]) -> pd.Series:
    """The counts of several locations as one. A cell that is no count is kept, to be reported."""
    frame = pd.concat(list(columns), axis=1)
    return map_distinct(pd.Series(frame.itertuples(index=False, name=None), frame.index), _total)


def _total(cells: tuple[str, ...]) -> str:
    total = 0
    for cell in filter(None, cells):
        try:
            stock = read_stock(cell)
        except ValueError:
            return cell
        if isinstance(stock, int):
            total += stock
        elif stock not in (None, SOLD_OUT):
            return cell
    return str(total) if any(cells) else ""
