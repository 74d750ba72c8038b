from argparse import ArgumentParser
from typing import Any

from core.progress import Listener
from stylist.customers.customer_file import CustomerFile
from stylist.management.import_command import ImportCommand


class Command(ImportCommand[CustomerFile]):
    help = "Import existing customers: email and, if known, gender, age and consent. Sends nothing."
    reader = CustomerFile

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--consented",
            action="store_true",
            help="vouch that everyone agreed to mail, if the file has no consent column",
        )

    def save(self, file: CustomerFile, progress: Listener, options: dict[str, Any]) -> None:
        file.save(name=options["file"].name, vouched=options["consented"], progress=progress)
        if "consent" not in file.rows.mapping and not options["consented"]:
            self.say("The file has no consent column, so it subscribes nobody. See --consented.")
