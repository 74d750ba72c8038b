"""Read the yeses and noes in a customer list."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import partial

import pandas as pd

from core.days import REST_OF_DAY
from core.tables.cells import NO_VALUE, YES_OR_NO
from core.tables.dates import DateReader, has_time
from core.tables.rows import Rows
from stylist.customers.consent import ConsentRecord
from stylist.customers.consent_rules import VOUCHED
from stylist.customers.files.customer_formats import CONSENT_STATES, CONSENT_WORDS, NO_ANSWER
from stylist.customers.files.layout import Choices
from stylist.customers.models import Consent
from stylist.shop.models import Shop

_Said = tuple[str, datetime | None]
_REFUSALS = {
    "refusal": Consent.UNSUBSCRIBED.value,
    "refusal_date": Consent.UNSUBSCRIBED.value,
    "bounced": Consent.BOUNCED.value,
    "complained": Consent.COMPLAINED.value,
}
_DATED_FIELDS = ("consent_date", "opt_in_date", "paused_until", *_REFUSALS)


class ConsentCells:
    """A row with a cell that is not understood is set aside, but a no on it still counts."""

    def __init__(self, rows: Rows, emails: pd.Series, choices: Choices) -> None:
        self._rows, self._emails = rows, emails
        table = rows.table
        texts = (text for field in _DATED_FIELDS for text in table.get(field).unique())
        self.dates = DateReader(texts, Shop.current().zone, choices.day_first)
        if "consent" in rows.mapping:
            self._source, answers = self._source_of("consent"), self._read_answers()
        else:
            self._source = VOUCHED
            answers = table.blank() + (Consent.GIVEN.value if choices.vouched else "")
        self._is_yes = answers == Consent.GIVEN.value
        agreed = table.get("opt_in_date", "consent_date").where(self._is_yes, "")
        self._agreed_at = rows.convert(agreed, self.dates.read)
        self.noes = [*self._read_refusals(), *self._read_noes(answers)]

    def yeses(self, usable: pd.Index) -> list[ConsentRecord]:
        index = usable[self._is_yes[usable]]
        return [
            ConsentRecord(email, Consent.GIVEN.value, at, self._source)
            for email, at in zip(self._emails[index], self._agreed_at[index], strict=True)
        ]

    def _source_of(self, field: str) -> str:
        return f"column “{self._rows.mapping[field]}”"

    def _read_answers(self) -> pd.Series:
        table = self._rows.table
        answers = self._rows.convert(table.get("consent"), CONSENT_WORDS.read)
        details = self._rows.convert(table.get("consent_detail"), CONSENT_WORDS.read)
        is_explained = details.notna() & (details != Consent.GIVEN.value)
        return answers.mask(is_explained & (answers == Consent.NOT_GIVEN.value), details)

    def _read_noes(self, answers: pd.Series) -> Iterator[ConsentRecord]:
        table = self._rows.table
        is_no = answers.notna() & ~answers.isin([Consent.GIVEN.value, NO_ANSWER, ""])
        texts = table.get("consent_date", "refusal_date")[is_no & self._emails.notna()]
        times = {text: self._latest_time(text) for text in texts.unique()}
        for email, answer, text in zip(
            self._emails[texts.index], answers[texts.index], texts, strict=True
        ):
            at = None if answer == Consent.NEVER_GIVEN else times[text]
            yield ConsentRecord(email, answer, at, self._source)

    def _read_refusals(self) -> Iterator[ConsentRecord]:
        table = self._rows.table
        for field in filter(table.has, _REFUSALS):
            cells = table.get(field)
            said = self._rows.convert(cells, partial(self._read_refusal, _REFUSALS[field]))
            # A remark in a column of opt-outs is likelier a no than not, if it is that column.
            is_plausible = field.startswith("refusal") and said.isna().mean() < 0.5
            unread = [(_REFUSALS[field], None)] if is_plausible else []
            dates = table.get("refusal_date") if field == "refusal" else table.blank()
            for email, noes, date in zip(self._emails, said, dates, strict=True):
                for consent, at in (unread if noes is None else noes) if email else ():
                    at = at or self._latest_time(date)
                    yield ConsentRecord(email, consent, at, self._source_of(field))

    def _read_refusal(self, consent: str, text: str) -> list[_Said]:
        """A yes or no, a reason, a date, or Klaviyo's list of reasons and dates."""
        if text.startswith("["):
            return self._read_suppressions(text)
        state = CONSENT_STATES.get(text)
        if text.lower() in NO_VALUE or YES_OR_NO.get(text) is False or state == Consent.GIVEN:
            return []
        if state or YES_OR_NO.get(text):
            return [(state or consent, None)]
        try:
            return [(consent, self._latest_time(text))] if self.dates.read(text) else []
        except ValueError as error:
            raise ValueError(
                f"“{text[:40]}” is not a yes, a no or a date of opting out."
            ) from error

    def _read_suppressions(self, text: str) -> list[_Said]:
        try:
            entries = [(str(e["reason"]), str(e.get("timestamp") or "")) for e in json.loads(text)]
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise ValueError("Its list of suppressions cannot be read.") from error
        said = []
        for reason, at in entries:
            state = CONSENT_STATES.get(reason)
            consent = state if state and state in _REFUSALS.values() else _REFUSALS["refusal"]
            said.append((consent, self._latest_time(at)))
        return said

    def _latest_time(self, text: str) -> datetime | None:
        """A no counts from the end of its day, so that it beats a yes of that day."""
        try:
            at = self.dates.read(text)
        except ValueError:
            return None  # An undated no is the stronger.
        return at + REST_OF_DAY if at and not has_time(text) else at
