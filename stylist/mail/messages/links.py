"""The signed part of the links in a mail. It needs no login and never expires."""

from typing import NamedTuple

from django.conf import settings
from django.core.signing import Signer
from django.urls import reverse

from stylist.mail.models import Mailing

# Previews and tests are signed for nobody, so staff cannot unsubscribe a shopper by mistake.
NOBODY = 0


class Token(NamedTuple):
    user_id: int
    mailing_id: int | None = None  # A preview may have none, and the first release's mail has none.


def token_for(user_id: int, mailing_id: int | None = None) -> str:
    return _signer().sign(f"{user_id}-{mailing_id}" if mailing_id else str(user_id))


def read_token(token: str) -> Token:
    """Raises BadSignature for a token that this shop did not make."""
    return Token(*map(int, _signer().unsign(token).split("-")))


def unsubscribe_url(token: str) -> str:
    return settings.STYLIST_URL + reverse("unsubscribe", args=[token])


def utm_campaign(mailing: Mailing) -> str:
    """The mailing's name in the shop's own analytics, such as weekly-12."""
    return f"{mailing.kind}-{mailing.pk or 'preview'}"


def _signer() -> Signer:
    return Signer(salt="mail.links", sep=".")
