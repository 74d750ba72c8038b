from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.importing.drafts import UnreadableFile
from recommender.outfits.looks import import_looks
from recommender.outfits.training import retrain_outfits
from stylist.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Add the looks in a table of look, sku rows, and retrain the outfit model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a table with look and sku columns")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            imported = import_looks(path=file)
        except UnreadableFile as error:
            raise CommandError(error) from error
        for row, message in imported.problems:
            self.say(f"Row {row}: {message}")
        if not imported.added + imported.known:
            raise CommandError("The file holds no look that can be used.")
        retrain_outfits()
        self.say(f"{imported} The outfit model is up to date.")
