from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from stylist.management.base import ShopCommand, naming_a_full_disk
from stylist.operations.backups import BackupError, back_up


class Command(ShopCommand):
    help = (
        "Write every table, every photo and the signing key to one file. The shop may be running."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            with naming_a_full_disk(file.absolute().parent):
                back_up(path=file)
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        self.say(f"Wrote {file}. It holds personal data and the signing key, so keep it private.")
