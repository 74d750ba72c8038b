from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from stylist.management.base import ShopCommand
from stylist.operations.backups import BackupError, restore


class Command(ShopCommand):
    help = "Fill a new, stopped shop from a backup, on either database."
    checks_keys = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            restore(path=file)
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        self.say("Restored. Mailings are on hold until staff confirm on the Mail page.")
