"""The catalogue as arrays, kept in each process's memory and brought up to date when it changes."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import chain, compress
from typing import Any

import numpy as np
from django.db.models import FloatField, Q
from django.db.models.functions import Cast
from scipy import sparse

from catalog.attributes import ATTRIBUTES, Mark, split_values
from catalog.garment_table import GarmentTable, loaded_ids
from catalog.language.value_kinds import is_kind_of
from catalog.models import CATALOG, DETAILS, HANDLES, Garment
from core.arrays import Floats, Indices, Mask, positions_in
from core.memory import remember_last
from core.versions import cached_on


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A row for each of `loaded_ids`, on sale or not; a column for every value in use.

    `matrix[row, column]` is 1/k where the garment has that value among k for its attribute, so
    several values share one unit of evidence and a blank attribute has none.
    """

    ids: Indices

    on_sale: Mask
    prices: Floats  # NaN where there is none
    size_lists: tuple[str, ...]  # each distinct "S|M"
    size_list_of: Indices  # a row's index into size_lists
    marked_until: dict[Mark, Floats]  # timestamps, since a mark ends without any write
    has_photo: Mask

    # These and `ids` stay the same objects through changes of price and stock.
    products: Indices  # equal for the colours of one product
    values: list[tuple[str, str]]  # a column's attribute and name, grouped by attribute
    columns: dict[tuple[str, str], int]
    attribute_of: Indices  # each column's index into ATTRIBUTES
    matrix: sparse.csr_array
    by_column: sparse.csc_array  # the same matrix

    @classmethod
    def empty(cls) -> "Snapshot":
        offers, descriptions = np.zeros(0, _OFFER), np.zeros((0, 1 + len(ATTRIBUTES)), object)
        return cls(np.zeros(0, np.int64), **_offered(offers), **_described(descriptions))

    def __len__(self) -> int:
        return len(self.ids)

    def having(self, attribute: str, *names: str) -> Mask:
        """Which rows have any of these values."""
        mask = np.zeros(len(self), bool)
        starts, rows = self.by_column.indptr, self.by_column.indices
        for name in names:
            if (column := self.columns.get((attribute, name))) is not None:
                mask[rows[starts[column] : starts[column + 1]]] = True
        return mask

    def having_kind_of(self, attribute: str, *names: str) -> Mask:
        """What a shopper means by these values: "blue" takes in Navy and Denim blue."""
        theirs = [value for held, value in self.values if held == attribute]
        kinds = [value for name in names for value in theirs if is_kind_of(attribute, value, name)]
        return self.having(attribute, *names, *kinds)

    def matrix_of(self, garments: Sequence[Sequence[str]]) -> sparse.csr_array:
        """Rows like those of `matrix`, from any garments' cells in the order of ATTRIBUTES. A value
        that has no column is left out."""

        @cache
        def entries(attribute: str, cell: str) -> list[tuple[int, float]]:
            values = {(attribute, name) for name in split_values(cell)}
            return [(self.columns[v], 1 / len(values)) for v in values if v in self.columns]

        rows = [[*chain(*map(entries, ATTRIBUTES, cells))] for cells in garments]
        columns, shares = np.array([*chain(*rows)], np.float32).reshape(-1, 2).T
        parts = shares.copy(), columns.astype(np.int32), np.cumsum([0, *map(len, rows)])
        return sparse.csr_array(parts, shape=(len(rows), len(self.values)))

    def rows_of(self, ids: Sequence[int] | Indices) -> Indices:
        """The row of each garment id, or -1 if it is long retired or newer than this snapshot."""
        return positions_in(self.ids, ids)

    def garments(self, rows: Iterable[int]) -> list[Garment]:
        """The garments at these rows, in the same order, by one query."""
        ids = [int(self.ids[row]) for row in rows]
        found = Garment.objects.in_bulk(ids)
        return [found[pk] for pk in ids if pk in found]


@cached_on(CATALOG)
def current_snapshot() -> Snapshot:
    ids = loaded_ids()
    described = _last_described(_descriptions.entries(ids))
    return Snapshot(ids, **_offered(_offers.entries(ids)), **described)


# Each list of sizes that this process has met, and its number. Text would be slow to copy.
_size_lists = {"": 0}
_OFFER = np.dtype(
    [
        ("on_sale", bool),
        ("price", np.float64),
        ("sizes", np.int32),
        ("new_until", np.float64),
        ("reduced_until", np.float64),
        ("has_photo", bool),
    ]
)


def _read_offer(
    on_sale: bool,
    price: float | None,
    sizes: str,
    new_until: datetime | None,
    reduced_until: datetime | None,
    has_former_price: bool,
    has_photo: bool,
) -> tuple[Any, ...]:
    new = new_until.timestamp() if new_until else 0
    reduced = np.inf if has_former_price else reduced_until.timestamp() if reduced_until else 0
    size_list = _size_lists.setdefault(sizes, len(_size_lists))
    return on_sale, price, size_list, new, reduced, has_photo


_offers = GarmentTable(
    versions=[CATALOG],
    fields=[
        *(Garment.ON_SALE, Cast("price", FloatField()), "sizes", "new_until", "reduced_until"),
        *(Q(former_price__isnull=False), ~Q(photos=[])),
    ],
    convert=_read_offer,
    dtype=_OFFER,
    blank=(False, None, 0, 0, 0, False),
)
_descriptions = GarmentTable(
    versions=[DETAILS, HANDLES],
    fields=["product", *ATTRIBUTES],
    convert=lambda *cells: list(map(sys.intern, cells)),  # Equal cells then share their memory.
    dtype=object,
    blank=[""] * (1 + len(ATTRIBUTES)),
)


def _offered(offers: np.ndarray) -> dict[str, Any]:
    is_in_use = np.bincount(offers["sizes"]) > 0
    return {
        "on_sale": offers["on_sale"].copy(),
        "prices": offers["price"].copy(),
        "size_lists": tuple(compress(list(_size_lists), is_in_use)),
        "size_list_of": (np.cumsum(is_in_use) - 1)[offers["sizes"]],
        "marked_until": {Mark.NEW: offers["new_until"], Mark.REDUCED: offers["reduced_until"]},
        "has_photo": offers["has_photo"].copy(),
    }


def _described(descriptions: np.ndarray) -> dict[str, Any]:
    products, *cells = descriptions.T.tolist()
    names, blocks = zip(*map(encode_cells, cells), strict=True)
    values = [(kind, name) for kind, own in zip(ATTRIBUTES, names, strict=True) for name in own]
    matrix = sparse.hstack(blocks, format="csr")
    return {
        "products": _factorise([key or row for row, key in enumerate(products)])[1],
        "values": values,
        "columns": {value: column for column, value in enumerate(values)},
        "attribute_of": np.repeat(np.arange(len(ATTRIBUTES)), list(map(len, names))),
        "matrix": matrix,
        "by_column": matrix.tocsc(),
    }


_last_described = remember_last(_described)


def _factorise(cells: Sequence[Any]) -> tuple[list[Any], Indices]:
    """The distinct cells, and each cell's index among them."""
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    return list(codes), np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells))


def encode_cells(cells: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """The values in cells such as "a|b", and a row for each cell with their shares in it."""
    distinct, codes = _factorise(cells)
    held = [set(split_values(cell)) for cell in distinct]
    names = sorted(set().union(*held))
    columns = {name: column for column, name in enumerate(names)}
    block = sparse.csr_array(
        (
            [1 / len(values) for values in held for _ in values],
            [columns[name] for values in held for name in sorted(values)],
            np.cumsum([0, *map(len, held)]),
        ),
        shape=(len(distinct), len(names)),
    )
    return names, block[codes]
