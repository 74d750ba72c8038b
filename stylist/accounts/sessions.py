"""Session rows hold addresses: of whoever signed in, and of whoever was sent a code."""

from collections.abc import Collection, Iterator
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from core.bulk import in_chunks


def find_sessions(*, addresses: Collection[str], user_ids: Collection[int] = ()) -> list[str]:
    """The keys of these users' sessions, and of any other that names one of the addresses.

    Sessions are stored encoded, so every one is read. Call this outside a transaction.
    """
    owners, wanted, decode = set(map(str, user_ids)), set(addresses), SessionStore().decode
    rows = Session.objects.values_list("session_key", "session_data").iterator()
    sessions = ((key, decode(data)) for key, data in rows)
    return [
        key
        for key, session in sessions
        if session.get(SESSION_KEY) in owners or not wanted.isdisjoint(_texts_in(session))
    ]


def end_sessions(*, keys: list[str]) -> None:
    for some in in_chunks(keys):
        Session.objects.filter(pk__in=some).delete()


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.lower()
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(part)
