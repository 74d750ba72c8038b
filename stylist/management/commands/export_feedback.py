from typing import Any

from stylist.customers.exports import feedback_lines
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Print every like, pass and dislike as CSV. import_feedback reads it back."

    def handle(self, *args: Any, **options: Any) -> None:
        self.print_lines(feedback_lines())
