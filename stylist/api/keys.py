"""Making, finding and revoking API keys."""

import hashlib
import secrets

from django.utils import timezone

from stylist.api.models import ApiKey

PREFIX = "stylist_"


def create_api_key(*, name: str) -> str:
    """Returns the secret, which cannot be had again. Raises ValidationError for a bad name."""
    secret = PREFIX + secrets.token_hex(32)
    key = ApiKey(name=name.strip(), digest=_digest(secret), ending=secret[-4:])
    key.full_clean()
    key.save()
    return secret


def revoke_api_key(*, key: ApiKey) -> None:
    ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())


def find_api_key(secret: str) -> ApiKey | None:
    return ApiKey.objects.filter(digest=_digest(secret), revoked_at=None).first()


def _digest(secret: str) -> str:
    # A key is random and long, so a quick hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()
