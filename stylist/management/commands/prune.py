from typing import Any

from stylist.earnings.totals import store_totals
from stylist.management.base import ShopCommand
from stylist.operations.pruning import prune
from stylist.operations.pruning.ledger import prune_ledger


class Command(ShopCommand):
    help = "Delete now whatever is past its time. The workers do so by themselves."

    def handle(self, *args: Any, **options: Any) -> None:
        store_totals()
        prune_ledger()
        prune()
