"""What `import_shoppers` and `import_feedback` share."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from core.progress import progress_bar
from stylist.customers.files.layout import Choices
from stylist.customers.files.reader import Reader
from stylist.customers.files.table_file import TableFile
from stylist.management.base import MappedTableCommand


class ImportCommand(MappedTableCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        order = parser.add_mutually_exclusive_group()
        for first, example in (("day", "1 February"), ("month", "2 January")):
            order.add_argument(
                f"--{first}-first",
                action="store_true",
                help=f"read 01/02/2030 as {example}, if no row shows which is meant",
            )

    def import_file(
        self, kind: str, options: dict[str, Any], *, vouched: bool = False
    ) -> TableFile:
        day_first = options["day_first"] or (False if options["month_first"] else None)
        choices = Choices(dict(options["map"]), options["encoding"], day_first, vouched)
        reader = Reader(options["file"], kind, choices)
        if reader.recalled:
            recalled = ", ".join(f"{field}={column}" for field, column in reader.recalled.items())
            self.say(f"As chosen before for these headers: {recalled}")
        file = reader.read()
        self.list_problems(file.rows.problems)
        if file.is_all_bad:
            raise CommandError("No row could be imported.")
        with progress_bar() as progress:
            file.save(name=options["file"].name, progress=progress)
        reader.remember()
        self.say(" ".join(f"{label}: {number:,}." for label, number in file.counts))
        for note in file.notes:
            self.say(note)
        return file
