from typing import Any

from stylist.customers.exports import shopper_lines
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Print every customer and their consent as CSV. import_shoppers reads it back."

    def handle(self, *args: Any, **options: Any) -> None:
        self.print_lines(shopper_lines())
