import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.batches.unpack import unpack_path
from catalog.formats import own_export
from catalog.labels.apply import apply_labels
from catalog.labels.imported_labels import adopt_labels
from catalog.models import Batch
from catalog.vision.indexer import index_catalogue
from core.jobs import LeaseLost
from core.progress import progress_bar
from core.tables.frames import read_table
from stylist.mail.alert_schedule import alerts_to_follow
from stylist.mail.models import Mailing
from stylist.mail.runner import MailIsWaiting, finish_mailing
from stylist.management.base import MappedTableCommand
from stylist.publishing.publish_and_mail import import_catalogue

PROBLEMS_SHOWN = 50


class Command(MappedTableCommand):
    help = "Import and publish a table, feed, ZIP or folder. Photo paths are relative to the table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--notify", action="store_true", help="mail shoppers the new garments")
        parser.add_argument("--no-download", action="store_true", help="leave photo URLs alone")
        parser.add_argument("--json", action="store_true", help="print the outcome as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        batch = self._import(options)
        if options["json"]:
            self.stdout.write(json.dumps(_outcome(batch)))
        else:
            self._list_problems(batch)
        if batch.state != Batch.State.PUBLISHED:
            raise CommandError(batch.error or "The batch was discarded before it was published.")
        for note in batch.notes:
            self.say(note)
        if batch.encoding and not batch.encoding.startswith("utf") and not options["encoding"]:
            self.say(f"The text was read as {batch.encoding}. If it looks wrong, see --encoding.")
        if batch.needs_shop_address:
            self.say("The file has no links. Set the shop's address and import it again.")
        self.say(
            f"{batch.format}: {batch.product_count:,} products, {batch.garment_count:,} garments, "
            f"{batch.created_count:,} new, {batch.updated_count:,} updated."
        )
        if rows := batch.describe_rows():
            self.say(rows)
        index_catalogue()
        if batch.format == own_export.NAME:
            adopt_labels(cells=_label_cells(batch))
        apply_labels()
        if alerts := alerts_to_follow(batch):
            self.say(f"{alerts} To send them now, run send_alerts.")
        if options["notify"]:
            self._send_mail(batch)

    def _import(self, options: dict[str, Any]) -> Batch:
        with progress_bar() as show:
            try:
                return import_catalogue(
                    path=options["file"],
                    encoding=options["encoding"],
                    notify=options["notify"],
                    download=not options["no_download"],
                    mapping=dict(options["map"]),
                    listener=show,
                )
            except LeaseLost as error:
                raise CommandError("Staff or another import stopped this one.") from error

    def _send_mail(self, batch: Batch) -> None:
        mailing = Mailing.objects.filter(batch=batch).first()
        try:
            self.say(
                str(finish_mailing(mailing=mailing)) if mailing else "Nothing new to announce."
            )
        except MailIsWaiting as error:
            raise CommandError(str(error)) from error

    def _list_problems(self, batch: Batch) -> None:
        for problem in batch.problems.all()[:PROBLEMS_SHOWN]:
            self.say(str(problem))
        if (more := batch.problems.count() - PROBLEMS_SHOWN) > 0:
            self.say(f"There are {more:,} more problems; --json lists them all.")


def _label_cells(batch: Batch) -> dict[str, str]:
    path = Path(batch.location)
    with unpack_path(path) as upload:
        table = read_table(upload.table or path, only={"sku", "labels"}, encoding=batch.encoding)
    return dict(zip(table.get("sku", ()), table.get("labels", ()), strict=False))


def _outcome(batch: Batch) -> dict[str, Any]:
    errors = list(batch.problems.values("row", "message"))
    return {
        "products": batch.product_count,
        "garments": batch.garment_count,
        "created": batch.created_count,
        "updated": batch.updated_count,
        "rows": sum(batch.row_counts.values()),
        "row_counts": batch.row_counts,
        "notes": batch.notes,
        "errors": [*errors, {"row": None, "message": batch.error}] if batch.error else errors,
    }
