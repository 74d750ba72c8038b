"""The catalogue as arrays, kept in each process's memory until the catalogue changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import FloatField
from django.db.models.functions import Cast
from scipy import sparse

from catalog.attributes import ATTRIBUTES, split_values
from catalog.language.value_kinds import is_kind_of
from catalog.models import CATALOG, Garment
from core.arrays import Floats, Indices, Mask, positions_in
from core.versions import cached_on


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A row for every garment, on sale or not, in order of id; a column for every value in use.

    `matrix[row, column]` is 1/k where the garment has that value among k for its attribute, so
    several values share one unit of evidence and a blank attribute has none.
    """

    ids: Indices
    on_sale: Mask
    prices: Floats  # NaN where there is none
    products: Indices  # equal for the colours of one product
    size_lists: list[str]  # each distinct "S|M"
    size_list_of: Indices  # a row's index into size_lists
    values: list[tuple[str, str]]  # a column's attribute and name, grouped by attribute
    matrix: sparse.csr_array

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def columns(self) -> dict[tuple[str, str], int]:
        return {value: column for column, value in enumerate(self.values)}

    @cached_property
    def attribute_of(self) -> Indices:
        """Each column's index into ATTRIBUTES."""
        return np.array([ATTRIBUTES.index(attribute) for attribute, _ in self.values], np.intp)

    @cached_property
    def _by_column(self) -> sparse.csc_array:
        return self.matrix.tocsc()

    def having(self, attribute: str, *names: str) -> Mask:
        """Which rows have any of these values."""
        mask = np.zeros(len(self), bool)
        starts, rows = self._by_column.indptr, self._by_column.indices
        for name in names:
            if (column := self.columns.get((attribute, name))) is not None:
                mask[rows[starts[column] : starts[column + 1]]] = True
        return mask

    def having_kind_of(self, attribute: str, *names: str) -> Mask:
        """What a shopper means by these values: "blue" takes in Navy and Denim blue."""
        theirs = [value for held, value in self.values if held == attribute]
        kinds = [value for name in names for value in theirs if is_kind_of(attribute, value, name)]
        return self.having(attribute, *names, *kinds)

    def rows_of(self, ids: Sequence[int] | Indices) -> Indices:
        """The row of each garment id, or -1 for a garment newer than this snapshot."""
        return positions_in(self.ids, ids)

    def garments(self, rows: Iterable[int]) -> list[Garment]:
        """The garments at these rows, in the same order, by one query."""
        ids = [int(self.ids[row]) for row in rows]
        found = Garment.objects.in_bulk(ids)
        return [found[pk] for pk in ids if pk in found]


@cached_on(CATALOG)
def current_snapshot() -> Snapshot:
    fields = ("pk", "amount", "product", "sizes", *ATTRIBUTES)
    garments = Garment.objects.annotate(amount=Cast("price", FloatField())).order_by("pk")
    rows = list(garments.values_list(*fields))
    ids, prices, products, sizes, *cells = zip(*rows, strict=True) if rows else [()] * len(fields)
    blocks = [_encode(column) for column in cells]
    size_lists, size_list_of = _factorise(sizes)
    on_sale = list(Garment.objects.on_sale().order_by().values_list("pk", flat=True))
    return Snapshot(
        ids=np.array(ids, np.int64),
        on_sale=np.isin(np.array(ids, np.int64), on_sale),
        prices=np.array(prices, np.float64),
        products=_factorise([key or pk for pk, key in zip(ids, products, strict=True)])[1],
        size_lists=size_lists,
        size_list_of=size_list_of,
        values=[
            (attribute, name)
            for attribute, (names, _) in zip(ATTRIBUTES, blocks, strict=True)
            for name in names
        ],
        matrix=sparse.hstack([block for _, block in blocks], format="csr"),
    )


def _factorise(cells: Sequence[str]) -> tuple[list[str], Indices]:
    """The distinct cells, and each cell's index among them."""
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    return list(codes), np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells))


def _encode(cells: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """One attribute's value names, and its block of the matrix."""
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
