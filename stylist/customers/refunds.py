"""Tell which order lines were refunded, cancelled or returned."""

import re
from collections.abc import Callable

import pandas as pd

from core.tables.cells import is_yes
from core.tables.frames import convert_cells, map_distinct
from core.tables.prices import PriceReader
from core.tables.table import Table, spread

_UNDONE = re.compile(r"refunded|void|cancel|return|restock|expired|failed|charge.?back", re.I)
# A refund is of what was paid, which a discount brings below the line's listed price.
_LOWEST_SHARE_PAID = 0.7


def of_the_order(table: Table, field: str) -> pd.Series:
    """Shopify writes what holds for a whole order on its first line only."""
    own, orders = table.get(field), table.get("order")
    if not table.has(field) or not table.has("order"):
        return own
    return own.where((own != "") | (orders == ""), spread(own, orders))


def refunded_lines(table: Table) -> pd.Series:
    statuses = of_the_order(table, "status")
    refunded = _test(statuses, _is_undone) | _test(table.get("line_status"), _is_undone)
    refunded |= _test(of_the_order(table, "cancelled"), is_yes)
    refunded |= _test(table.get("refunded"), lambda cell: is_yes(cell.strip("0.,")))
    return refunded | _covered_by_partial_refund(table)


def _is_undone(status: str) -> bool:
    return bool(_UNDONE.search(status)) and not status.lower().startswith(("partial", "not"))


def _covered_by_partial_refund(table: Table) -> pd.Series:
    """An export gives a refund's amount, but not its lines.

    A line at exactly that price is the one. Failing that, each line that the amount could cover
    counts as refunded: a missed like does less harm than a false one.
    """
    amounts, prices = _amounts(of_the_order(table, "refunded_amount")), _amounts(table.get("price"))
    orders = table.get("order")
    exact = (amounts > 0) & (amounts == prices)
    explained = orders.isin(set(orders[exact]) - {""})
    covered = (amounts > 0) & ~(amounts < prices * _LOWEST_SHARE_PAID)
    return exact | (covered & ~explained)


def _amounts(column: pd.Series) -> pd.Series:
    amounts, _ = convert_cells(column, PriceReader(column.unique()).read)
    return amounts.astype(float)


def _test(column: pd.Series, test: Callable[[str], bool]) -> pd.Series:
    return map_distinct(column, test).astype(bool)
