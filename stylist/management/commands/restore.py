from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from stylist.customers.opt_out_file import UnusableOptOuts
from stylist.management.base import ShopCommand
from stylist.operations.backups import BackupError, restore


class Command(ShopCommand):
    help = "Fill a new, stopped shop from a backup, on either database."
    checks_keys = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--opt-outs",
            action="append",
            default=[],
            type=Path,
            metavar="FILE",
            help="the old data folder's opt-outs.jsonl; the one in this data folder is always read",
        )

    def handle(self, *, file: Path, opt_outs: list[Path], **_: Any) -> None:
        try:
            replay = restore(path=file, opt_out_files=opt_outs)
        except (BackupError, UnusableOptOuts, OSError) as error:
            raise CommandError(error) from error
        self.say("Restored. Mailings are on hold until staff confirm on the Mail page.")
        if replay.files:
            self.say(f"Opt-outs and deletions since the backup: {len(replay.opt_outs):,}.")
        else:
            self.say(
                "No opt-outs.jsonl was read, so whoever unsubscribed or left after the backup is"
                " back. If you have that file, restore into a new shop again, with --opt-outs."
            )
        if replay.damaged_lines:
            self.say(f"Damaged lines that could not be repeated: {replay.damaged_lines:,}.")
