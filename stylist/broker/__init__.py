"""Celery's two brokers, with one change: a message replaces a waiting one that asks the same.

So beat and the sweeps leave one message for each task while a worker is down, however long that is.
"""

import hashlib
from typing import Any


def request_key(message: dict[str, Any]) -> str:
    """The same for all messages with one task and the same arguments."""
    request = f"{message['headers'].get('task')} {message['body']}"
    return hashlib.sha256(request.encode()).hexdigest()[:32]
