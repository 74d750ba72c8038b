from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recommender.outfits.looks import import_looks
from recommender.outfits.retrain import retrain_outfits
from stylist.management.base import TableCommand


class Command(TableCommand):
    help = "Add the looks in a table of look, sku rows, and retrain the outfit model."

    def handle(self, *, file: Path, encoding: str, **_: Any) -> None:
        imported = import_looks(path=file, encoding=encoding)
        self.list_problems(imported.problems)
        if not imported.added + imported.known:
            raise CommandError("The file holds no look that can be used.")
        retrain_outfits()
        self.say(f"{imported} The outfit model is up to date.")
