"""The broker of a shop without Redis: a folder with a file for each message."""

import time
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from core.disk import writing_whole
from stylist.broker import request_key


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        folder, ending = Path(self.data_folder_out), f"_{request_key(payload)}.{queue}.msg"
        for earlier in folder.glob(f"*{ending}"):
            earlier.unlink(missing_ok=True)
        # Kombu writes in place, and a worker that meets a half-written file exits.
        with writing_whole(folder / f"{time.time_ns()}{ending}") as file:
            file.write(dumps(payload).encode())


class Transport(filesystem.Transport):
    Channel = Channel
