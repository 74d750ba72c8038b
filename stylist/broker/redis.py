"""The broker of a shop with Redis, where a queue is a list."""

from typing import Any

from kombu.transport import redis
from kombu.utils.json import dumps

from stylist.broker import request_key

SECONDS_REMEMBERED = 24 * 3600


class Channel(redis.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        latest = f"latest:{queue}:{request_key(message)}"
        with self.conn_or_acquire() as client:
            swap = client.pipeline().get(latest).set(latest, dumps(message), ex=SECONDS_REMEMBERED)
            if earlier := swap.execute()[0]:
                client.lrem(queue, 1, earlier)
        super()._put(queue, message, **kwargs)


class Transport(redis.Transport):
    Channel = Channel
