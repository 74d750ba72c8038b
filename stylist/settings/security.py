"""The signing key, hosts, HTTPS and the content security policy."""

import secrets
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from stylist.settings.environment import DATA_DIR, STYLIST_URL, env

SECRET_KEY_FILE = DATA_DIR / "secret.key"
FALLBACK_KEYS_FILE = DATA_DIR / "fallback.keys"  # One a line. `restore` writes it.


def _text_of(file: Path) -> str:
    return file.read_text().strip() if file.exists() else ""


_key = env.str("SECRET_KEY", "") or _text_of(SECRET_KEY_FILE)
# A new key is saved only once the database has shown that no other was lost.
SECRET_KEY_IS_NEW = not _key
SECRET_KEY = _key or secrets.token_urlsafe(50)
SECRET_KEY_FALLBACKS = [
    *env.list("SECRET_KEY_FALLBACKS", default=[]),
    *_text_of(FALLBACK_KEYS_FILE).splitlines(),
]

_public = urlsplit(STYLIST_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if STYLIST_URL:
    if _public.scheme not in {"http", "https"} or not _public.hostname or _public.path:
        raise ImproperlyConfigured(
            f"STYLIST_URL must look like https://stylist.example.com, but is {STYLIST_URL!r}."
        )
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [STYLIST_URL]

# The web server speaks plain HTTP, so an HTTPS address means that a proxy stands in front of it.
_https = _public.scheme == "https"
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("STYLIST_PROXIES", int(_https))
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "img-src": [SELF, "blob:", "data:"],
        "object-src": [NONE],
    }
}
