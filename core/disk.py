"""Telling a full disk from other faults, whichever library met it."""

import errno
import sqlite3

DISK_FULL = "The server’s disk is full. Free some space, then try again."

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
