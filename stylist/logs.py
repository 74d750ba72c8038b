import logging
import re

# Links in mail carry their token under /m/. Elsewhere secrets travel in a URL's login or query.
SECRETS = re.compile(r"(?<=/m/)\S+|(?<=://)[^/\s]+(?=@)|(?<=[\w/]\?)\S*=\S*")


class RedactingFormatter(logging.Formatter):
    """Keeps tokens out of log lines, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("[redacted]", super().format(record))
