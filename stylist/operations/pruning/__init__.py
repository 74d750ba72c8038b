"""Deleting what the shop no longer needs. docs/deployment.md gives the schedule."""

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction

from catalog.photos.upkeep import tend_photos
from stylist.accounts.residue import clear_residue
from stylist.customers.membership import clear_abandoned_signups
from stylist.operations.pruning.finished_jobs import (
    prune_batches,
    prune_customer_uploads,
    prune_test_mail,
)


def prune() -> None:
    """Everything but the ledger, which takes longer. Each step is safe to repeat."""
    SessionStore.clear_expired()
    clear_abandoned_signups()
    prune_batches()
    prune_customer_uploads()
    prune_test_mail()
    tend_photos()
    transaction.on_commit(clear_residue)  # A deletion could not, if a backup was running.
