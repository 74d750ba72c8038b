"""Where a garment's value came from, and which source wins."""

STAFF = "staff"
FILE = "file"
TEXT = "text"
PHOTO = "photo"

_RANKS = {None: 0, PHOTO: 1, TEXT: 2, FILE: 3, STAFF: 4}


def may_replace(old_source: str | None, new_source: str) -> bool:
    """Staff beats file beats text beats photo; between equals, the newer value wins."""
    return _RANKS[new_source] >= _RANKS[old_source]
