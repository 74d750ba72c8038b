"""Which of a person's consent events decides, and which only repeat what is known."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from core.days import REST_OF_DAY
from stylist.customers.models import SHOPPERS_OWN, Consent

VOUCHED = "vouched for by staff"  # the source of a yes that no column shows
# A wrong time zone can put a true date this far into the future.
_ZONE_ERROR = timedelta(hours=26)
_GIVEN, _NEVER_GIVEN = Consent.GIVEN.value, Consent.NEVER_GIVEN.value


class Event(NamedTuple):
    """A ConsentEvent's fields."""

    consent: str
    at: datetime | None
    recorded_at: datetime
    origin: str
    source: str = ""
    evidence: str = ""

    @property
    def is_yes(self) -> bool:
        return self.consent == _GIVEN

    @property
    def is_no(self) -> bool:
        return self.consent not in (_GIVEN, _NEVER_GIVEN)

    @property
    def time(self) -> datetime:
        """The latest that it can have been said."""
        return min(self.at or self.recorded_at, self.recorded_at)

    @property
    def is_dated(self) -> bool:
        """Whether its date can be believed."""
        if self.at is None or self.source == VOUCHED:
            return False
        return self.at <= self.recorded_at + _ZONE_ERROR


def deciding_event(events: Sequence[Event]) -> Event:
    """Any no stands until a later, dated yes. `events` come in the order they were recorded.

    "Never subscribed" is no refusal. It outweighs only its own source's earlier yes, and undated
    ones from elsewhere, and only until its source says otherwise.
    """
    if len(events) == 1:
        return events[0]
    last_words = {event.source: event for event in events}
    nevers = {s: event for s, event in last_words.items() if event.consent == _NEVER_GIVEN}
    yeses = [event for event in events if event.is_yes and event.source not in nevers]
    weighty = [event for event in events if event.is_no or (event.is_dated and event in yeses)]
    if weighty:
        # At one instant a no beats a file's yes. Otherwise the one recorded last wins.
        return max(reversed(weighty), key=lambda e: (e.time, e.is_no or e.origin in SHOPPERS_OWN))
    return [*nevers.values(), *yeses][0]


def new_events(held: Sequence[Event], heard: Sequence[Event]) -> list[Event]:
    """Those of the events, heard together, that tell something new."""
    if not held and len(heard) == 1:
        return list(heard)
    is_refused = any(not event.is_yes and event.at is None for event in heard)
    events = list(held)
    for event in sorted(heard, key=lambda event: not event.is_yes):
        if _bears_date_of_a_yes(event, held):
            event = event._replace(at=None)
        is_outweighed = is_refused and event.is_yes and event.at is None
        is_moot = event.consent == _NEVER_GIVEN and any(other.is_no for other in heard)
        if not (is_outweighed or is_moot or _is_repeat(event, events)):
            events.append(event)
    return events[len(held) :]


def _bears_date_of_a_yes(event: Event, held: Sequence[Event]) -> bool:
    """Some lists change the answer and leave the date, which then says nothing of the no."""
    if not (event.is_no and event.at and event.source):
        return False
    yeses = (old.at for old in held if old.is_yes and old.source == event.source)
    return any(at and event.at in (at, at + REST_OF_DAY) for at in yeses)


def _is_repeat(event: Event, held: Sequence[Event]) -> bool:
    """Each export repeats an undated answer, so only a change in its source is news."""
    alike = [old for old in held if (old.is_yes, old.is_no) == (event.is_yes, event.is_no)]
    if event.at is not None:
        if event.origin in SHOPPERS_OWN:
            return False
        # Our own export gives whole seconds.
        return any(event.at in (old.at, old.time.replace(microsecond=0)) for old in alike)
    if from_source := [old for old in held if old.source == event.source]:
        if event.is_yes:
            return from_source[-1].is_yes
        since_yes = takewhile(lambda old: not old.is_yes, reversed(from_source))
        return any(old in alike for old in since_yes)
    return event.is_yes and bool(held) and deciding_event(held).is_yes
