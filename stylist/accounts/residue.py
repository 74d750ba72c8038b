"""What SQLite's files still hold of rows that were deleted."""

from django.db import connection


def clear_residue() -> None:
    """Empty the write-ahead log, which has old copies of pages, unless someone is reading it."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        [timeout] = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Writers wait for as long as this does, and a backup can read for minutes.
        cursor.execute("PRAGMA busy_timeout=2000")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        cursor.execute(f"PRAGMA busy_timeout={timeout}")
