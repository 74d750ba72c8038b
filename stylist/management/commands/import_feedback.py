from typing import Any

from core.progress import Listener
from recommender.refit import refit_taste
from stylist.customers.order_file import OrderFile
from stylist.management.import_command import ImportCommand


class Command(ImportCommand[OrderFile]):
    help = "Import ratings (email, sku, liked) or an export of orders, and refit the taste model."
    reader = OrderFile

    def save(self, file: OrderFile, progress: Listener, options: dict[str, Any]) -> None:
        file.save(progress=progress)
        refit_taste()
