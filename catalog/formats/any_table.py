"""Any other table, read through a mapping of fields to columns."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

import pandas as pd

from catalog.attributes import ATTRIBUTES
from catalog.formats.fields import AVAILABILITY_HEADERS
from catalog.formats.garment_cells import read_photos, slug
from catalog.formats.size_cells import read_sizes, without_options
from core.tables.columns import describe_columns, header_key
from core.tables.frames import map_distinct
from core.tables.problems import UnreadableFile
from core.tables.table import Table, first_filled, spread

NAME = "Table"
TEMPLATE_NAME = "Stylist template"

_MORE_PHOTOS = re.compile(
    r"(additional|extra|other|more)?(image|photo|picture|img|pic)s?(url|link)?s?\d*(url)?"
)


def is_template(table: Table) -> bool:
    return all(map(table.has, ("sku", "name", *ATTRIBUTES)))


def variants(table: Table, mapping: Mapping[str, str]) -> pd.DataFrame:
    if not mapping.keys() & {"sku", "name", "product", "photos"}:
        raise UnreadableFile(
            "No column says which garment a row is. Name the one that holds its sku or its name. "
            + describe_columns(table.frame)
        )
    rows = pd.DataFrame({field: table.frame[column] for field, column in mapping.items()})
    if "photos" in rows:
        spare = (column for column in table.frame.columns if column not in mapping.values())
        more = [column for column in spare if _MORE_PHOTOS.fullmatch(header_key(column))]
        rows["photos"] = table.joined(mapping["photos"], *more)
    fields = Table(rows := _as_meant(rows, mapping))
    skus, products, colours = fields.ids("sku"), fields.ids("product"), fields.get("colour")
    unnamed = (skus == "") | (fields.get("size") != "")
    names = map_distinct(fields.get("name").where(unnamed, ""), slug)
    names = first_filled(names, map_distinct(fields.get("photos").where(unnamed, ""), _photo_name))

    # A row is a garment under its own sku, unless it is one size of something larger.
    groups = first_filled(products, names)
    alone = (skus != "") & ~_is_one_size(fields, groups)
    rows["product"] = first_filled(groups, skus)
    several_colours = skus.isin(set(skus[(colours != "") & (colours != spread(colours, skus))]))
    rows["colourway"] = colours.mask(alone & ~several_colours, "")
    rows["key"] = skus.where(alone, "")
    if "size" not in rows:
        rows["product"] += _tell_namesakes_apart(fields, (skus == "") & (products == ""))
    rows["problem"] = _problems(table, fields, alone & ~several_colours)
    return rows


def _as_meant(rows: pd.DataFrame, mapping: Mapping[str, str]) -> pd.DataFrame:
    """Read what some headers imply, and take the sizes out of names, so that their rows fold."""
    is_a_flag = header_key(mapping.get("stock", "")) in map(
        header_key, AVAILABILITY_HEADERS.split(",")
    )
    if is_a_flag and "availability" not in rows and rows["stock"].isin(["", "0", "1"]).all():
        rows = rows.rename(columns={"stock": "availability"})
    if "%" in mapping.get("discount", "") and "discount_percent" not in rows:
        rows = rows.rename(columns={"discount": "discount_percent"})
    if "sale_price" not in rows:  # Then "On sale" says nothing about what is paid.
        rows = rows.drop(columns="on_sale", errors="ignore")
    if "name" in rows and "size" in rows:
        colours = Table(rows).get("colour")
        rows["name"] = list(map(without_options, rows["name"], rows["size"], colours))
    return rows.astype(object)


def _photo_name(cell: str) -> str:
    return next((PurePosixPath(photo.split("?")[0]).stem for photo in read_photos(cell)), "")


def _is_one_size(fields: Table, groups: pd.Series) -> pd.Series:
    """Rows whose sku names one size of a product in one colour."""
    if not fields.has("size"):
        return fields.blank() != ""
    skus, sizes, grouped = fields.ids("sku"), fields.get("size"), fields.get("product") != ""
    garments = groups + "\n" + fields.get("colour").str.lower()
    rows = pd.DataFrame({"garment": garments, "sku": skus, "size": sizes}).drop_duplicates()
    odd = rows.duplicated(["garment", "size"]) | rows.duplicated(["garment", "sku"])
    odd |= map_distinct(rows["size"], lambda cell: len(read_sizes(cell))) != 1
    # With only a name in common, two rows with their own photos are two garments.
    photos = fields.get("photos")
    own_photo = ~grouped & (photos != "") & (photos != spread(photos, garments))
    apart = {*rows["garment"][odd], *garments[own_photo]}
    return (groups != "") & ~garments.isin(apart) & (grouped | garments.duplicated(keep=False))


def _tell_namesakes_apart(fields: Table, by_name: pd.Series) -> pd.Series:
    """A suffix for rows that have only a name to go by, and share it with another garment."""
    suffixes = fields.blank()
    counts: Counter[tuple[str, str]] = Counter()
    numbers: dict[tuple[str, ...], int] = {}
    details = [fields.get(field)[by_name] for field in ("name", "colour", "price", "photos")]
    found = []
    for name, colour, *rest in zip(*details, strict=True):
        namesake = slug(name), colour.lower()
        if (garment := (*namesake, *rest)) not in numbers:
            counts[namesake] += 1
            numbers[garment] = counts[namesake] if name else 1
        found.append(f"~{numbers[garment]}" if numbers[garment] > 1 else "")
    suffixes[by_name] = found
    return suffixes


def _problems(table: Table, fields: Table, by_sku: pd.Series) -> pd.Series:
    skus, names = fields.get("sku"), fields.get("name")
    problems = fields.blank()
    if (is_repeated := skus.duplicated(keep=False) & (skus != "")).any():
        repeats = Table(fields.frame[is_repeated])
        problems[is_repeated] = _contradictions(repeats, by_sku[is_repeated])
    unnamed = table.frame[skus.str.contains(" ") & (names == "") & fields.has("name")]
    remarks = unnamed.index[(unnamed != "").sum(axis=1) == 1]
    problems[remarks] = "It is a heading or a remark, not a garment."
    return problems


def _contradictions(repeats: Table, by_sku: pd.Series) -> pd.Series:
    """A sku may come again with more sizes or photos, but not as something else."""
    skus, names, problems = repeats.get("sku"), repeats.get("name"), repeats.blank()
    variants = skus + "\n" + repeats.joined("product", "size", "colour", "location")
    for field in ("stock", "availability", "price"):
        cells = repeats.get(field)
        firsts = spread(cells, variants)
        message = "An earlier row gives the sku “" + skus + f"” the {field} “" + firsts + "”."
        problems = problems.mask((cells != "") & (cells != firsts), message)
    first_names = spread(names, skus)
    clash = by_sku & (names != "") & (names.str.lower() != first_names.str.lower())
    return problems.mask(clash, "Its sku “" + skus + "” already names “" + first_names + "”.")
