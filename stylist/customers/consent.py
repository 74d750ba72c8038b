"""Giving, changing and withdrawing consent to mail. Every change is a consent event."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import models, transaction
from django.utils import timezone

from core.bulk import in_chunks, insert_rows
from core.queries import ids_by
from stylist.accounts.models import User
from stylist.customers.consent_rules import Event, deciding_event, new_events
from stylist.customers.models import (
    SHOPPERS_OWN,
    Consent,
    ConsentEvent,
    ConsentOrigin,
    Frequency,
    Subscription,
    Suppression,
)
from stylist.customers.opt_out_file import OptOut
from stylist.customers.suppressions import address_digest, suppress, suppressions_of

PAUSE = timedelta(days=30)
_ADDRESSES_A_STEP = 2000


class Choice(models.TextChoices):
    """What a shopper can ask for, as one set of radio buttons."""

    ALL = Frequency.ALL.value, Frequency.ALL.label
    WEEKLY = Frequency.WEEKLY.value, Frequency.WEEKLY.label
    PAUSE = "pause", f"A break of {PAUSE.days} days"
    NONE = "none", "No emails"


class ConsentRecord(NamedTuple):
    """One answer, from a page, a file, a store or a mail provider."""

    email: str  # in lower case
    consent: str
    at: datetime | None = None
    source: str = ""  # see ConsentEvent


class _History(NamedTuple):
    user_id: int | None
    held: list[Event]
    added: list[Event]

    @property
    def decision(self) -> Event:
        return deciding_event(self.held + self.added)


def current_choice(user: User) -> Choice:
    subscription = Subscription.objects.subscribed().filter(user=user).first()
    if subscription is None:
        return Choice.NONE
    return Choice.PAUSE if subscription.is_paused else Choice(subscription.frequency)


@transaction.atomic
def choose_mail(*, user: User, choice: str, origin: str) -> None:
    """Record a shopper's own choice. Repeating a yes changes nothing, not even its date."""
    mine = Subscription.objects.filter(user=user)
    is_subscribed = mine.filter(consent=Consent.GIVEN).exists()
    if choice == Choice.NONE:
        _record_now(user, Consent.UNSUBSCRIBED if is_subscribed else Consent.NOT_GIVEN, origin)
        return
    # A mail may have been forwarded, so asking there for fewer is no new consent.
    if not is_subscribed or origin != ConsentOrigin.MAIL:
        give_consent(user=user, origin=origin)
    if choice != Choice.PAUSE:
        mine.update(frequency=Frequency(choice), paused_until=None)
    else:
        mine.exclude(paused_until__gt=timezone.now()).update(paused_until=timezone.now() + PAUSE)


def give_consent(*, user: User, origin: str) -> None:
    own_yes = Subscription.objects.subscribed().filter(user=user, origin__in=SHOPPERS_OWN)
    if not own_yes.exists():
        _record_now(user, Consent.GIVEN, origin)


def withdraw_consent(*, user: User, origin: str) -> None:
    """Even a repeated no is recorded, since a yes that we have yet to hear of may lie between."""
    _record_now(user, Consent.UNSUBSCRIBED, origin)


def block_address(*, address: str, reason: Suppression.Reason, at: datetime) -> None:
    """Act on a provider's report, unless the shopper has said yes again since it happened."""
    record = ConsentRecord(address.strip().lower(), Consent(reason).value, at)
    apply_consent(records=[record], origin=ConsentOrigin.PROVIDER)


def apply_consent(*, records: Iterable[ConsentRecord], origin: str, evidence: str = "") -> set[int]:
    """Add the events that are new, and return the ids of the users whom they subscribed.

    Doing it again changes nothing. For an address with no account, only a no is kept, as a hash.
    `evidence` says where the records came from, such as a file's name.
    """
    heard = _as_events(records, origin, evidence)
    subscribed = set()
    for addresses in in_chunks(sorted(heard), _ADDRESSES_A_STEP):
        with transaction.atomic():
            users = User.objects.select_for_update(no_key=True).order_by("email")
            histories = _histories(addresses, heard, users)
            subscribed |= _store([h for h in histories.values() if h.user_id and h.added])
            suppress(_opt_outs(histories))
    return subscribed


def foresee_subscribers(addresses: Sequence[str], records: Iterable[ConsentRecord]) -> set[str]:
    """Those of the addresses that would be subscribed once a file's records were applied."""
    heard = _as_events(records, ConsentOrigin.IMPORT, "")
    return {
        address
        for chunk in in_chunks(addresses, _ADDRESSES_A_STEP)
        for address, history in _histories(chunk, heard, User.objects.all()).items()
        if (history.held or history.added) and history.decision.is_yes
    }


def _record_now(user: User, consent: Consent, origin: str) -> None:
    apply_consent(records=[ConsentRecord(user.email, consent.value, timezone.now())], origin=origin)


def _as_events(
    records: Iterable[ConsentRecord], origin: str, evidence: str
) -> dict[str, list[Event]]:
    now, origin = timezone.now(), ConsentOrigin(origin).value
    heard = defaultdict(list)
    for email, consent, at, source in records:
        shown = f"{evidence}, {source}" if evidence and source else evidence or source
        heard[email].append(Event(str(consent), at, now, origin, source, shown))
    return heard


def _histories(
    addresses: Collection[str], heard: Mapping[str, list[Event]], users: models.QuerySet[User]
) -> dict[str, _History]:
    ids = ids_by(users, "email", addresses)
    held = defaultdict(list)
    stored = ConsentEvent.objects.filter(user__in=list(ids.values()))
    for user_id, *fields in stored.values_list("user", *Event._fields):
        held[user_id].append(Event(*fields))
    histories = {a: _History(ids.get(a), held.get(ids.get(a), []), []) for a in addresses}
    # A no from before the account was made, or from an earlier account, joins its events.
    for address, reason, at in suppressions_of(addresses):
        _, events, added = histories[address]
        if not any(event.is_no and event.time >= at for event in events):
            consent = reason if reason in Consent.values else Consent.UNSUBSCRIBED.value
            added.append(Event(consent, at, timezone.now(), ConsentOrigin.EARLIER.value))
    for address, (_, events, added) in histories.items():
        added += new_events(events + added, heard.get(address, []))
    return histories


def _store(histories: Sequence[_History]) -> set[int]:
    """Add the events, and derive each subscription anew. Returns who became subscribed."""
    events = ((history.user_id, *event) for history in histories for event in history.added)
    insert_rows(ConsentEvent, ("user", *Event._fields), events)
    rows, subscribed = [], set()
    for history in histories:
        event = history.decision
        rows.append(
            (
                history.user_id,
                event.consent,
                event.time,
                event.is_dated,
                event.origin,
                event.evidence,
            )
        )
        was_subscribed = history.held and deciding_event(history.held).is_yes
        if history.user_id and event.is_yes and not was_subscribed:
            subscribed.add(history.user_id)
    fields = ("user", "consent", "decided_at", "is_dated", "origin", "evidence")
    insert_rows(Subscription, fields, rows, unique=["user"], update=fields[1:])
    return subscribed


def _opt_outs(histories: Mapping[str, _History]) -> list[OptOut]:
    opt_outs = []
    for address, (user_id, _, added) in histories.items():
        if nos := [e for e in added if e.is_no and e.origin != ConsentOrigin.EARLIER]:
            last = max(nos, key=lambda event: event.time)
            opt_outs.append(OptOut(address_digest(address), user_id, last.consent, last.time))
    return opt_outs
