from typing import Any

from django.core.management.base import CommandError

from catalog.vision.model_files import ModelUnavailable, model_files, prepare_model
from core.progress import progress_bar
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Download and build the photo model now, and print the folder that holds it."
    checks_keys = False  # It needs no database.

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bar() as progress:
                prepare_model(progress=progress)
        except ModelUnavailable as error:
            raise CommandError(error) from error
        self.stdout.write(str(model_files().towers))
