from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import CommandError

from catalog.models import Garment
from core.queries import ids_by
from core.tables.columns import Field
from core.tables.csv_output import csv_lines
from core.tables.rows import read_columns
from recommender.bulk_picks import score_pairs
from recommender.models import Shopper
from stylist.management.base import TableCommand


class Command(TableCommand):
    help = "For each email, sku row, print the log-odds that the shopper likes the garment."

    def handle(self, *, file: Path, encoding: str, **_: Any) -> None:
        rows = read_columns(file, [Field.named("email"), Field.named("sku")], encoding=encoding)
        emails, skus = rows.table.get("email"), rows.table.get("sku")
        addresses = emails.str.lower()
        shoppers = ids_by(Shopper.objects.all(), "user__email", addresses)
        shopper_ids = rows.look_up(addresses, shoppers, "shopper")
        garment_ids = rows.look_up(skus, Garment.objects.ids_by_sku(skus), "garment")
        scores = score_pairs(
            shopper_ids=shopper_ids.to_numpy(np.int64, na_value=-1),
            garment_ids=garment_ids.to_numpy(np.int64, na_value=-1),
        )
        cells = ("" if np.isnan(score) else f"{score:.6f}" for score in scores)
        lines = csv_lines(["email", "sku", "score"], zip(emails, skus, cells, strict=True))
        self.stdout.write("".join(lines), ending="")
        self.list_problems(rows.problems)
        if rows.problems and np.isnan(scores).all():
            raise CommandError("No row could be scored.")
