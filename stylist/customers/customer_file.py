"""Bring a shop's existing customers in as shoppers, with their consent to mail."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from catalog.language import Lexicon
from core.bulk import in_chunks, insert_rows, update_rows
from core.progress import Listener
from core.queries import ids_by
from core.tables.cells import NO_VALUE, is_no
from core.tables.columns import Field, header_key
from core.tables.dates import DateReader
from core.tables.frames import map_distinct
from core.tables.rows import read_columns
from recommender.models import MINIMUM_AGE, Departments, Gender, Shopper, birth_year_at
from stylist.accounts.models import User
from stylist.customers.consent import find_suppressed, import_consent
from stylist.customers.email_column import EMAIL, read_email
from stylist.customers.models import WRITE_STEP, Suppression
from stylist.shop.models import Shop

_MAX_AGE = 120
# Only a plain yes is consent: "pending" and "maybe" are not.
_YES = {"yes", "y", "true", "1", "x", "subscribed", "optedin", "optin", "ja", "oui", "si", "sí"}
_OWN_GENDERS = {
    header_key(word): value for value, label in Gender.choices for word in (value, label)
}
_STARTER = Lexicon()


class CustomerFile:
    """A table of customers, read and checked. Nothing is written before `save`."""

    FIELDS = (
        EMAIL,
        Field(
            "consent",
            "Agrees to marketing email",
            """accepts email marketing, accepts marketing, consent, consented, email consent,
            marketing consent, email marketing consent, email marketing, email marketing status,
            subscribed, is subscribed, email subscription status, subscription status, newsletter,
            opt in, opted in, email opt in, marketing opt in, marketing, mailing list""",
        ),
        Field("refusal", "Has opted out", "unsubscribed, opt out, opted out, do not email"),
        Field(
            "consent_date",
            "Date of consent",
            """consent date, consented at, consent updated at, email marketing consent timestamp,
            subscribed at, opt in date, opt in time, confirm time""",
        ),
        Field("gender", "Gender", "gender, sex"),
        Field("age", "Age", "age"),
        Field(
            "born", "Date or year of birth", "date of birth, birth date, dob, birth year, birthday"
        ),
    )

    def __init__(self, path: Path, mapping: Mapping[str, str], encoding: str = "") -> None:
        self.rows = rows = read_columns(path, self.FIELDS, mapping=mapping, encoding=encoding)
        table = rows.table
        dates = DateReader(table.get("consent_date").unique(), Shop.current().zone)
        emails = rows.convert(table.get("email"), read_email)
        by_age = rows.convert(table.get("age"), _read_age)
        by_birthday = rows.convert(table.get("born"), _read_birthday)
        suppressed = find_suppressed(filter(None, emails.unique()))
        deleted = {email for email, why in suppressed.items() if why == Suppression.Reason.DELETED}
        rows.set_aside(emails.isin(deleted), "This customer deleted their account here.")

        opted_out = map_distinct(table.get("refusal"), lambda cell: cell and not is_no(cell))
        answers = map_distinct(table.get("consent"), _read_consent)
        answers = answers.mask(opted_out.astype(bool) | emails.isin(suppressed), False)
        people = rows.usable(
            email=emails,
            gender=map_distinct(table.get("gender"), _read_gender),
            birth_year=by_birthday.where(by_birthday.notna(), by_age),
            agreed=answers,
            agreed_at=rows.convert(table.get("consent_date"), dates.read),
        )
        # A no on any of a customer's rows is their answer, even on a row that is otherwise bad.
        self._refusers = set(emails[answers.eq(False)]) - {None}
        self._people = people.drop_duplicates("email")

    @property
    def counts(self) -> list[tuple[str, int]]:
        emails = self._people["email"]
        counts = [("Customers", len(emails))]
        if "consent" in self.rows.mapping:
            agreed = self._people["agreed"].eq(True) & ~emails.isin(self._refusers)
            counts.append(("Agree to email", int(agreed.sum())))
        return counts

    def save(self, *, name: str, vouched: bool, progress: Listener) -> None:
        """Add the new customers, and record consent. Doing it again changes nothing.

        `vouched` stands for everyone's yes, but only in a file with no consent column.
        """
        column = self.rows.mapping.get("consent")
        evidence = f"{name}, " + (f"column “{column}”" if column else "vouched for by staff")
        unanswered = True if vouched and not column else None
        for start in range(0, len(self._people), WRITE_STEP):
            people = self._people.iloc[start : start + WRITE_STEP]
            ids = _add_shoppers(people)
            answers = {
                ids[email]: (True, at)
                for email, agreed, at in people[["email", "agreed", "agreed_at"]].to_numpy()
                if (agreed or unanswered) and email not in self._refusers
            }
            import_consent(answers=answers, evidence=evidence)
            progress("Importing customers", start + len(people), len(self._people))
        for emails in in_chunks(sorted(self._refusers), WRITE_STEP):
            refusals = dict.fromkeys(_user_ids(emails).values(), (False, None))
            import_consent(answers=refusals, evidence=evidence if column else name)


def _user_ids(emails: Iterable[str]) -> dict[str, int]:
    return ids_by(User.objects.all(), "email", emails)


@transaction.atomic
def _add_shoppers(people: pd.DataFrame) -> dict[str, int]:
    """Make accounts that open only by an emailed code, and return everyone's id by address."""
    emails = people["email"].tolist()
    # An account that is already here keeps its address as it is: verifying it for them would
    # let in whoever began that signup.
    new = sorted(set(emails) - _user_ids(emails).keys())
    no_password = make_password(None)
    insert_rows(User, ("email", "password"), ((email, no_password) for email in new))
    ids = _user_ids(emails)
    addresses = ((ids[email], email, True, True) for email in new)
    insert_rows(EmailAddress, ("user", "email", "verified", "primary"), addresses)

    profiles = {
        ids[email]: (gender, birth_year)
        for email, gender, birth_year in people[["email", "gender", "birth_year"]].to_numpy()
    }
    rows = (
        (user_id, gender, birth_year, Departments.preset_for(gender).value)
        for user_id, (gender, birth_year) in profiles.items()
    )
    _complete_profiles(profiles)
    insert_rows(Shopper, ("user", "gender", "birth_year", "departments"), rows, unique=["user"])
    return ids


def _complete_profiles(profiles: Mapping[int, tuple[str, int | None]]) -> None:
    """Fill in what an earlier file left blank. Once someone signs in, the profile is theirs."""
    unclaimed = Shopper.objects.filter(pk__in=list(profiles), user__last_login=None)
    rows = []
    for user_id, gender, birth_year in unclaimed.values_list("pk", "gender", "birth_year"):
        completed = gender or profiles[user_id][0], birth_year or profiles[user_id][1]
        if completed != (gender, birth_year):
            rows.append((*completed, Departments.preset_for(completed[0]).value, user_id))
    update_rows(Shopper, ("gender", "birth_year", "departments"), rows)


def _read_consent(text: str) -> bool | None:
    return header_key(text) in _YES if text else None


def _read_gender(text: str) -> str:
    """Anything that we do not know stays blank, as if it were not given."""
    return _OWN_GENDERS.get(header_key(_STARTER.canonical("gender", text) or text), "")


def _read_age(text: str) -> int | None:
    if text.lower() in NO_VALUE or text == "0":
        return None
    if not (age := re.match(r"\d{1,3}(?!\d)", text)):
        raise ValueError("Its age is not a number.")
    return _checked(birth_year_at(int(age[0])))


def _read_birthday(text: str) -> int | None:
    """Many shops keep only the day and month, which say nothing of age."""
    year = re.search(r"\b(?:19|20)\d\d\b", text)
    return _checked(int(year[0])) if year else None


def _checked(birth_year: int) -> int | None:
    age = timezone.now().year - birth_year
    if age < MINIMUM_AGE:
        raise ValueError(f"This customer is under {MINIMUM_AGE}.")
    return birth_year if age <= _MAX_AGE else None
