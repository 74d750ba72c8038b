from celery import shared_task

from stylist.operations import pruning
from stylist.operations.heartbeats import record_heartbeat
from stylist.operations.pruning.ledger import prune_ledger


@shared_task(name="record_beat")
def tick() -> None:
    """That this runs at all shows that beat and the broker work."""
    record_heartbeat("beat")


@shared_task(name="prune")
def prune() -> None:
    pruning.prune()


@shared_task(name="prune_ledger")
def prune_some_of_the_ledger() -> None:
    """In short spells, because mailings and imports wait for the same worker."""
    prune_ledger(seconds=5)
