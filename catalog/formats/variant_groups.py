"""Fold variant rows into garments: one for each product in each colour."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from catalog.formats import garment_cells
from catalog.formats.checked_rows import CheckedRows
from catalog.formats.drafts import DRAFT, PUBLISHED, GarmentDraft, VariantDraft, garment_key
from catalog.formats.limits import check_garment_count, check_variant_count
from catalog.formats.size_cells import read_sizes, without_options
from catalog.formats.stock_cells import is_buyable, without_count
from core.tables.cells import MAX_ID_LENGTH, plain_id
from core.tables.frames import map_distinct
from core.tables.table import first_filled


class VariantGroups:
    def __init__(self, rows: CheckedRows) -> None:
        self._checked, self._rows = rows, rows.frame
        owners = first_filled(self._column("key"), self._rows["product"]).tolist()
        keys = np.array(list(map(garment_key, owners, self._column("colourway").tolist())), object)
        self._codes, self._keys = pd.factorize(keys)
        check_garment_count(len(self._keys), have_names="name" in self._rows)
        self._firsts = np.unique(self._codes, return_index=True)[1]

    def first(self, field: str, convert: Callable[[str], Any] = str) -> list[Any]:
        """Each garment's first value of a field that is not blank, converted."""
        if field not in self._rows:
            return [convert("")] * len(self._keys)
        column = self._rows[field].to_numpy(dtype=object)
        filled = np.flatnonzero(column != "")[::-1]
        firsts = np.full(len(self._keys), "", dtype=object)
        firsts[self._codes[filled]] = column[filled]
        return map_distinct(pd.Series(firsts, dtype=object), convert).tolist()

    def drafts(self, shop_address: str, *, is_system_export: bool) -> list[GarmentDraft]:
        """The garments, as yet without attributes."""
        # A row that holds several garments counts for the first.
        row_counts = np.bincount(
            self._codes[~self._rows.index.duplicated()], minlength=len(self._keys)
        )
        drafts = [
            GarmentDraft(
                key=key, product=product, row=row, row_count=row_count, name=name,
                description=description, link=link,
            )
            for key, product, row, row_count, name, description, link in zip(
                self._keys,
                self.first("product"),
                self._rows.index[self._firsts].tolist(),
                row_counts.tolist(),
                self.first("name", garment_cells.plain_line),
                self.first("description", garment_cells.plain_text),
                self.first("link", lambda link: garment_cells.read_link(link, shop_address)),
                strict=True,
            )
        ]  # fmt: skip
        self._add_optional_fields(drafts, is_system_export)
        members = self._members()
        self._add_variants(drafts, members, is_system_export)
        self._add_photos(drafts, members)
        self._add_skus(drafts)
        self._trim_sizes_from_names(drafts, members)
        return drafts

    def _add_optional_fields(self, drafts: list[GarmentDraft], is_system_export: bool) -> None:
        def read_list(cell: str) -> str | None:
            """Only a shop system's blank says that there are none."""
            return garment_cells.read_list(cell) or ("" if is_system_export else None)

        readers: dict[str, Callable[[str], Any]] = {
            "colourway": str,
            "store_id": str,
            "basket": str,
            "tags": read_list,
            "collections": read_list,
            "other_keys": lambda cell: tuple(dict.fromkeys(cell.splitlines())),
        }
        for field in readers.keys() & set(self._rows.columns):
            for draft, value in zip(drafts, self.first(field, readers[field]), strict=True):
                setattr(draft, field, value)

    def _members(self) -> list[list[int]]:
        members: list[list[int]] = [[] for _ in self._keys]
        for position, code in enumerate(self._codes.tolist()):
            members[code].append(position)
        return members

    def _add_variants(
        self, drafts: list[GarmentDraft], members: list[list[int]], is_system_export: bool
    ) -> None:
        sizes, statuses = self._each("size", read_sizes), self._checked.statuses
        check_variant_count(sum(len(found) or 1 for found in sizes))
        by_row = self._checked.variants([found[0] if found else "" for found in sizes])
        has_options, adds_up = is_system_export and "size" in self._rows, "location" in self._rows
        links = self._column("link").tolist()
        for draft, rows in zip(drafts, members, strict=True):
            if len(rows) == 1 and not sizes[rows[0]]:
                draft.status, draft.variants = statuses[rows[0]], (by_row[rows[0]],)
                draft.lists_every_size = has_options and bool(draft.name)
                continue
            said = [statuses[row] for row in rows]
            draft.status = PUBLISHED if PUBLISHED in said else said[0]
            variants, has_own_links = [], links[rows[0]] != links[rows[-1]]
            for row, status in zip(rows, said, strict=True):
                variant = by_row[row]
                if has_own_links:
                    query = garment_cells.query_on_page(links[row], links[rows[0]])
                    variant = replace(variant, link_query=variant.link_query or query)
                if status and draft.status != DRAFT:
                    variant = replace(variant, is_listed=status == PUBLISHED)
                variants += [variant] if len(sizes[row]) < 2 else _each_size(variant, sizes[row])
            draft.variants = _without_repeats(variants, adds_up)
            most_sizes = max(len(sizes[row]) for row in rows)
            is_described = bool(draft.name) and (has_options or most_sizes > 0)
            draft.lists_every_size = is_described or most_sizes > 1

    def _add_photos(self, drafts: list[GarmentDraft], members: list[list[int]]) -> None:
        """A colour's own photos, then those of its product that no other colour claims."""
        own = self._each("photos", garment_cells.read_photos)
        galleries = self.first("product_photos", garment_cells.read_photos)
        claimed: set[tuple[str, str]] = set()
        for draft, rows, gallery in zip(drafts, members, galleries, strict=True):
            photos = own[rows[0]] if len(rows) == 1 else chain.from_iterable(own[r] for r in rows)
            draft.photos = tuple(dict.fromkeys(photos))
            if gallery:
                claimed.update((draft.product, photo) for photo in draft.photos)
        colours = Counter(draft.product for draft in drafts)
        for draft, gallery in zip(drafts, galleries, strict=True):
            if gallery and colours[draft.product] == 1:
                draft.photos = tuple(dict.fromkeys(gallery + draft.photos))
            elif gallery:
                shared = [photo for photo in gallery if (draft.product, photo) not in claimed]
                draft.photos = (*draft.photos, *dict.fromkeys(shared)) or gallery[:1]

    def _add_skus(self, drafts: list[GarmentDraft]) -> None:
        """The file's sku where it names exactly this garment, else one made from its product."""
        colours = Counter(draft.product for draft in drafts)
        own = [{variant.sku for variant in draft.variants} - {""} for draft in drafts]
        garments_named = Counter(chain.from_iterable(own))
        taken = set(garments_named)
        product_skus = self.first("product_sku", plain_id)
        for draft, found, product_sku in zip(drafts, own, product_skus, strict=True):
            if len(found) == 1 and garments_named[sku := found.pop()] == 1:
                draft.sku = sku
                continue
            wanted = product_sku if product_sku and colours[draft.product] == 1 else _sku_for(draft)
            draft.sku = next(sku for sku in _numbered(wanted) if sku not in taken)
            taken.add(draft.sku)

    def _trim_sizes_from_names(self, drafts: list[GarmentDraft], members: list[list[int]]) -> None:
        names, sizes, colours = (self._column(f).tolist() for f in ("name", "size", "colour"))
        for draft, rows in zip(drafts, members, strict=True):
            if size := sizes[first := rows[0]]:
                differ = names[first] != names[rows[-1]]
                draft.name = without_options(draft.name, size, colours[first], is_sure=differ)

    def _column(self, field: str) -> pd.Series:
        return self._checked.column(field)

    def _each(self, field: str, convert: Callable[[str], Any]) -> list[Any]:
        return map_distinct(self._column(field), convert).tolist()


def _each_size(variant: VariantDraft, sizes: Sequence[str]) -> list[VariantDraft]:
    return [replace(variant, size=size, stock=without_count(variant.stock)) for size in sizes]


def _without_repeats(variants: list[VariantDraft], adds_up: bool) -> tuple[VariantDraft, ...]:
    """Rows that nothing tells apart are one variant: the cheapest of them that can be bought."""
    distinct: dict[tuple[str, str, str], VariantDraft] = {}
    for variant in variants:
        earlier = distinct.setdefault(key := (variant.sku, variant.store_id, variant.size), variant)
        if earlier is not variant:
            best, other = sorted((earlier, variant), key=_rank)
            stock = other.stock if best.stock is None else best.stock
            if adds_up and isinstance(best.stock, int) and isinstance(other.stock, int):
                stock = best.stock + other.stock
            distinct[key] = replace(other if best.price is None else best, stock=stock)
    return tuple(distinct.values())


def _rank(variant: VariantDraft) -> tuple[Any, ...]:
    is_off = variant.is_listed is False or not (variant.stock and is_buyable(variant.stock))
    return is_off, variant.price is None, variant.price


def _sku_for(draft: GarmentDraft) -> str:
    """From its product and colour, unless a table gives one sku to several colours."""
    sku = draft.variants[0].sku
    owner = sku if sku and draft.key.startswith(f"{sku}/") else draft.product
    return re.sub(r"[\s/|:~]+", "-", garment_key(owner, draft.colourway))[: MAX_ID_LENGTH - 10]


def _numbered(sku: str) -> Iterator[str]:
    yield sku
    yield from (f"{sku}-{number}" for number in count(2))
