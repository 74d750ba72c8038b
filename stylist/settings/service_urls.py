"""Reading the address of a service, which may hold a password."""

import re
from urllib.parse import quote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from stylist.settings.environment import env

_WITH_LOGIN = re.compile(r"(?P<scheme>[\w+]+)://(?P<login>.*)@(?P<server>.*)", re.DOTALL)


def read_url(name: str) -> str:
    """The setting's URL, with its login percent-encoded if it was pasted in as it is."""
    url = env.str(name, "").strip()
    if parts := _WITH_LOGIN.fullmatch(url):
        url = f"{parts['scheme']}://{quote(parts['login'], safe='%:')}@{parts['server']}"
    if url and not _is_readable(url):
        # The value stays out of the message, since logs should not hold the password.
        raise ImproperlyConfigured(f"{name} must have the form scheme://user:password@host:port.")
    return url


def _is_readable(url: str) -> bool:
    try:
        return urlsplit(url).port != 0 and bool(re.match(r"[\w+]+://", url))
    except ValueError:
        return False
