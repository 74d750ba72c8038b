from typing import Any

from recommender.refitting import refit_taste
from stylist.customers.commands import ImportCommand
from stylist.customers.orders import OrderFile
from stylist.customers.rows import Progress


class Command(ImportCommand[OrderFile]):
    help = "Import ratings (email, sku, liked) or an export of orders, and refit the taste model."
    reader = OrderFile

    def save(self, file: OrderFile, progress: Progress, options: dict[str, Any]) -> None:
        file.save(progress=progress)
        refit_taste()
