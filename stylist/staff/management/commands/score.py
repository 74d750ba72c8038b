from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.core.management.base import CommandError
from django.db.models import QuerySet

from catalog.bulk import in_chunks
from catalog.importing.formats.sheet import Sheet
from catalog.importing.spreadsheet import csv_lines
from catalog.importing.tables import UnreadableFile, drop_overflowing, read_table
from catalog.models import Garment
from recommender.bulk import score_pairs
from recommender.models import Shopper
from stylist.commands import Command as BaseCommand

MOST_ROWS = 5_000_000


class Command(BaseCommand):
    help = "For each email, sku row, print the log-odds that the shopper likes the garment."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a table with email and sku columns")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            table, overflowing = drop_overflowing(read_table(file, max_rows=MOST_ROWS))
        except (UnreadableFile, OSError) as error:
            raise CommandError(error) from error
        sheet = Sheet(table)
        if missing := [column for column in ("email", "sku") if not sheet.has(column)]:
            raise CommandError(f"{file} has no {' or '.join(missing)} column.")

        emails, skus = sheet.get("email"), sheet.get("sku")
        shopper_ids = _ids(Shopper.objects.all(), "user__email", emails.str.lower())
        garment_ids = _ids(Garment.objects.all(), "sku", skus)
        scores = score_pairs(shopper_ids=shopper_ids, garment_ids=garment_ids)
        cells = ("" if np.isnan(score) else f"{score:.6f}" for score in scores)
        rows = zip(emails, skus, cells, strict=True)
        self.stdout.write("".join(csv_lines(["email", "sku", "score"], rows)), ending="")

        problems: list[tuple[Any, str]] = [(p.row, p.message) for p in overflowing]
        problems += [(row, f"No shopper is {e!r}.") for row, e in emails[shopper_ids < 0].items()]
        problems += [(row, f"No garment is {s!r}.") for row, s in skus[garment_ids < 0].items()]
        for row, message in sorted(problems):
            self.say(f"Row {row}: {message}")
        if problems and np.isnan(scores).all():
            raise CommandError("No row could be scored.")


def _ids(rows: QuerySet[Any], field: str, keys: pd.Series) -> np.ndarray:
    """The id of the row with each key, or -1."""
    found: dict[str, int] = {}
    for chunk in in_chunks(keys.unique().tolist(), 5000):
        found.update(rows.filter(**{f"{field}__in": chunk}).values_list(field, "pk"))
    return np.array([found.get(key, -1) for key in keys], np.int64)
