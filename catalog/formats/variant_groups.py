"""Fold variant rows into garments: one for each product in each colour."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

from catalog.attributes import join_values
from catalog.formats import garment_cells
from catalog.formats.drafts import PUBLISHED, GarmentDraft, Variant
from core.tables.cells import MAX_ID_LENGTH, plain_id, read_id
from core.tables.frames import convert_cells, map_distinct
from core.tables.prices import PriceReader
from core.tables.problems import RowProblem

_GIVES = {"sale_price": "price", "stock": "in_stock", "size": "sizes", "product_photos": "photos"}


class VariantGroups:
    """Sets bad rows aside, then groups the rest. `rows` is what a format's `variants` gives."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self._rows = rows
        stated = zip(rows.index, self._column("problem"), strict=True)
        self._causes: dict[int, str] = {row: cause for row, cause in stated if cause}
        prices = PriceReader({*self._column("price"), *self._column("sale_price")})
        self.notes = prices.notes
        checked = {field: self._check(field, read_id) for field in ("sku", "product")}
        checked |= {field: self._check(field, prices.read) for field in ("price", "sale_price")}
        for row in rows.index[checked["product"] == ""]:
            self._causes.setdefault(row, "It has no sku and no name.")
        self._given = frozenset(_GIVES.get(field, field) for field in rows.columns)
        self._rows = rows.assign(**checked).drop(index=list(self._causes))

        owners = self._column("key").where(self._column("key") != "", self._rows["product"])
        colourways = map_distinct(self._column("colourway"), _colourway_suffix)
        self._codes, self._keys = pd.factorize((owners + colourways).to_numpy(dtype=object))
        self._firsts = np.unique(self._codes, return_index=True)[1]

    @property
    def problems(self) -> list[RowProblem]:
        return [RowProblem(*cause) for cause in self._causes.items()]

    def first(self, field: str, convert: Callable[[str], Any] = str) -> list[Any]:
        """Each garment's first value of a field that is not blank, converted."""
        if field not in self._rows:
            return [convert("")] * len(self._keys)
        column = self._rows[field].to_numpy(dtype=object)
        filled = np.flatnonzero(column != "")[::-1]
        firsts = np.full(len(self._keys), "", dtype=object)
        firsts[self._codes[filled]] = column[filled]
        return map_distinct(pd.Series(firsts, dtype=object), convert).tolist()

    def drafts(self, shop_address: str) -> list[GarmentDraft]:
        """The garments, as yet without attributes."""
        given = self._given | ({"variants"} if "sizes" in self._given else set())
        links = self.first("link", lambda link: garment_cells.read_link(link, shop_address))
        if not any(links):  # paths with no shop address say nothing about links
            given -= {"link"}
        drafts = [
            GarmentDraft(
                row=row, key=key, sku="", product=product, given=given, name=name,
                description=description, link=link, status=status,
            )
            for row, key, product, name, description, link, status in zip(
                self._rows.index[self._firsts].tolist(),
                self._keys,
                self.first("product"),
                self.first("name", garment_cells.plain_line),
                self.first("description", garment_cells.plain_text),
                links,
                self.first("status", garment_cells.read_status),
                strict=True,
            )
        ]  # fmt: skip
        members = self._members()
        self._add_offers(drafts, members)
        self._add_photos(drafts, members)
        self._add_skus(drafts, members)
        self._trim_sizes_from_names(drafts, members)
        return drafts

    def mark_blank_stock(self, drafts: list[GarmentDraft]) -> None:
        """So that a blank cell does not put back on sale what an earlier file sold out."""
        stock, sizes = self._column("stock").tolist(), self._each("size", garment_cells.read_sizes)
        for draft, rows in zip(drafts, self._members(), strict=True):
            if blank := [row for row in rows if not stock[row]]:
                draft.uncounted = frozenset(size for row in blank for size in sizes[row])
                if len(blank) == len(rows):
                    draft.given -= {"in_stock"}

    def _members(self) -> list[list[int]]:
        members: list[list[int]] = [[] for _ in self._keys]
        for position, code in enumerate(self._codes.tolist()):
            members[code].append(position)
        return members

    def _add_offers(self, drafts: list[GarmentDraft], members: list[list[int]]) -> None:
        """Stock, sizes and the lowest price that a shopper could pay now."""
        skus, sizes = self._rows["sku"].tolist(), self._each("size", garment_cells.read_sizes)
        stocked, statuses = (
            self._each("stock", garment_cells.read_stock),
            self._each("status", garment_cells.read_status),
        )
        prices = list(
            map(_payable, self._rows["price"].tolist(), self._rows["sale_price"].tolist())
        )
        for draft, rows in zip(drafts, members, strict=True):
            if len(rows) == 1 and not sizes[rows[0]]:
                draft.in_stock, draft.price = stocked[rows[0]], prices[rows[0]]
                continue
            listed = [row for row in rows if statuses[row] == PUBLISHED]
            if listed:
                draft.status = PUBLISHED
            buyable = [row for row in listed or rows if stocked[row]]
            draft.in_stock = bool(buyable)
            draft.price = _lowest(prices[row] for row in buyable or rows)
            draft.sizes = join_values(size for row in buyable for size in sizes[row])
            variants = {(skus[row], size): False for row in rows for size in sizes[row] or ("",)}
            variants |= {(skus[row], size): True for row in buyable for size in sizes[row] or ("",)}
            draft.variants = tuple(
                Variant(sku, size, stock) for (sku, size), stock in variants.items() if sku or size
            )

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

    def _add_skus(self, drafts: list[GarmentDraft], members: list[list[int]]) -> None:
        """The file's sku where it names exactly this garment, else one made from its key."""
        skus = self._rows["sku"].tolist()
        colours = Counter(draft.product for draft in drafts)
        own = [{skus[row] for row in rows} - {""} for rows in members]
        garments_named = Counter(chain.from_iterable(own))
        taken = set(garments_named)
        product_skus = self.first("product_sku", plain_id)
        for draft, found, product_sku in zip(drafts, own, product_skus, strict=True):
            if len(found) == 1 and garments_named[sku := found.pop()] == 1:
                draft.sku = sku
                if not any(variant.size for variant in draft.variants):
                    # Orders name this sku, so keep it unless the key already does.
                    only = Variant(sku, "", draft.in_stock)
                    draft.variants = () if draft.key == sku else (only,)
                continue
            wanted = product_sku if product_sku and colours[draft.product] == 1 else _sku_for(draft)
            draft.sku = next(sku for sku in _numbered(wanted) if sku not in taken)
            taken.add(draft.sku)

    def _trim_sizes_from_names(self, drafts: list[GarmentDraft], members: list[list[int]]) -> None:
        """Feeds title each variant "Oxford Shirt - S"; the garment is the Oxford Shirt."""
        names, sizes = self._column("name").tolist(), self._column("size").tolist()
        for draft, rows in zip(drafts, members, strict=True):
            if (size := sizes[rows[0]]) and names[rows[0]] != names[rows[-1]]:
                name = draft.name.removesuffix(")")
                if name.lower().endswith(size.lower()) and not name[: -len(size)][-1:].isalnum():
                    trimmed = re.sub(r"(?i)[\s,/(|–-]*(?:\bsize:?)?\s*$", "", name[: -len(size)])
                    draft.name = trimmed or draft.name

    def _column(self, field: str) -> pd.Series:
        return self._rows.get(field, pd.Series("", index=self._rows.index, dtype=object))

    def _each(self, field: str, convert: Callable[[str], Any]) -> list[Any]:
        return map_distinct(self._column(field), convert).tolist()

    def _check(self, field: str, read: Callable[[str], Any]) -> pd.Series:
        """Read a field, noting the rows where `read` raises ValueError."""
        values, causes = convert_cells(self._column(field), read)
        self._causes = causes | self._causes
        return values


def _colourway_suffix(colourway: str) -> str:
    return "/" + " ".join(colourway.lower().split())[:50] if colourway else ""


def _payable(price: Decimal | None, sale_price: Decimal | None) -> Decimal | None:
    return sale_price if sale_price and (price is None or sale_price < price) else price


def _lowest(prices: Iterable[Decimal | None]) -> Decimal | None:
    return min((price for price in prices if price is not None), default=None)


def _sku_for(draft: GarmentDraft) -> str:
    return re.sub(r"[\s/|:~]+", "-", draft.key)[: MAX_ID_LENGTH - 10]


def _numbered(sku: str) -> Iterator[str]:
    yield sku
    yield from (f"{sku}-{number}" for number in count(2))
