import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from catalog.batches.waiting_arrivals import waiting_batch
from catalog.models import Batch
from core.progress import progress_bar
from recommender.refit import refit_taste
from stylist.management.base import ShopCommand
from stylist.stores.connection import drop_held_reading
from stylist.stores.models import Part, Store
from stylist.stores.sync import sync

NOT_CONNECTED = "No store is connected. Staff connect one under Settings, Store."


class Command(ShopCommand):
    help = "Read the connected store now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--full", action="store_true", help="compare everything, and not only what has changed"
        )

    def handle(self, *, full: bool, **_: Any) -> None:
        store, began = self._claim(), timezone.now()
        drop_held_reading()
        with progress_bar() as listener:
            sync(store=store, is_full=full, listener=listener)
        for bookmark in store.bookmarks.filter(compared_at__gte=began):
            self.say(f"{bookmark.get_part_display()} read: {bookmark.count:,}.")
            for cause, count in bookmark.left_out.items():
                self.say(f"  Left out, {count:,}: {cause}")
        if store.error:
            raise CommandError(store.error)
        if store.bookmarks.filter(part=Part.ORDERS, compared_at__gte=began).exists():
            refit_taste()
        if waiting := waiting_batch(Batch.Origin.STORE):
            self.say(f"New garments that wait for review: {waiting.garment_count:,}.")
        self.say("The shop is in step with the store.")

    def _claim(self) -> Store:
        """Wait for any sync that a worker is running."""
        while store := Store.connected():
            if store.claim():
                return store
            time.sleep(1)
        raise CommandError(NOT_CONNECTED)
