"""Giving, changing and withdrawing consent to mail."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.bulk import in_chunks, insert_rows
from stylist.accounts.models import User
from stylist.customers.models import Consent, ConsentOrigin, Frequency, Subscription, Suppression

PAUSE = timedelta(days=30)
IMPORT_STEP = 2000

# For each user id, whether they agreed and, if it is known, when.
Answers = Mapping[int, tuple[bool, datetime | None]]


class Choice(models.TextChoices):
    """What a shopper can ask for, as one set of radio buttons."""

    ALL = Frequency.ALL.value, Frequency.ALL.label
    WEEKLY = Frequency.WEEKLY.value, Frequency.WEEKLY.label
    PAUSE = "pause", f"A break of {PAUSE.days} days"
    NONE = "none", "No emails"


def current_choice(user: User) -> Choice:
    subscription = Subscription.objects.filter(user=user, consent=Consent.GIVEN).first()
    if subscription is None:
        return Choice.NONE
    return Choice.PAUSE if subscription.is_paused else Choice(subscription.frequency)


@transaction.atomic
def choose_mail(*, user: User, choice: str, origin: str) -> None:
    """Record a shopper's own choice. Repeating it changes nothing, not even its date."""
    subscription, _ = Subscription.objects.get_or_create(user=user, defaults={"origin": origin})
    if choice == Choice.NONE:
        if subscription.is_subscribed:
            withdraw_consent(user=user, origin=origin)
        return
    give_consent(user=user, origin=origin)
    mine = Subscription.objects.filter(user=user)
    if choice != Choice.PAUSE:
        mine.update(frequency=Frequency(choice), paused_until=None)
    elif not subscription.is_paused:
        mine.update(paused_until=timezone.now() + PAUSE)


def give_consent(*, user: User, origin: str) -> None:
    """The user's own yes, which alone can undo an unsubscribe or a bounce."""
    if not Subscription.objects.filter(user=user, consent=Consent.GIVEN).exists():
        _decide(user.pk, Consent.GIVEN, origin)


@transaction.atomic
def withdraw_consent(*, user: User, origin: str) -> None:
    _suppress(user.email, Suppression.Reason.UNSUBSCRIBED)
    if not Subscription.objects.filter(user=user, consent=Consent.UNSUBSCRIBED).exists():
        _decide(user.pk, Consent.UNSUBSCRIBED, origin)


@transaction.atomic
def block_address(*, address: str, reason: Suppression.Reason, at: datetime) -> None:
    """Act on a provider's report, unless the shopper has said yes again since it happened."""
    _suppress(address, reason)
    Subscription.objects.filter(user__email=address.lower(), consent=Consent.GIVEN).exclude(
        ~models.Q(origin=ConsentOrigin.IMPORT), decided_at__gt=at
    ).update(
        consent=Consent(reason),
        decided_at=timezone.now(),
        origin=ConsentOrigin.PROVIDER,
        evidence="",
    )


@transaction.atomic
def forget(*, user: User) -> None:
    """Call before deleting a user: only a keyed hash of each of their addresses will remain."""
    addresses = {
        user.email,
        *EmailAddress.objects.filter(user=user).values_list("email", flat=True),
    }
    for address in addresses:
        Suppression.objects.update_or_create(
            digest=address_digest(address),
            defaults={"reason": Suppression.Reason.DELETED, "at": timezone.now()},
        )


def find_suppressed(addresses: Iterable[str]) -> dict[str, Suppression.Reason]:
    """Those of the addresses that unsubscribed, bounced, complained or deleted their account."""
    by_digest = {
        address_digest(address, secret): address
        for address in addresses
        for secret in (*settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY)
    }
    return {
        by_digest[row.digest]: Suppression.Reason(row.reason)
        for digests in in_chunks(list(by_digest), IMPORT_STEP)
        for row in Suppression.objects.filter(digest__in=digests)
    }


def import_consent(*, answers: Answers, evidence: str) -> int:
    """Record a file's answer and its date for each user id, and return how many it subscribed.

    A file may change what an earlier file said. It never overrides a shopper's own choice or a
    suppression. `evidence` names the file and its column.
    """
    fields = ("user", "consent", "decided_at", "origin", "evidence")
    now = timezone.now()
    subscribed = 0
    for user_ids in in_chunks(list(answers), IMPORT_STEP):
        with transaction.atomic():
            changes = _changed_by_import(user_ids, answers)
            rows = [
                (user_id, consent, answers[user_id][1] or now, ConsentOrigin.IMPORT.value, evidence)
                for user_id, consent in changes.items()
            ]
            only_if = f"old.origin = '{ConsentOrigin.IMPORT}'"
            insert_rows(
                Subscription, fields, rows, unique=["user"], update=fields[1:], only_if=only_if
            )
        subscribed += list(changes.values()).count(Consent.GIVEN)
    return subscribed


def address_digest(address: str, secret: str | None = None) -> str:
    return salted_hmac(
        "mail.suppression", address.strip().lower(), secret, algorithm="sha256"
    ).hexdigest()


def _changed_by_import(user_ids: Sequence[int], answers: Answers) -> dict[int, str]:
    users = User.objects.filter(pk__in=user_ids).values_list(
        "pk", "email", "subscription__origin", "subscription__consent"
    )
    suppressed = find_suppressed(address for _, address, _, _ in users)
    changes = {}
    for user_id, address, origin, before in users:
        agreed = answers[user_id][0] and address not in suppressed
        after = (Consent.GIVEN if agreed else Consent.NOT_GIVEN).value
        if origin in (None, ConsentOrigin.IMPORT) and after != before:
            changes[user_id] = after
    return changes


def _decide(user_id: int, consent: Consent, origin: str) -> None:
    decision = {"consent": consent, "decided_at": timezone.now(), "origin": origin, "evidence": ""}
    Subscription.objects.update_or_create(user_id=user_id, defaults=decision)


def _suppress(address: str, reason: Suppression.Reason) -> None:
    Suppression.objects.get_or_create(digest=address_digest(address), defaults={"reason": reason})
