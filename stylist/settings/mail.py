"""How mail leaves: by SMTP, or through any provider that django-anymail supports."""

import os
from email.utils import parseaddr
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from stylist.settings.environment import STYLIST_DEMO, STYLIST_URL, env
from stylist.settings.service_urls import read_url

_url = read_url("EMAIL_URL")

MAIL_HAS_SERVER = bool(_url) or STYLIST_DEMO
MAIL_IS_CONFIGURED = bool(_url and STYLIST_URL) or STYLIST_DEMO

# Django's own send_mail() only stores a row. A worker then hands it to MAIL_BACKEND.
EMAIL_BACKEND = "stylist.mail.account_mail.QueuedBackend"
EMAIL_TIMEOUT = env.int("EMAIL_TIMEOUT", 60)

if _url.startswith("anymail://"):
    _server = {"EMAIL_BACKEND": f"anymail.backends.{urlsplit(_url).netloc}.EmailBackend"}
else:
    _server = env.email_url_config(_url or "smtp://")

MAIL_BACKEND = _server["EMAIL_BACKEND"]
EMAIL_HOST = _server.get("EMAIL_HOST") or ""
EMAIL_HOST_USER = _server.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _server.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = bool(_server.get("EMAIL_USE_TLS"))
EMAIL_USE_SSL = bool(_server.get("EMAIL_USE_SSL"))
EMAIL_PORT = _server.get("EMAIL_PORT") or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)

# ANYMAIL_POSTMARK_SERVER_TOKEN in the environment is Anymail's POSTMARK_SERVER_TOKEN, and so on.
ANYMAIL = {
    "REQUESTS_TIMEOUT": EMAIL_TIMEOUT,
    # Left to itself, Amazon's client sends a message again when no answer comes.
    "AMAZON_SES_CLIENT_PARAMS": {
        "config": {"retries": {"total_max_attempts": 1}, "read_timeout": EMAIL_TIMEOUT}
    },
} | {
    name.removeprefix("ANYMAIL_"): value
    for name, value in os.environ.items()
    if name.startswith("ANYMAIL_")
}

# The address alone: the name beside it is always the shop's.
_from = env.str("EMAIL_FROM", "") or f"stylist@{urlsplit(STYLIST_URL).hostname or 'localhost'}"
DEFAULT_FROM_EMAIL = SERVER_EMAIL = parseaddr(_from)[1]
if env.str("EMAIL_FROM", "") and "@" not in DEFAULT_FROM_EMAIL:
    raise ImproperlyConfigured(f"EMAIL_FROM must be an address, but is {_from!r}.")

MAIL_CONNECTIONS = env.int("MAIL_CONNECTIONS", 8)
MAIL_PER_SECOND = env.int("MAIL_PER_SECOND", 0)
MAIL_PER_DAY = env.int("MAIL_PER_DAY", 0)
MAIL_LEASE_SECONDS = env.int("MAIL_LEASE_SECONDS", 60)
MAIL_RETRY_SECONDS = env.float("MAIL_RETRY_SECONDS", 5)

# The taste model does not learn from these. It is named here because it may not import the mail.
TASTE_SUGGESTED_PURCHASES = "stylist.mail.suggested_purchases.suggested_purchases"
