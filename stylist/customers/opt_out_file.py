"""Every no and every deletion, kept beside the database too, so that a restore can repeat them.

The file has a line of JSON for each. It holds no address, and is only ever added to.
"""

import json
import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from stylist.customers.models import Suppression


class OptOut(NamedTuple):
    digest: str
    user_id: int | None
    reason: str
    at: datetime


class UnusableOptOuts(Exception):
    """The message tells the operator why."""


def append_opt_outs(opt_outs: Sequence[OptOut]) -> None:
    """Call this once they are committed: a backup begun after their `written` time has them."""
    stamp = {"written": timezone.now(), "key": _fingerprint(settings.SECRET_KEY)}
    lines = [json.dumps(stamp | opt_out._asdict(), default=str) for opt_out in opt_outs]
    settings.OPT_OUT_FILE.touch(mode=0o600)
    with settings.OPT_OUT_FILE.open("ab") as file:
        # The first line break parts these from a line that a crash left unfinished.
        file.write("\n".join(["", *lines, ""]).encode())
        file.flush()
        os.fsync(file.fileno())


def read_opt_outs(path: Path, *, since: datetime, keys: Iterable[str]) -> tuple[set[OptOut], int]:
    """Those that were written since then, and the number of damaged lines."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = [_read_line(line) for line in file if line.strip()]
    if lines and not any(lines):
        raise UnusableOptOuts(f"{path} is not a file of opt-outs.")
    recent = [line for line in lines if line and line.written >= since]
    if not {line.key_fingerprint for line in recent} <= set(map(_fingerprint, keys)):
        raise UnusableOptOuts(
            f"{path} was written with a signing key that is not in the backup. Add that key to"
            " SECRET_KEY_FALLBACKS or, if the file is another shop's, move it away."
        )
    return {line.opt_out for line in recent}, lines.count(None)


class _Line(NamedTuple):
    written: datetime
    key_fingerprint: str
    opt_out: OptOut


def _read_line(text: str) -> _Line | None:
    try:
        line = json.loads(text)
        reason, at = Suppression.Reason(line["reason"]), datetime.fromisoformat(line["at"])
        opt_out = OptOut(line["digest"], line["user_id"], reason.value, at)
        return _Line(datetime.fromisoformat(line["written"]), line["key"], opt_out)
    except (KeyError, TypeError, ValueError):
        return None


def _fingerprint(key: str | bytes) -> str:
    return salted_hmac("opt-out file", "", key, algorithm="sha256").hexdigest()[:8]
