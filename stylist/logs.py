import logging
import re

from core.disk import DISK_FULL, is_disk_full

# Links in mail carry their token under /m/. Elsewhere secrets travel in a URL's login or query.
SECRETS = re.compile(r"(?<=/m/)\S+|(?<=://)[^/\s]+(?=@)|(?<=[\w/]\?)\S*=\S*")


class RedactingFormatter(logging.Formatter):
    """Keeps tokens out of log lines, tracebacks included. A full disk gets one line."""

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and is_disk_full(record.exc_info[1]):
            brief = {"msg": DISK_FULL, "args": (), "exc_info": None, "exc_text": None}
            record = logging.makeLogRecord(vars(record) | brief)
        return SECRETS.sub("[redacted]", super().format(record))
