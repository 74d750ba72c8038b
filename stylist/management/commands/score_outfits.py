from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import CommandError

from catalog.attributes import split_values
from catalog.models import Garment
from core.tables.columns import Field
from core.tables.csv_output import csv_lines
from core.tables.rows import read_columns
from recommender.outfits.models import FEWEST_PIECES, MOST_PIECES
from recommender.outfits.retrain import retrain_outfits
from recommender.outfits.stored_wardrobe import current_wardrobe
from stylist.management.base import TableCommand


class Command(TableCommand):
    help = "For each row's skus, written a|b|c, print the mean compatibility of their pairs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--codes", action="store_true", help="use the binary codes alone")

    def handle(self, *, file: Path, encoding: str, codes: bool, **_: Any) -> None:
        rows = read_columns(file, [Field.named("skus")], encoding=encoding)
        cells = rows.table.get("skus")
        ids = Garment.objects.ids_by_sku(sku for cell in cells for sku in split_values(cell))
        retrain_outfits()
        wardrobe = current_wardrobe().including(set(ids.values()))
        score = wardrobe.outfit_index.score_by_codes if codes else wardrobe.outfit_index.score

        def score_cell(cell: str) -> str:
            skus = set(split_values(cell))
            if unknown := sorted(sku for sku in skus if sku not in ids):
                raise ValueError(f"No garment is {unknown[0]!r}.")
            if not FEWEST_PIECES <= len(skus) <= MOST_PIECES:
                raise ValueError(f"It needs {FEWEST_PIECES} to {MOST_PIECES} skus.")
            return f"{score(np.array(wardrobe.rows_of(sorted(ids[sku] for sku in skus)))):.6f}"

        scores = rows.convert(cells, score_cell)
        lines = csv_lines(["skus", "score"], zip(cells, scores, strict=True))
        self.stdout.write("".join(lines), ending="")
        self.list_problems(rows.problems)
        if rows.problems and not any(scores):
            raise CommandError("No row could be scored.")
