"""Bring a shop's customers in as shoppers, whose accounts open only by an emailed code."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import transaction

from core.bulk import insert_rows, update_rows
from core.queries import ids_by
from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.customers.models import Customer
from stylist.customers.suppressions import find_deleted

_MAX_NAME_LENGTH = 100


class CustomerRecord(NamedTuple):
    """What a file or a store says of one customer. A blank says nothing."""

    email: str  # in lower case
    first_name: str = ""
    tags: str | None = None  # "a|b"; here a blank means none
    store_id: str = ""
    gender: str = ""
    birth_year: int | None = None


def read_first_name(text: str) -> str:
    return " ".join(text.split())[:_MAX_NAME_LENGTH] if any(map(str.isalpha, text)) else ""


@transaction.atomic
def apply_customers(*, records: Iterable[CustomerRecord]) -> dict[str, int]:
    """Add or update each, and return their ids by address. Give a large import in chunks."""
    by_email = {record.email: record for record in records}
    ids = add_shoppers(emails=by_email)
    by_id = {user_id: by_email[email] for email, user_id in ids.items()}
    _complete_profiles({pk: r for pk, r in by_id.items() if r.gender or r.birth_year})
    _update_customers(by_id)
    return ids


@transaction.atomic
def add_shoppers(*, emails: Iterable[str]) -> dict[str, int]:
    """Everyone's id by address, after adding the new ones without consent.

    Someone who deleted their account is not brought back, and has no id.
    """
    emails = set(emails)
    ids = ids_by(Shopper.objects.all(), "user__email", emails)
    if not (missing := emails - ids.keys()):
        return ids
    # An account that is already here keeps its address as it is: verifying it for them would
    # let in whoever began that signup.
    users = User.objects.all()
    unknown = missing - ids_by(users, "email", missing).keys()
    new = sorted(unknown - find_deleted(unknown))
    no_password = make_password(None)
    insert_rows(User, ("email", "password"), ((e, no_password) for e in new), unique=["email"])
    added = ids_by(users, "email", missing)
    addresses = ((added[email], email, True, True) for email in new)
    fields = ("user", "email", "verified", "primary")
    insert_rows(EmailAddress, fields, addresses, unique=fields[:2])
    insert_rows(Shopper, ["user"], ([pk] for pk in added.values()), unique=["user"])
    return ids | added


def _complete_profiles(records: Mapping[int, CustomerRecord]) -> None:
    """Fill in what an earlier file left blank. Once someone signs in, the profile is theirs."""
    unclaimed = Shopper.objects.filter(pk__in=list(records), user__last_login=None)
    rows = []
    for pk, gender, birth_year in unclaimed.values_list("pk", "gender", "birth_year"):
        completed = gender or records[pk].gender, birth_year or records[pk].birth_year
        if completed != (gender, birth_year):
            rows.append((*completed, pk))
    update_rows(Shopper, ("gender", "birth_year"), rows)


def _update_customers(records: Mapping[int, CustomerRecord]) -> None:
    fields = ("user", "first_name", "tags", "store_id")
    held = {
        row[0]: row for row in Customer.objects.filter(pk__in=list(records)).values_list(*fields)
    }
    rows = []
    for pk, new in records.items():
        old = _, first_name, tags, store_id = held.get(pk, (pk, "", "", ""))
        tags = tags if new.tags is None else new.tags
        # A till's list has customer ids of its own, which must not replace the store's.
        if (row := (pk, new.first_name or first_name, tags, store_id or new.store_id)) != old:
            rows.append(row)
    insert_rows(Customer, fields, rows, unique=["user"], update=fields[1:])
