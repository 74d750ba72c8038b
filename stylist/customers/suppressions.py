"""What is kept of an address that said no or left: a keyed hash, which outlives its account."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.bulk import in_chunks, insert_rows
from core.queries import ids_by
from stylist.accounts.models import User
from stylist.customers.models import (
    Suppression,
)
from stylist.customers.opt_out_file import OptOut, append_opt_outs

# An address that left with its account, or without it. No import brings it back.
GONE = (Suppression.Reason.DELETED.value, Suppression.Reason.REPLACED.value)


def forget(*, user: User) -> None:
    """Call before deleting a user: only a keyed hash of each of their addresses will remain."""
    others = EmailAddress.objects.filter(user=user).values_list("email", flat=True)
    digests = set(map(address_digest, (user.email, *others)))
    deleted = Suppression.Reason.DELETED.value
    suppress([OptOut(digest, user.pk, deleted, timezone.now()) for digest in digests])


def forget_former_address(*, user: User, former: str) -> None:
    """The user's consent has moved to their new address, which may be one that they had before."""
    replaced = Suppression.Reason.REPLACED.value
    suppress([OptOut(address_digest(former), user.pk, replaced, timezone.now())])
    Suppression.objects.filter(digest=address_digest(user.email), reason=replaced).delete()


def suppress(opt_outs: Sequence[OptOut]) -> None:
    """Every no and every deletion passes here. Give each digest once."""
    insert_rows(
        Suppression,
        ("digest", "reason", "at"),
        ((digest, reason, at) for digest, _, reason, at in opt_outs),
        unique=["digest"],
        update=["reason", "at"],
        only_if=f"excluded.reason IN {GONE} OR old.reason NOT IN {GONE} AND excluded.at > old.at",
    )
    if opt_outs:
        transaction.on_commit(partial(append_opt_outs, opt_outs), robust=True)


def find_deleted(addresses: Iterable[str]) -> set[str]:
    """Those of the addresses that were deleted or replaced, and have no account again."""
    deleted = {a for a, why, _ in suppressions_of(addresses) if why in GONE}
    return deleted - ids_by(User.objects.all(), "email", deleted).keys()


def suppressions_of(addresses: Iterable[str]) -> list[tuple[str, str, datetime]]:
    """The address, reason and time of each, oldest first."""
    secrets = (*settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY)
    by_digest = {address_digest(a, secret): a for a in addresses for secret in secrets}
    rows = Suppression.objects.values_list("digest", "reason", "at")
    found = (
        (by_digest[digest], reason, at)
        for digests in in_chunks(list(by_digest))
        for digest, reason, at in rows.filter(digest__in=digests)
    )
    return sorted(found, key=lambda suppression: suppression[2])


def address_digest(address: str, secret: str | None = None) -> str:
    return salted_hmac(
        "mail.suppression", address.strip().lower(), secret, algorithm="sha256"
    ).hexdigest()
