"""Bring the store's customers in, with their consent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from core.bulk import in_chunks, insert_rows
from stylist.customers.consent import ConsentRecord, apply_consent
from stylist.customers.files.email_column import DELETED, read_email
from stylist.customers.models import Consent, ConsentOrigin, Subscription
from stylist.customers.profiles import CustomerRecord, apply_customers, read_first_name
from stylist.stores.connector import Customer
from stylist.stores.models import Store, StoreCustomer

_NOT_A_NO = ("", Consent.GIVEN.value, Consent.NEVER_GIVEN.value)


def take_customers(*, store: Store, customers: Sequence[Customer]) -> list[str]:
    """Returns why each one that is left out is."""
    causes, usable = [], {}
    for customer in customers:
        try:
            usable[customer.id] = customer._replace(email=read_email(customer.email))
        except ValueError as error:
            causes.append(str(error))
    here = addresses_here(usable)
    records = (
        CustomerRecord(c.email, read_first_name(c.first_name), c.tags, c.id)
        for c in usable.values()
    )
    user_ids = apply_customers(records=records)
    present = [customer for customer in usable.values() if customer.email in user_ids]
    absent = [customer for customer in usable.values() if customer.email not in user_ids]
    moves = {here[c.id]: c.email for c in present if here.get(c.id, c.email) != c.email}
    answers = [
        *(_answer(store, c.email, c.consent, c.consent_at) for c in present if c.consent),
        *_after_moves(store, moves),
        # Someone who changed their address here is still the store's customer, whose no counts.
        *(
            _answer(store, here.get(c.id, c.email), c.consent, c.consent_at)
            for c in absent
            if c.consent not in _NOT_A_NO
        ),
    ]
    subscribed = apply_consent(records=answers, origin=ConsentOrigin.STORE)
    Subscription.objects.filter(user__in=subscribed).update(picks_from=store.picks_from)
    now = timezone.now()
    rows = ((store.pk, customer.id, user_ids[customer.email], now) for customer in present)
    fields = ("store", "id", "user", "seen_at")
    insert_rows(StoreCustomer, fields, rows, unique=["id"], update=fields[2:])
    StoreCustomer.objects.filter(pk__in=[customer.id for customer in absent]).update(seen_at=now)
    return causes + [DELETED for customer in absent if customer.id not in here]


def addresses_here(customer_ids: Iterable[str]) -> dict[str, str]:
    """The address of each known customer's account, by the store's id."""
    known = StoreCustomer.objects.values_list("pk", "user__email")
    chunks = in_chunks(list(customer_ids))
    return {pk: email for ids in chunks for pk, email in known.filter(pk__in=ids)}


@transaction.atomic
def release_missing_customers(*, store: Store, not_seen_since: datetime) -> None:
    """A customer whom the store has deleted is no longer mailed on its word."""
    missing = StoreCustomer.objects.filter(seen_at__lt=not_seen_since)
    if missing.count() > max(StoreCustomer.objects.count() / 2, 10):
        return  # That is likelier a fault of the store's, and could not be undone.
    # Merging two customers deletes one of them.
    still_there = StoreCustomer.objects.filter(seen_at__gte=not_seen_since).values("user")
    emails = missing.exclude(user__in=still_there).values_list("user__email", flat=True)
    apply_consent(records=_without_stores_yes(store, emails), origin=ConsentOrigin.STORE)
    missing.delete()


def _after_moves(store: Store, moves: Mapping[str, str]) -> Iterator[ConsentRecord]:
    """The store's yes leaves a customer's former address, and any no follows them to the new one.

    The account is not renamed, since a store may let anyone claim any address.
    """
    yield from _without_stores_yes(store, moves)
    refusals = Subscription.objects.filter(
        user__email__in=list(moves), consent__in=[Consent.UNSUBSCRIBED, Consent.COMPLAINED]
    )
    for former, consent, at in refusals.values_list("user__email", "consent", "decided_at"):
        yield ConsentRecord(moves[former], consent, at, "their former address")


def _without_stores_yes(store: Store, emails: Iterable[str]) -> list[ConsentRecord]:
    return [_answer(store, email, Consent.NEVER_GIVEN.value) for email in emails]


def _answer(store: Store, email: str, consent: str, at: datetime | None = None) -> ConsentRecord:
    return ConsentRecord(email, consent, at, store.platform)
