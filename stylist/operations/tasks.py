from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from stylist.accounts.residue import clear_residue
from stylist.customers.membership import clear_abandoned_signups
from stylist.operations.heartbeats import record_heartbeat


@shared_task(name="record_beat")
def tick() -> None:
    """That this runs at all shows that beat and the broker work."""
    record_heartbeat("beat")


@shared_task(name="clear_sessions")
def clear_sessions() -> None:
    SessionStore.clear_expired()
    clear_abandoned_signups()
    clear_residue()  # A deletion could not, if a backup was running.
