from argparse import ArgumentParser
from typing import Any

from stylist.customers.files.customer_file import CustomerFile
from stylist.customers.models import CustomerUpload
from stylist.management.import_command import ImportCommand


class Command(ImportCommand):
    help = "Import existing customers: email and, if known, gender, age and consent. Sends nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--consented",
            action="store_true",
            help="vouch that everyone agreed to mail, if the file has no consent column",
        )

    def handle(self, *, consented: bool, **options: Any) -> None:
        file = self.import_file(CustomerUpload.Kind.CUSTOMERS, options, vouched=consented)
        if isinstance(file, CustomerFile) and file.is_silent and not consented:
            self.say("The file has no consent column, so it subscribes nobody. See --consented.")
