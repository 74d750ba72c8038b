from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core.queries import ids_by
from core.tables.columns import Field
from core.tables.csv_output import csv_lines
from core.tables.rows import read_columns
from recommender.models import Shopper
from stylist.mail.kinds.weekly import PICKS
from stylist.mail.pick_exports import subscribers, weekly_picks
from stylist.management.base import TableCommand
from stylist.shop.models import Shop

HEADER = ("email", "rank", "sku", "name", "price", "link", "photo", "reason")
MOST_PICKS = 100


class Command(TableCommand):
    help = (
        "Print the picks that the weekly mail would choose now, for each email row of a file or "
        "for every subscriber. Nothing is recorded."
    )
    needs_file = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--count", type=int, default=PICKS, help="picks for each shopper")

    def handle(self, *, file: Path | None, encoding: str, count: int, **_: Any) -> None:
        if not 1 <= count <= MOST_PICKS:
            raise CommandError(f"--count must be from 1 to {MOST_PICKS}.")
        self._shop, self._unserved = Shop.current(), 0
        emails = subscribers(self._shop) if file is None else self._read_emails(file, encoding)
        self.print_lines(csv_lines(HEADER, self._rows(emails, count)))
        if self._unserved:
            self.say(
                f"No picks for {self._unserved:,} of {len(emails):,} shoppers: they have not "
                "liked or bought anything, there is nothing new within their limits, or they "
                "are held out for a test."
            )

    def _read_emails(self, file: Path, encoding: str) -> dict[int, str]:
        """Each shopper once, in the file's order and spelling."""
        rows = read_columns(file, [Field.named("email")], encoding=encoding)
        emails = rows.table.get("email")
        addresses = emails.str.lower()
        ids = rows.look_up(
            addresses, ids_by(Shopper.objects.all(), "user__email", addresses), "shopper"
        )
        known = rows.usable(pk=ids, email=emails).drop_duplicates("pk")
        self.list_problems(rows.problems)
        if rows.problems and known.empty:
            raise CommandError("No row names a shopper.")
        return dict(zip(map(int, known["pk"]), known["email"], strict=True))

    def _rows(self, emails: Mapping[int, str], count: int) -> Iterator[tuple[object, ...]]:
        for email, picks in weekly_picks(emails=emails, count=count, shop=self._shop):
            self._unserved += not picks
            for rank, (garment, card, reason) in enumerate(picks, start=1):
                facts = garment.sku, card.name, garment.price, card.link, card.photo
                yield email, rank, *facts, reason
