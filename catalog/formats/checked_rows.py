"""Read every cell that bears on price, stock or status, and set aside the rows in doubt."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from catalog.formats.drafts import BadRow, VariantDraft
from catalog.formats.limits import MAX_LENGTHS, too_long
from catalog.formats.price_cells import RowPriceReader, ShopSettings
from catalog.formats.stock_cells import read_row_status, read_row_stock
from core.tables.cells import NO_VALUE, plain_id, read_id
from core.tables.frames import convert_cells
from core.tables.prices import PriceReader
from core.tables.problems import RowProblem

AMOUNT_FIELDS = ("price", "sale_price", "former_price")
STOCK_FIELDS = ("stock", "availability", "shared_stock", "sold_out", "tracked", "backorders")

_DATE_FIELDS = ("sale_starts", "sale_ends")
_PRICE_FIELDS = (*AMOUNT_FIELDS, "discount", "discount_percent", "on_sale", *_DATE_FIELDS)
_STATUS_FIELDS = ("status", "visibility", "variant_status", "hidden")
_ERRORS = ("#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
_NO_SKU = NO_VALUE - {"na"}
_IDENTITY_FIELDS = ("sku", "product", "name", "size", "colour")


class CheckedRows:
    """`rows` is as a format gives it. `frame` holds those that can be used."""

    def __init__(self, rows: pd.DataFrame, shop: ShopSettings, decimal_mark: str = "") -> None:
        self.frame = rows
        stated = self.column("problem")
        self._causes: dict[int, str] = stated[stated != ""].to_dict()
        amounts = PriceReader(
            self._distinct(AMOUNT_FIELDS), currency=shop.currency, decimal_mark=decimal_mark
        )
        prices = RowPriceReader(amounts, self._distinct([*_DATE_FIELDS, "other_dates"]), shop)
        self._refuse_spreadsheet_errors()
        self._refuse_long_cells()
        checked = {
            "sku": self._check(self.column("sku"), _read_sku),
            "product": self._check(self.column("product"), read_id),
            "prices": self._check_together(_PRICE_FIELDS, prices.read),
            "row_stock": self._check_together([*STOCK_FIELDS, "status"], read_row_stock),
            "row_status": self._check_together(_STATUS_FIELDS, read_row_status),
        }
        for row in rows.index[checked["product"] == ""]:
            self._causes.setdefault(row, "It has no sku and no name.")
        is_bad = rows.index.isin(self._causes)
        self.bad_rows = self._describe(rows[is_bad])
        self.notes = amounts.notes
        self.frame = self.frame.assign(**checked)[~is_bad]

    @property
    def statuses(self) -> list[str]:
        return self.frame["row_status"].tolist()

    def variants(self, sizes: Sequence[str]) -> list[VariantDraft]:
        """One for each row."""
        fields = ("sku", "variant_id", "prices", "row_stock", "other_sku", "link_query")
        return [
            VariantDraft(sku, store_id, size, price, former, ends_at, stock, None, other_sku, query)
            for size, sku, store_id, (price, former, ends_at), stock, other_sku, query in zip(
                sizes, *(self.column(field).tolist() for field in fields), strict=True
            )
        ]

    def column(self, field: str) -> pd.Series:
        if field in self.frame:
            return self.frame[field]
        return pd.Series("", index=self.frame.index, dtype=object)

    def _distinct(self, fields: Sequence[str]) -> set[str]:
        return {cell for field in fields for cell in self.column(field).unique()}

    def _refuse_spreadsheet_errors(self) -> None:
        """A formula that failed leaves a code such as #REF!, which is nobody's name or brand."""
        for field in self.frame.columns.difference(
            [*_PRICE_FIELDS, *STOCK_FIELDS, *_STATUS_FIELDS]
        ):
            if not (failed := self.frame[field].isin(_ERRORS)).any():
                continue
            if field in _IDENTITY_FIELDS:
                for row, error in self.frame[field][failed].items():
                    self._causes.setdefault(row, f"Its {field} is the spreadsheet error {error}")
            self.frame = self.frame.assign(**{field: self.frame[field].mask(failed, "")})

    def _refuse_long_cells(self) -> None:
        for field, most in MAX_LENGTHS.items():
            if field in self.frame and max(map(len, self.frame[field].tolist()), default=0) > most:
                for row in self.frame.index[self.frame[field].map(len) > most]:
                    self._causes.setdefault(row, too_long(field))

    def _check(self, column: pd.Series, read: Callable[[Any], Any]) -> pd.Series:
        """Read a column, noting the rows where `read` raises ValueError."""
        values, causes = convert_cells(column, read)
        self._causes = causes | self._causes
        return values

    def _check_together(self, fields: Sequence[str], read: Callable[..., Any]) -> pd.Series:
        """`read` takes, by name, a row's cells for those of the fields that have a column."""
        present = [field for field in fields if field in self.frame]
        if not present:
            return pd.Series([read()] * len(self.frame), self.frame.index, object)
        rows = zip(*(self.frame[field].tolist() for field in present), strict=True)
        return self._check(
            pd.Series(rows, self.frame.index, object),
            lambda cells: read(**dict(zip(present, cells, strict=True))),
        )

    def _describe(self, bad: pd.DataFrame) -> list[BadRow]:
        cells = bad.reindex(columns=["sku", "variant_id", "product", "name"], fill_value="")
        described: dict[int, BadRow] = {}
        for row, sku, store_id, product, name in cells.itertuples():
            codes = (*(described[row].codes if row in described else ()), plain_id(sku), store_id)
            described[row] = BadRow(RowProblem(row, self._causes[row]), codes, (product, name))
        return list(described.values())


def _read_sku(cell: str) -> str:
    """People fill the cell with a dash where there is none, and dashes are not one garment."""
    return "" if cell.lower() in _NO_SKU else read_id(cell)
