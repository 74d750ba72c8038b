from typing import Any

from recommender.refit import refit_taste
from stylist.customers.models import CustomerUpload
from stylist.management.import_command import ImportCommand


class Command(ImportCommand):
    help = "Import ratings (email, sku, liked) or an export of orders, and refit the taste model."

    def handle(self, **options: Any) -> None:
        self.import_file(CustomerUpload.Kind.ORDERS, options)
        refit_taste()
