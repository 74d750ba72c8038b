"""Tell the store of the sign-ups and unsubscribes that were made here."""

from datetime import timedelta

from django.utils import timezone

from stylist.customers.models import Consent, ConsentEvent, Subscription
from stylist.stores.connector import Connector, Customer
from stylist.stores.models import StoreCustomer

# Leaving a box unticked withdraws nothing that was given elsewhere, and a bounce is not a choice.
_WRITTEN = (Consent.GIVEN, Consent.UNSUBSCRIBED, Consent.COMPLAINED)
# An event with a lower id may yet be committed, so the newest are gone through again.
_SETTLED_AFTER = timedelta(minutes=1)
_AT_A_TIME = 100


def write_back(*, connector: Connector, pause_after: timedelta | None) -> None:
    """Writing an answer twice changes nothing, and those that came from the store never go back."""
    store, began = connector.store, timezone.now()
    if not store.writes_consent:
        return
    unwritten, last = (
        ConsentEvent.objects.made_here().filter(consent__in=_WRITTEN),
        store.written_up_to,
    )
    while events := list(unwritten.filter(pk__gt=last).select_related("user")[:_AT_A_TIME]):
        user_ids = [event.user_id for event in events]
        subscribers = Subscription.objects.filter(user__in=user_ids, consent=Consent.GIVEN)
        subscribed = set(subscribers.values_list("pk", flat=True))
        store_ids = dict(StoreCustomer.objects.filter(user__in=user_ids).values_list("user", "pk"))
        for event in events:
            if (event.consent == Consent.GIVEN) == (event.user_id in subscribed):
                connector.write_consent(_as_answer(event, store_ids.get(event.user_id, "")))
            if event.recorded_at < began - _SETTLED_AFTER:
                store.renew(written_up_to=event.pk)
            if pause_after and timezone.now() - began > pause_after:
                return
        last = events[-1].pk


def _as_answer(event: ConsentEvent, store_id: str) -> Customer:
    """A yes is for the address that it was given at. A no is for the person, under any address."""
    is_yes = event.consent == Consent.GIVEN
    return Customer(
        id="" if is_yes else store_id,
        email=event.user.email,
        consent=Consent.GIVEN.value if is_yes else Consent.UNSUBSCRIBED.value,
        consent_at=event.at or event.recorded_at,
    )
