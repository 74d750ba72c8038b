"""Read a table of verdicts, such as our own export of feedback."""

import pandas as pd
from django.db import transaction
from django.utils import timezone

from core.progress import Listener
from core.queries import ids_by
from core.tables.cells import YES_OR_NO, read_one_or_zero
from core.tables.dates import DateReader
from core.tables.frames import map_distinct
from core.tables.rows import Rows
from recommender.feedback import record_feedback_in_bulk, restore_purchases
from recommender.models import Feedback, Origin, Shopper, Verdict
from stylist.customers.files.email_column import read_email
from stylist.customers.files.layout import Choices
from stylist.customers.files.order_file import find_garments
from stylist.customers.files.table_file import REPEATED, TableFile, in_steps, values_of
from stylist.customers.models import OrderLine
from stylist.shop.models import Shop

_LABELS = {Verdict.LIKED: "Likes", Verdict.PASSED: "Passes", Verdict.DISLIKED: "Dislikes"}
_PAIR = ["shopper", "garment"]


class RatingFile(TableFile):
    def __init__(self, rows: Rows, choices: Choices) -> None:
        self.rows, table = rows, rows.table
        emails = rows.convert(table.get("email"), read_email)
        ids = ids_by(Shopper.objects.all(), "user__email", emails.dropna().unique())
        shoppers = map_distinct(emails, ids.get)
        rows.set_aside(shoppers.isna(), "No customer has its email address. Import them first.")
        texts = [*table.get("date").unique(), *table.get("bought_at").unique()]
        dates = DateReader(texts, Shop.current().zone, choices.day_first)
        garments = find_garments(rows, shoppers.notna())["garment_id"]
        liked = rows.convert(table.get("liked"), read_one_or_zero).eq(True)
        disliked = rows.convert(table.get("disliked"), YES_OR_NO.read).eq(True) & ~liked
        origins = table.get("origin")
        self._ratings = ratings = rows.usable(
            email=emails,
            shopper=shoppers,
            garment=garments,
            verdict=liked.astype(int) - disliked.astype(int),
            at=rows.convert(table.get("date"), dates.read),
            origin=origins.where(origins.isin(Origin.values), Origin.IMPORT.value),
            bought_at=rows.convert(table.get("bought_at"), dates.read),
            bought_size=table.get("bought_size"),
        )
        outcomes = ratings["verdict"].map(_LABELS).mask(ratings.duplicated(_PAIR), REPEATED)
        self.counts = rows.count(outcomes, [*_LABELS.values(), REPEATED])
        self.notes = []

    def save(self, *, name: str, progress: Listener) -> None:
        for ratings in in_steps(self._ratings, "Importing ratings", progress):
            with transaction.atomic():
                _record(ratings)


def _record(ratings: pd.DataFrame) -> None:
    # Where the orders themselves are here, they know best what was bought and kept.
    buyers = ratings["shopper"][
        ratings["bought_at"].notna() | (ratings["origin"] == Origin.PURCHASE)
    ]
    ordered = set(OrderLine.objects.filter(shopper__in=set(buyers)).values_list(*_PAIR))
    # A row with no date cannot show that it is newer than what we hold, so it only fills gaps.
    decided = Feedback.objects.filter(shopper__in=set(ratings["shopper"][ratings["at"].isna()]))
    held = set(decided.exclude(verdict=Verdict.PASSED).values_list(*_PAIR))
    now = timezone.now()
    for origin, given in ratings.groupby("origin"):
        rows = [
            (shopper, garment, verdict, at or now)
            for shopper, garment, verdict, at in values_of(given, *_PAIR, "verdict", "at")
            if at or (shopper, garment) not in held
            if origin != Origin.PURCHASE or (shopper, garment) not in ordered
        ]
        record_feedback_in_bulk(rows=rows, origin=str(origin))
    bought = values_of(ratings, *_PAIR, "bought_at", "bought_size")
    restore_purchases(
        bought={(s, g): (at, size) for s, g, at, size in bought if at and (s, g) not in ordered}
    )
