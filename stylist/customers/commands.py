"""What the two import commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.core.management.base import CommandError
from tqdm import tqdm

from catalog.importing.drafts import UnreadableFile
from stylist.commands import Command
from stylist.customers.orders import OrderFile
from stylist.customers.rows import Progress
from stylist.customers.shoppers import CustomerFile

File = TypeVar("File", CustomerFile, OrderFile)


class ImportCommand(Command, Generic[File]):
    reader: type[File]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help="correct a guessed column; the fields are "
            + ", ".join(dict.fromkeys(field.name for field in self.reader.FIELDS)),
        )

    def handle(self, **options: Any) -> None:
        mapping = dict(pair.partition("=")[::2] for pair in options["map"])
        try:
            file: File = self.reader(options["file"], mapping)
        except UnreadableFile as error:
            raise CommandError(error) from error
        problems = file.rows.problems
        for row, message in problems:
            self.say(f"Row {row}: {message}")
        if problems and not any(number for _, number in file.counts):
            raise CommandError("No row could be imported.")
        with tqdm(total=1.0, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
            self.save(file, lambda share: bar.update(share - bar.n), options)
        counts = (*file.counts, ("Rows left out", len(problems)))
        self.say(" ".join(f"{label}: {number:,}." for label, number in counts))

    def save(self, file: File, progress: Progress, options: dict[str, Any]) -> None:
        raise NotImplementedError
