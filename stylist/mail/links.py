"""The signed part of the links in a mail. It needs no login and never expires."""

from django.conf import settings
from django.core.signing import Signer
from django.urls import reverse

# Previews and tests are signed for nobody, so staff cannot unsubscribe a shopper by mistake.
NOBODY = 0


def token_for(user_id: int) -> str:
    return _signer().sign(str(user_id))


def user_id_in(token: str) -> int:
    """Raises BadSignature for a token that this shop did not make."""
    return int(_signer().unsign(token))


def unsubscribe_url(token: str) -> str:
    return settings.STYLIST_URL + reverse("unsubscribe", args=[token])


def _signer() -> Signer:
    return Signer(salt="mail.links", sep=".")
