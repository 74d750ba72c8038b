"""How long to wait before trying again."""

from datetime import timedelta

LONGEST_WAIT = timedelta(hours=1)


def wait_after(failures: int, *, first_seconds: float) -> timedelta:
    """The wait doubles with each failure in a row, up to `LONGEST_WAIT`."""
    doublings = min(failures - 1, 30)  # More would overflow a timedelta.
    return min(timedelta(seconds=first_seconds * 2**doublings), LONGEST_WAIT)
