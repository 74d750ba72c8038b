"""Writing files whole, and telling a full disk from other faults."""

import errno
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DISK_FULL = "The server’s disk is full. Free some space, then try again."
LEAST_FREE_BYTES = 100 * 10**6

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite gives the last two when it cannot grow its shared memory file, or is over a quota.
_SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_WRITE)
_POSTGRESQL_NO_ROOM = "53100"


def is_disk_full(error: BaseException | None) -> bool:
    """Whether the error, or one that led to it, came of a write that found no room."""
    return error is not None and (
        getattr(error, "errno", None) in _NO_ROOM
        or getattr(error, "sqlite_errorcode", None) in _SQLITE_NO_ROOM
        or getattr(error, "sqlstate", None) == _POSTGRESQL_NO_ROOM
        or is_disk_full(error.__cause__ or error.__context__)
    )


def is_nearly_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


def describe_free_space(*folders: Path) -> str:
    amounts = (
        f"{shutil.disk_usage(folder).free // 10**6:,} MB in {folder}"
        for folder in folders
        if folder.exists()
    )
    return f"Free now: {', '.join(amounts)}."


@contextmanager
def writing_whole(path: Path, *, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended well.

    Where the system allows, it has no name until then, so even a killed process leaves nothing.
    """
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, mode)
    except (AttributeError, OSError):  # Only Linux has such files, and not on every file system.
        descriptor = os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            if not draft.exists():
                # Python follows this link only if it is given a folder, which is then ignored.
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
