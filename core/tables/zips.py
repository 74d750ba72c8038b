"""Opening a ZIP whose list of files may itself be too large to hold."""

import zipfile
from typing import IO

from core.tables.problems import UnreadableFile

MAX_FILES = 200_000
TOO_MANY_FILES = f"The upload holds more than {MAX_FILES:,} files. Split it into parts."
_MAX_LIST_BYTES = 200 * MAX_FILES


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    # `ZipFile` reads the whole list as it opens, and has no public way to ask its size first.
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > _MAX_LIST_BYTES:  # type: ignore[attr-defined]
        raise UnreadableFile(TOO_MANY_FILES)
    return zipfile.ZipFile(file)
