"""Read the quantities, money and statuses of an order export into one frame of numbers."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from core.tables.cells import NO_VALUE, YES_OR_NO, read_id
from core.tables.prices import PriceReader
from core.tables.rows import Rows
from stylist.customers.files.order_statuses import (
    ITEM,
    LINE_TYPES,
    NO_ITEM,
    RETURN,
    STATUSES,
    Status,
)
from stylist.customers.files.refunds import Item, share_refund, share_refund_of_net
from stylist.customers.order_lines import plain_order_number
from stylist.shop.models import Shop

_COUNT = re.compile(r"([-−+]?\d{1,4})(?:[.,]0{1,2}|[.,]0{4,})?(?: ?(?:x|pcs?|pieces?))?", re.I)
_NEGATIVE = re.compile(r"([^\d−-]*)[−-](.*\d.*)|\((.*)\)|(.*\d)-")  # -£5, (5.00) or 5.00-
_LISTED_REFUND = re.compile(r"amount:(-?[\d.]+)")  # as in "amount:30|reason:…;amount:5|…"
_A_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d\d|[^\W\d]{3}.*\d{4}")


class OrderCells:
    """A cell that is not understood sets its row aside, or its whole order if it speaks for it."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._table = rows, rows.table
        self._currency = Shop.current().currency
        self.numbers = rows.convert(self._table.get("order"), _read_order_number).fillna("")
        self.orders = self._group_rows(self.numbers)
        self.emails = self.of_the_order("email")
        # Two tills may give one number to different customers.
        buyers = pd.factorize(self.emails.to_numpy())[0]
        self.orders = self.orders * (len(buyers) + 1) + buyers
        self.types = rows.convert(self._table.get("line_type"), LINE_TYPES.read).fillna(ITEM)

    def of_the_order(self, field: str) -> pd.Series:
        """Shopify writes what holds for a whole order on its first line only."""
        own = self._table.get(field)
        if not (self._table.has(field) and self._table.has("order")):
            return own
        firsts = own.mask(own == "").groupby(self.orders).transform("first")
        return own.mask((own == "") & firsts.notna(), firsts)

    def read_items(self, garments: pd.Series) -> pd.DataFrame:
        """The fields of `Item`, with a negative quantity for a return and 0 if it is unpaid."""
        status = self._status()
        quantity, refunded = self._quantities()
        amount, is_negative = self._amounts(quantity)
        is_return = is_negative | (quantity < 0) | (self.types == RETURN)
        quantity = quantity.abs()
        flagged, own_refund = self._line_refunds(quantity)
        is_undone = (status == Status.REFUNDED) | self._flags(self.of_the_order("cancelled"))
        refunded = np.maximum(refunded, flagged).clip(upper=quantity).mask(is_undone, quantity)
        items = pd.DataFrame({"garment": garments, "quantity": quantity, "amount": amount})
        items["refunded_quantity"] = refunded
        items["refunded_amount"] = (amount * refunded / quantity).fillna(0)
        items["refund_is_guessed"] = False

        is_unpaid = status.isin([Status.WAITING, Status.UNPAID]) & ~is_undone & ~is_return
        # An order that lists its returns has said all there is to say.
        lists_returns = self._anywhere(is_return & (garments >= 0))
        is_sale = ~(is_unpaid | is_return | (self.types == NO_ITEM))
        is_open = is_sale & self._anywhere(is_sale & ~is_undone) & ~lists_returns
        self._share_refunds(items, is_open, own_refund)
        is_explained = self._anywhere((items["refunded_quantity"] + items["refunded_amount"]) > 0)
        self._report_vague_refunds(is_open & (status == Status.PARTLY_REFUNDED) & ~is_explained)
        items["quantity"] = items["quantity"].mask(is_return, -quantity).mask(is_unpaid, 0)
        items.loc[is_return | is_unpaid, ["refunded_quantity", "refunded_amount"]] = 0
        return items

    def _group_rows(self, numbers: pd.Series) -> pd.Series:
        """A code for each order. A row without a number is an order of its own."""
        codes = pd.Series(pd.factorize(numbers.to_numpy())[0], numbers.index)
        return codes.mask(numbers == "", -1 - np.arange(len(numbers)))

    def _anywhere(self, test: pd.Series) -> pd.Series:
        return self.orders.isin(self.orders[test])

    def _sum(self, values: pd.Series) -> pd.Series:
        return values.groupby(self.orders).transform("sum")

    def _numbers(self, cells: pd.Series, read: Callable[[str], Any]) -> pd.Series:
        return self._rows.convert(cells, read).astype(float)

    def _field(self, field: str, read: Callable[[str], Any] | None = None) -> pd.Series:
        """A column of numbers, or of money unless `read` is given. NaN where it is blank."""
        if not self._table.has(field):
            return pd.Series(np.nan, self.orders.index)
        cells = self._table.get(field)
        return self._numbers(cells, read) if read else self._money(cells)

    def _money(self, cells: pd.Series) -> pd.Series:
        prices = PriceReader(cells.unique(), currency=self._currency)
        return self._numbers(cells, partial(_read_money, prices))

    def _status(self) -> pd.Series:
        fields = [f for f in ("status", "order_status", "fulfilment") if self._table.has(f)]
        said = {f: self._numbers(self.of_the_order(f), _read_status) for f in fields}
        said["line_status"] = self._field("line_status", _read_status)
        status = pd.DataFrame(said).max(axis=1)
        if "status" not in said or said["status"].isna().all():
            return status.where(status > Status.SOLD, Status.SOLD)
        self._rows.set_aside(status.isna(), "Its status is blank.")
        # That an order has been sent does not show that it was paid.
        return status.mask(
            (said["status"] == Status.WAITING) & (status == Status.SOLD), Status.WAITING
        )

    def _quantities(self) -> tuple[pd.Series, pd.Series]:
        """How many were bought, and how many of them are said to be refunded."""
        kept = self._field("kept_quantity", _read_count)
        stated = self._field("refunded_quantity", _read_count).abs()
        quantity = self._field("quantity", _read_count).fillna(kept + stated.fillna(0)).fillna(1)
        refunded = stated.fillna(quantity - kept).fillna(0).clip(lower=0)
        # A line with nothing left was bought, at least once, and taken off.
        is_emptied = quantity == 0
        return quantity.mask(is_emptied, 1).astype(int), refunded.mask(is_emptied, 1).astype(int)

    def _amounts(self, quantity: pd.Series) -> tuple[pd.Series, pd.Series]:
        """What was paid for each line, and whether it was written as negative."""
        price, stated = self._field("price"), self._field("amount")
        is_negative = (price < 0) | (stated < 0)
        discount = self._field("discount").abs().fillna(0)
        priced = (price * quantity).abs() - discount
        amount = priced.fillna(stated.abs()) if self._is_net else stated.abs().fillna(priced)
        if not self._table.has("price", "amount") and self._table.has("total"):
            total = self._field("total")
            is_shared = self._is_said_once(total) & self.orders.duplicated(keep=False)
            return total.abs().mask(is_shared), total < 0
        if self._table.has("order_discount"):
            whole = self._field("order_discount").abs().groupby(self.orders).transform("first")
            share = (whole - self._sum(discount)).clip(lower=0) / self._sum(amount)
            amount *= 1 - share.fillna(0).clip(upper=1)
        return amount.clip(lower=0), is_negative

    @property
    def _is_net(self) -> bool:
        """Whether the only quantity is that left after refunds."""
        has = self._table.has
        return has("kept_quantity") and not has("quantity", "refunded_quantity")

    def _is_said_once(self, values: pd.Series) -> pd.Series:
        """Whether a value is the whole order's: on its first line, and the same wherever else."""
        by_order = values.groupby(self.orders)
        return by_order.transform("min").eq(by_order.transform("max")) & ~self._anywhere(
            values.isna() & ~self.orders.duplicated()
        )

    def _flags(self, cells: pd.Series) -> pd.Series:
        return self._numbers(cells, _read_flag) > 0

    def _line_refunds(self, quantity: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The pieces, and the money, that a line's own cells say were refunded."""
        flag = self._field("refunded", _read_flag).fillna(0)
        is_count = (flag <= quantity) & (flag % 1 == 0)
        pieces = quantity.where(flag == 1, flag.where(is_count, 0)).astype(int)
        return pieces, self._field("line_refund").abs().fillna(flag.mask(is_count))

    def _share_refunds(self, items: pd.DataFrame, is_open: pd.Series, own: pd.Series) -> None:
        """Turn amounts refunded into pieces and shares, in `items`."""
        refund = self._money(self.of_the_order("refunded_amount")).abs()
        refund = refund.mask(self._table.get("refunded_amount") == "")
        if not ((refund > 0) | (own > 0)).any():
            return
        is_whole = self._is_said_once(refund) & ~self._anywhere(own > 0)
        refund = refund.groupby(self.orders).transform("first").where(is_whole, own.fillna(refund))
        todo = is_open & (refund > 0)
        total = self._money(self.of_the_order("total")[todo & is_whole])
        # A refund that is one line's own is shared with no other.
        sharing = self.orders.where(is_whole, self.orders.min() - 1 - np.arange(len(items)))
        lines = items.assign(sharing=sharing, refund=refund, total=total)[todo]
        groups = defaultdict(list)
        for row, *item, group, amount, whole in lines.itertuples():
            groups[group].append((row, Item(*item), amount, whole))
        share = share_refund_of_net if self._is_net else share_refund
        shared: dict[int, Item] = {}
        for members in groups.values():
            rows, theirs, amounts, totals = zip(*members, strict=True)
            shared.update(zip(rows, share(theirs, amounts[0], totals[0]), strict=True))
        if shared:
            changed = pd.DataFrame(list(shared.values()), list(shared))
            items.loc[changed.index] = changed.astype(items.dtypes)

    def _report_vague_refunds(self, is_vague: pd.Series) -> None:
        names_lines = self._table.has("refunded", "refunded_quantity", "kept_quantity")
        if is_vague.any() and not names_lines:
            self._rows.set_aside(
                is_vague & (self._sum(is_vague.astype(int)) > 1),
                "Its order was partly refunded, and the file does not say which line or how much.",
            )


def _read_order_number(text: str) -> str:
    return plain_order_number(read_id(text))


def _read_status(text: str) -> Status | None:
    return STATUSES.read(text.removeprefix("wc-"))


def _read_count(text: str) -> int | None:
    if text.lower() in NO_VALUE:
        return None
    if not (count := _COUNT.fullmatch(text)):
        raise ValueError(f"The quantity “{text[:40]}” is not a whole number.")
    return int(count[1].replace("−", "-"))


def _read_money(prices: PriceReader, text: str) -> float | None:
    if listed := _LISTED_REFUND.findall(text):
        return sum(abs(float(amount)) for amount in listed)
    negative = _NEGATIVE.fullmatch(text) if len(text) < 100 else None
    amount = prices.read("".join(negative.groups("")) if negative else text)
    return None if amount is None else float(amount) * (-1 if negative else 1)


def _read_flag(text: str) -> float:
    """1 for a yes, a date or a word such as "returned". A number stays as it is."""
    if text.lower() in NO_VALUE or text.startswith("0000-00-00"):
        return 0
    if (answer := YES_OR_NO.get(text)) is not None:
        return answer
    if (status := STATUSES.get(text)) in (Status.REFUNDED, Status.SOLD) or _A_DATE.match(text):
        return status != Status.SOLD
    if re.fullmatch(r"-?\d{1,8}([.,]\d\d?)?", text):
        return abs(float(text.replace(",", ".")))
    raise ValueError(f"“{text[:40]}” does not say whether it was refunded or cancelled.")
