from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.attributes import split_values
from catalog.importing.drafts import Problem, UnreadableFile
from catalog.importing.spreadsheet import csv_lines
from recommender.outfits.looks import ids_by_sku, read_columns
from recommender.outfits.models import FEWEST_PIECES, MOST_PIECES
from recommender.outfits.training import retrain_outfits
from recommender.outfits.wardrobe import current_wardrobe
from stylist.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "For each row's skus, written a|b|c, print the mean compatibility of their pairs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a table with a skus column")
        parser.add_argument("--codes", action="store_true", help="use the binary codes alone")

    def handle(self, file: Path, codes: bool, **options: Any) -> None:
        try:
            sheet, problems = read_columns(file, "skus")
        except UnreadableFile as error:
            raise CommandError(error) from error
        cells = sheet.get("skus")
        ids = ids_by_sku(sku for cell in cells for sku in split_values(cell))
        retrain_outfits()
        wardrobe = current_wardrobe()
        score = wardrobe.rail.score_by_codes if codes else wardrobe.rail.score

        scores = []
        for row, cell in zip(cells.index, cells, strict=True):
            skus = set(split_values(cell))
            if unknown := sorted(sku for sku in skus if sku not in ids):
                problems.append(Problem(row, f"No garment is {unknown[0]!r}."))
                scores.append("")
            elif not FEWEST_PIECES <= len(skus) <= MOST_PIECES:
                problems.append(Problem(row, f"It needs {FEWEST_PIECES} to {MOST_PIECES} skus."))
                scores.append("")
            else:
                rows = wardrobe.snapshot.rows_of(sorted(ids[sku] for sku in skus))
                scores.append(f"{score(rows):.6f}")
        lines = csv_lines(["skus", "score"], zip(cells, scores, strict=True))
        self.stdout.write("".join(lines), ending="")
        for row, message in sorted(problems):
            self.say(f"Row {row}: {message}")
        if problems and not any(scores):
            raise CommandError("No row could be scored.")
