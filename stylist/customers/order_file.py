"""Bring in what customers bought or rated, as feedback for the taste model."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from django.db import transaction
from django.utils import timezone

from catalog.formats.garment_cells import read_stock
from core.bulk import insert_rows
from core.progress import Listener
from core.tables.cells import read_one_or_zero
from core.tables.columns import Field
from core.tables.dates import DateReader
from core.tables.frames import map_distinct
from core.tables.rows import read_columns
from recommender.feedback import Bought, Pair, record_feedback_in_bulk, record_purchases
from recommender.models import Feedback, Origin, Shopper, Verdict
from stylist.customers.email_column import EMAIL, read_email
from stylist.customers.garment_finder import GarmentFinder
from stylist.customers.models import WRITE_STEP, Purchase
from stylist.customers.refunds import of_the_order, refunded_lines
from stylist.shop.models import Shop

_PAIR = ["shopper", "garment"]


class OrderFile:
    """A table of order lines, or with a "liked" column, of ratings. `save` writes it."""

    FIELDS = (
        EMAIL,
        Field(
            "sku",
            "SKU",
            """lineitem sku, sku, variant sku, product sku, item sku, article id, item code,
            product code, product id""",
        ),
        Field("name", "Garment’s name", "lineitem name, product name, item name, product, item"),
        Field(
            "date",
            "Date",
            "created at, order date, date, ordered at, purchase date, purchased at, paid at",
        ),
        Field("order", "Order number", "order number, order id, order, order no, order name"),
        Field("order", "Order number", "name", lambda value: any(map(str.isdigit, value))),
        Field("quantity", "Quantity", "lineitem quantity, quantity, qty"),
        Field("status", "Order status", "financial status, order status, payment status, status"),
        Field(
            "line_status", "Line status", "lineitem fulfillment status, line status, item status"
        ),
        Field("cancelled", "Cancelled", "cancelled at, canceled at, cancelled, canceled"),
        Field("refunded", "Line refunded", "refunded, returned, is refunded, is returned"),
        Field("refunded_amount", "Amount refunded", "refunded amount, refund amount"),
        Field("price", "Line price", "lineitem price, unit price, item price, price"),
        Field("liked", "Liked (1 or 0)", "liked, like"),
    )

    def __init__(self, path: Path, mapping: Mapping[str, str], encoding: str = "") -> None:
        self.rows = rows = read_columns(
            path, self.FIELDS, mapping=mapping, one_of=("sku", "name"), encoding=encoding
        )
        table = rows.table
        self._is_ratings = table.has("liked")

        emails = rows.convert(of_the_order(table, "email"), read_email)
        shoppers = map_distinct(emails, dict(Shopper.objects.values_list("user__email", "pk")).get)
        rows.set_aside(shoppers.isna(), "No customer has its email address. Import them first.")
        finder = GarmentFinder()
        named = zip(table.get("sku"), table.get("name"), strict=True)
        dates = of_the_order(table, "date")
        lines = rows.usable(
            shopper=shoppers,
            garment=rows.convert(pd.Series(named, emails.index, object), finder.find),
            at=rows.convert(dates, DateReader(dates.unique(), Shop.current().zone).read),
            liked=rows.convert(
                table.get("liked"), read_one_or_zero if self._is_ratings else _always
            ),
            refunded=refunded_lines(table),
            bought=map_distinct(table.get("quantity"), read_stock),
        ).astype({"shopper": int, "garment": int, "liked": bool, "bought": bool})
        # A gift card or a child's coat says nothing about what its buyer wears.
        lines["shows_taste"] = lines["garment"].isin(finder.adult_clothing) | self._is_ratings
        self._lines = _settle_returns(lines).sort_values(_PAIR)

    @property
    def counts(self) -> list[tuple[str, int]]:
        lines = self._lines
        likes = lines[lines["liked"] & lines["shows_taste"] & ~lines["refunded"]]
        return [
            ("Rows matched", len(lines)),
            ("Customers", lines["shopper"].nunique()),
            ("Likes", len(likes.drop_duplicates(_PAIR))),
            ("Refunded", int(lines["refunded"].sum())),
        ]

    def save(self, *, progress: Listener) -> None:
        """Write whole shoppers at a time. Doing it again changes nothing."""
        shoppers = self._lines["shopper"]
        steps = shoppers.searchsorted(shoppers) // WRITE_STEP
        written = 0
        for _, lines in self._lines.groupby(steps):
            with transaction.atomic():
                if self._is_ratings:
                    _record_verdicts(lines, Origin.IMPORT)
                else:
                    _store_purchases(lines[lines["at"].notna()])
                    _record_purchases(lines[lines["shows_taste"]])
            written += len(lines)
            progress("Importing orders", written, len(shoppers))


def _always(cell: str) -> bool:
    return True


def _settle_returns(lines: pd.DataFrame) -> pd.DataFrame:
    """Tills write a return as a line of its own, with a negative quantity."""
    returns = ~lines["bought"]
    balance = (1 - 2 * returns).groupby([lines["shopper"], lines["garment"]]).transform("sum")
    return lines.assign(refunded=lines["refunded"] | (balance <= 0))[~returns]


def _values(lines: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(lines[column].tolist() for column in columns), strict=True)


def _store_purchases(lines: pd.DataFrame) -> None:
    # Of two sizes in one order, the one that was kept counts.
    key = [*_PAIR, "at"]
    rows = _values(lines.sort_values("refunded").drop_duplicates(key), *key, "refunded")
    changed = "old.refunded <> excluded.refunded"
    insert_rows(
        Purchase, [*key, "refunded"], rows, unique=key, update=["refunded"], only_if=changed
    )


def _record_verdicts(lines: pd.DataFrame, origin: str) -> None:
    # A row with no date cannot show that it is newer than what we hold, so it only fills gaps.
    undated = lines["shopper"][lines["at"].isna()].unique().tolist()
    decided = Feedback.objects.filter(shopper__in=undated).exclude(verdict=Verdict.PASSED)
    held = set(decided.values_list(*_PAIR))
    now = timezone.now()
    counted = lines[lines["shows_taste"] & ~lines["refunded"]]
    counted["verdict"] = counted["liked"].map({True: Verdict.LIKED, False: Verdict.PASSED})
    rows = [
        (shopper, garment, verdict, at or now)
        for shopper, garment, verdict, at in _values(counted, *_PAIR, "verdict", "at")
        if at or (shopper, garment) not in held
    ]
    record_feedback_in_bulk(rows=rows, origin=origin)


def _record_purchases(lines: pd.DataFrame) -> None:
    latest: dict[Pair, Bought | None] = dict.fromkeys(_values(lines, *_PAIR))
    undated = lines[lines["at"].isna() & ~lines["refunded"]]
    latest |= dict.fromkeys(_values(undated, *_PAIR), (None, ""))
    kept = Purchase.objects.filter(shopper__in=lines["shopper"].unique().tolist(), refunded=False)
    for shopper, garment, at in kept.order_by("at").values_list("shopper", "garment", "at"):
        if (shopper, garment) in latest:
            latest[shopper, garment] = at, ""
    record_purchases(latest=latest)
