"""Read a list of a shop's customers, with their consent to mail."""

import re
from collections import defaultdict

import pandas as pd
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.language.lexicon import STARTER
from core.progress import Listener
from core.tables.cells import NO_VALUE, read_id
from core.tables.columns import header_key
from core.tables.frames import map_distinct
from core.tables.limits import Limits
from core.tables.table import Table
from recommender.models import MAXIMUM_AGE, MINIMUM_AGE, Gender, birth_year_at
from stylist.customers.consent import apply_consent, foresee_subscribers
from stylist.customers.files.consent_cells import ConsentCells
from stylist.customers.files.email_column import DELETED, read_email
from stylist.customers.files.layout import Layout
from stylist.customers.files.table_file import REPEATED, TableFile, in_steps, values_of
from stylist.customers.models import ConsentOrigin, Frequency, Subscription
from stylist.customers.profiles import CustomerRecord, apply_customers, read_first_name
from stylist.customers.suppressions import find_deleted

SUBSCRIBED, NOT_SUBSCRIBED = "Subscribed", "Not subscribed"

LIMITS = Limits(rows=500_000)

_OWN_GENDERS = {
    header_key(word): value for value, label in Gender.choices for word in (value, label)
}


class CustomerFile(TableFile):
    def __init__(self, layout: Layout) -> None:
        self.rows = rows = layout.read(LIMITS)
        table = rows.table
        emails = rows.convert(table.get("email"), read_email)
        rows.set_aside(emails.isin(find_deleted(emails.dropna().unique())), DELETED)
        consent = ConsentCells(rows, emails, layout.choices)
        by_age = rows.convert(table.get("age"), _read_age)
        by_birthday = rows.convert(table.get("born"), _read_birthday)
        people = rows.usable(
            email=emails,
            **_read_details(table),
            birth_year=by_birthday.where(by_birthday.notna(), by_age),
            is_weekly=table.get("frequency") == Frequency.WEEKLY.value,
            paused_until=rows.convert(table.get("paused_until"), consent.dates.read),
        )
        self._people = people.drop_duplicates("email")
        yeses = consent.yeses(people.index)
        self._answers = defaultdict(list)
        for record in (*yeses, *consent.noes):
            self._answers[record.email].append(record)
        self._picks_from = layout.choices.picks_from

        subscribers = foresee_subscribers(self._people["email"].tolist(), [*yeses, *consent.noes])
        outcomes = people["email"].isin(subscribers).map({True: SUBSCRIBED, False: NOT_SUBSCRIBED})
        outcomes = outcomes.mask(people["email"].duplicated(), REPEATED)
        self.counts = rows.count(outcomes, (SUBSCRIBED, NOT_SUBSCRIBED, REPEATED))
        refusers = {record.email for record in consent.noes}
        self.is_silent = not table.has("consent") and not people["email"].isin(refusers).all()
        self._others_refusing = sorted(refusers.difference(people["email"]))
        self.notes = []
        if overruled := {record.email for record in yeses} - subscribers:
            self.notes.append(
                f"A yes in this file, but not subscribed: {len(overruled):,}. Each has also "
                "said no, and only a yes with a later date overturns that."
            )
        if self._others_refusing:
            self.notes.append(
                f"Noes that count although their rows are left out: {len(self._others_refusing):,}."
            )

    @property
    def is_all_bad(self) -> bool:
        return super().is_all_bad and not self._others_refusing

    def save(self, *, name: str, progress: Listener) -> None:
        self._apply_answers(self._others_refusing, name)
        for people in in_steps(self._people, "Importing customers", progress):
            with transaction.atomic():
                records = map(CustomerRecord._make, values_of(people, *CustomerRecord._fields))
                ids = apply_customers(records=records)
                self._apply_answers(list(ids), name)
                _restore_less_mail(people, ids)

    def _apply_answers(self, emails: list[str], name: str) -> None:
        records = (record for email in emails for record in self._answers.get(email, ()))
        subscribed = apply_consent(records=records, origin=ConsentOrigin.IMPORT, evidence=name)
        Subscription.objects.filter(user__in=subscribed).update(picks_from=self._picks_from)


def _restore_less_mail(people: pd.DataFrame, ids: dict[str, int]) -> None:
    """Our own export tells who asked for less. Anyone who has signed in chooses for themselves."""

    def subscriptions(of: pd.DataFrame) -> QuerySet[Subscription]:
        users = [ids.get(email) for email in of["email"]]
        return Subscription.objects.filter(user__in=users, user__last_login=None)

    subscriptions(people[people["is_weekly"]]).update(frequency=Frequency.WEEKLY)
    for until, paused in people.groupby("paused_until"):
        subscriptions(paused).filter(paused_until=None).update(paused_until=until)


def _read_details(table: Table) -> dict[str, pd.Series]:
    return {
        "first_name": map_distinct(table.get("first_name"), read_first_name),
        "tags": map_distinct(
            table.get("tags"), _read_tags if table.has("tags") else lambda _: None
        ),
        "store_id": map_distinct(table.get("store_id"), _read_store_id),
        "gender": map_distinct(table.get("gender"), _read_gender),
    }


def _read_tags(text: str) -> str:
    tags = (tag.strip(' "') for tag in re.split(r"[|,;\n]", text))
    return "|".join(dict.fromkeys(filter(None, tags)))


def _read_store_id(text: str) -> str:
    """Blank for a guest's 0, and for an id that a spreadsheet has rounded."""
    try:
        return "" if text == "0" else read_id(text)
    except ValueError:
        return ""


def _read_gender(text: str) -> str:
    """Anything that we do not know stays blank, as if it were not given."""
    return _OWN_GENDERS.get(header_key(STARTER.canonical("gender", text) or text), "")


def _read_age(text: str) -> int | None:
    if text.lower() in NO_VALUE or text == "0":
        return None
    if not (age := re.match(r"\d\.\d+E\+0?1$|\d{1,3}(?!\d)", text, re.I)):
        raise ValueError("Its age is not a number.")
    return _checked(birth_year_at(int(float(age[0]))))


def _read_birthday(text: str) -> int | None:
    """Many shops keep only the day and month, which say nothing of age."""
    year = re.search(r"\b(?:19|20)\d\d\b", text)
    return _checked(int(year[0])) if year else None


def _checked(birth_year: int) -> int | None:
    age = timezone.now().year - birth_year
    if age < MINIMUM_AGE:
        raise ValueError(f"This customer is under {MINIMUM_AGE}.")
    return birth_year if age <= MAXIMUM_AGE else None
