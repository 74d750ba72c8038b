"""What `import_shoppers` and `import_feedback` share."""

from typing import Any, Generic, TypeVar

from django.core.management.base import CommandError

from core.progress import Listener, progress_bar
from stylist.customers.customer_file import CustomerFile
from stylist.customers.order_file import OrderFile
from stylist.management.base import MappedTableCommand

File = TypeVar("File", CustomerFile, OrderFile)


class ImportCommand(MappedTableCommand, Generic[File]):
    reader: type[File]

    def handle(self, **options: Any) -> None:
        file: File = self.reader(options["file"], dict(options["map"]), options["encoding"])
        problems = file.rows.problems
        self.list_problems(problems)
        if problems and not any(number for _, number in file.counts):
            raise CommandError("No row could be imported.")
        with progress_bar() as progress:
            self.save(file, progress, options)
        counts = (*file.counts, ("Rows left out", len(problems)))
        self.say(" ".join(f"{label}: {number:,}." for label, number in counts))

    def save(self, file: File, progress: Listener, options: dict[str, Any]) -> None:
        raise NotImplementedError
