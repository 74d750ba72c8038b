from contextlib import suppress

from celery import shared_task

from core.jobs import LeaseLost


@shared_task(name="read_feed")
def read_feed() -> None:
    from stylist.publishing.feed import read_feed_if_due  # It loads pandas.

    with suppress(LeaseLost):  # Staff removed the feed while it was being read.
        read_feed_if_due()
