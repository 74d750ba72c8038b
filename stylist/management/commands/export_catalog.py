from typing import Any

from catalog.export import export_lines
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Print the catalogue as CSV, a garment a row. import_catalog reads it back unchanged."

    def handle(self, *args: Any, **options: Any) -> None:
        self.print_lines(export_lines())
