"""Read an export of orders into order lines."""

from decimal import Decimal

import numpy as np
import pandas as pd

from core.progress import Listener
from core.queries import ids_by
from core.tables.dates import DateReader, has_time
from core.tables.frames import map_distinct
from core.tables.rows import Rows
from recommender.models import Shopper
from stylist.customers.files.email_column import DELETED, read_email
from stylist.customers.files.garment_finder import Found, GarmentFinder, Naming
from stylist.customers.files.layout import Choices
from stylist.customers.files.order_cells import OrderCells
from stylist.customers.files.order_statuses import NO_ITEM
from stylist.customers.files.table_file import REPEATED, TableFile, in_steps, values_of
from stylist.customers.order_lines import Line
from stylist.customers.orders import adult_clothing_among, apply_order_lines
from stylist.customers.suppressions import find_deleted
from stylist.shop.models import Shop

SALES, REFUNDED, RETURNS, UNPAID = "Sales", "Refunded or cancelled", "Returns", "Not paid"
NO_ITEMS = "Postage, payments and the like"


class OrderFile(TableFile):
    def __init__(self, rows: Rows, choices: Choices) -> None:
        self.rows = rows
        lines = _read_lines(rows, choices)
        outcomes = _outcomes(lines)
        self.counts = rows.count(outcomes, (SALES, REFUNDED, RETURNS, UNPAID, REPEATED, NO_ITEMS))
        # The database writes fastest in the order of its indexes.
        keys = lines[["shopper", "garment_id"]][~outcomes.isin([REPEATED, NO_ITEMS])]
        self._lines = lines.loc[keys.sort_values(list(keys.columns)).index]
        self.notes = _notes(self._lines)

    def save(self, *, name: str, progress: Listener) -> None:
        overruled = 0
        for part in in_steps(self._lines, "Importing orders", progress):
            money = {
                c: map_distinct(part[c].round(3), _exactly) for c in ("amount", "refunded_amount")
            }
            rows = values_of(part.assign(**money), *Line._fields)
            overruled += apply_order_lines(lines=list(map(Line._make, rows)))
        if overruled:
            self.notes.append(
                f"Sales undone by a return, or by a refund we knew of: {overruled:,}."
            )


def find_garments(rows: Rows, which: pd.Series) -> pd.DataFrame:
    """The fields of `Found` for each row. Where there is none, the garment's id is negative."""
    cells = rows.table.frame.filter(Naming._fields)
    codes = cells.groupby(list(cells.columns), sort=False).ngroup()
    namings = cells[~codes.duplicated()].reindex(columns=Naming._fields, fill_value="")
    distinct = list(map(Naming._make, namings.to_numpy()))
    finder, found = GarmentFinder(), [Found(-1 - code) for code in range(len(distinct))]

    def find(code: int) -> None:
        found[code] = finder.find(distinct[code])

    rows.convert(codes[which], find)
    frame = pd.DataFrame(found, columns=list(Found._fields), dtype=object)
    return frame.astype({"garment_id": int}).iloc[codes].set_axis(which.index)


def _read_lines(rows: Rows, choices: Choices) -> pd.DataFrame:
    """The fields of `Line` for each usable row, and its shopper's id if they have one yet."""
    cells = OrderCells(rows)
    is_item = cells.types != NO_ITEM
    emails = rows.convert(cells.emails, read_email)
    addresses = set(emails.dropna().unique())
    ids = ids_by(Shopper.objects.all(), "user__email", addresses)
    rows.set_aside(emails.isin(find_deleted(addresses - ids.keys())), DELETED)
    found = find_garments(rows, is_item)
    items = cells.read_items(found["garment_id"])
    return rows.usable(
        email=emails,
        shopper=map_distinct(emails, ids.get).astype(float),
        order=cells.orders,
        order_number=cells.numbers,
        is_item=is_item,
        **_read_times(rows, cells, choices),
        **{name: found[name] for name in Found._fields},
        **{name: items[name] for name in items.columns.drop("garment")},
    )


def _read_times(rows: Rows, cells: OrderCells, choices: Choices) -> dict[str, pd.Series]:
    texts = cells.of_the_order("date")
    if rows.table.has("time"):
        lacks_time = (texts != "") & ~map_distinct(texts, has_time).astype(bool)
        texts = texts.mask(lacks_time, (texts + " " + cells.of_the_order("time")).str.strip())
    dates = DateReader(texts.unique(), Shop.current().zone, choices.day_first)
    return {"at": rows.convert(texts, dates.read), "has_time": map_distinct(texts, has_time)}


def _outcomes(lines: pd.DataFrame) -> pd.Series:
    quantity = lines["quantity"]
    tests = {
        NO_ITEMS: ~lines["is_item"],
        REPEATED: _repeats(lines),
        UNPAID: quantity == 0,
        RETURNS: quantity < 0,
        REFUNDED: lines["refunded_quantity"] >= quantity,
    }
    labels = np.array([*tests, SALES], dtype=object)
    positions = np.select(list(tests.values()), list(range(len(tests))), len(tests))
    return pd.Series(labels[positions], lines.index, object)


def _repeats(lines: pd.DataFrame) -> pd.Series:
    """Where exports were joined, an order comes twice. The copy with more refunded is the later."""
    key = ["order", "garment_id", "size", "is_return"]
    starts_copy = lines["order"].ne(lines["order"].shift())
    lines = lines.assign(copy=starts_copy.cumsum(), is_return=lines["quantity"] < 0)
    twice = lines[lines["order"].isin(lines["order"][starts_copy & lines["order"].duplicated()])]
    # Two returns on different days are two returns.
    twice = twice.assign(is_return=twice["at"].astype(str).where(twice["is_return"], ""))
    ranked = twice.assign(is_paid=twice["quantity"] != 0)
    ranked = ranked.sort_values(["is_paid", "refunded_quantity", "refunded_amount", "copy"])
    is_repeat = ranked["copy"] != ranked.groupby(key)["copy"].transform("last")
    return is_repeat.reindex(lines.index, fill_value=False).astype(bool)


def _notes(lines: pd.DataFrame) -> list[str]:
    is_paid, is_kept = lines["quantity"] != 0, lines["refunded_quantity"] < lines["quantity"]
    garments = lines["garment_id"][is_kept]
    strangers = lines["email"][is_paid & lines["shopper"].isna()]
    facts = {
        "New customers, who will not be mailed": strangers.nunique(),
        "Sales of childrenswear or other goods, which say nothing of taste": (
            ~garments.isin(adult_clothing_among(garments.unique().tolist()))
        ).sum(),
        "Lines whose refund is judged from the order’s refunded amount, and may be wrong": (
            lines["refund_is_guessed"].sum()
        ),
        "Sales with no date, which cannot show on the results page": (
            lines["at"][is_kept].isna().sum()
        ),
    }
    return [f"{fact}: {number:,}." for fact, number in facts.items() if number]


def _exactly(amount: float) -> Decimal | None:
    return None if np.isnan(amount) else Decimal(f"{amount:.3f}")
