from contextlib import suppress
from datetime import timedelta

from celery import shared_task

from core.jobs import LeaseLost
from stylist.stores.models import Store

# A long reading of customers or orders then pauses, so that stock and mail get their turn.
TURN = timedelta(minutes=1)


@shared_task(name="sync_store")
def sync_store() -> None:
    store = Store(pk=1)
    if store.claim_if_due():
        from stylist.stores.sync import sync  # It loads pandas.

        with suppress(LeaseLost):  # Staff disconnected the store meanwhile.
            sync(store=store, pause_after=TURN)
