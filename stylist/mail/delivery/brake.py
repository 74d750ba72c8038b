"""Noticing a fault in the shop's own account, whatever words the server has for it.

One refusal may be the address's fault, but a run of them is the shop's. So a failure stays in
doubt until the server accepts a message that started after it.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from stylist.customers.consent import block_address
from stylist.customers.models import Suppression
from stylist.mail.delivery.ledger import Letter
from stylist.mail.delivery.outcomes import SENT, Outcome, Result
from stylist.mail.models import Delivery, Mailing, RecentFailure, State

Kind = RecentFailure.Kind

KIND_BY_RESULT = {
    Result.REFUSED: Kind.REFUSED,
    Result.BAD_ADDRESS: Kind.BAD_ADDRESS,
    Result.UNKNOWN: Kind.UNKNOWN,
}
# An unknown costs a shopper their mail, while an old list may well have bad addresses in a row.
LONGEST_RUN = {Kind.UNKNOWN: 3, Kind.REFUSED: 10, Kind.BAD_ADDRESS: 50}
# At the end of the list no further message can show that the account works.
LONGEST_RUN_AT_END = 3


class Brake:
    """One sender's view of the failures in doubt, which all senders of a mailing share."""

    def __init__(self, mailing: Mailing) -> None:
        self.mailing = mailing
        # By delivery id: when its message started, and whether it went alone.
        self.starts: dict[int, tuple[datetime, bool]] = {}
        self.last_accepted_start: datetime | None = None
        self._reload()

    @property
    def is_on(self) -> bool:
        return _is_too_long(self.run)

    @property
    def wants_one_at_a_time(self) -> bool:
        return Kind.UNKNOWN in self.run

    def note_start(self, letter: Letter) -> None:
        self.starts[letter.delivery_id] = timezone.now(), self.wants_one_at_a_time

    def note_answers(self, answers: Sequence[tuple[Letter, Outcome]]) -> None:
        """Call this in the transaction that records them."""
        accepted = [
            self.starts[each.delivery_id][0] for each, outcome in answers if outcome == SENT
        ]
        self.last_accepted_start = max(
            filter(None, [self.last_accepted_start, *accepted]), default=None
        )
        failures = [self._failure(*each) for each in answers if each[1].result in KIND_BY_RESULT]
        if failures:
            # A shopper may have deleted their account while the message was on its way.
            present = Delivery.objects.in_bulk(failure.delivery_id for failure in failures)
            failures = [failure for failure in failures if failure.delivery_id in present]
            RecentFailure.objects.bulk_create(failures, ignore_conflicts=True)
        if failures or (accepted and self.run):
            if self.last_accepted_start:
                since = (self.last_accepted_start, timezone.now())
                settle(self.mailing.recent_failures.exclude(started_at__range=since))
            self._reload()

    def _failure(self, letter: Letter, outcome: Outcome) -> RecentFailure:
        started_at, went_alone = self.starts[letter.delivery_id]
        # Messages that one restart of the server cuts off together are no run. Nor are refusals
        # of what was refused before, or a stretch of bad addresses could never be passed.
        counts = went_alone if outcome.result is Result.UNKNOWN else letter.attempt == 1
        return RecentFailure(
            mailing=self.mailing,
            delivery_id=letter.delivery_id,
            kind=KIND_BY_RESULT[outcome.result],
            started_at=started_at,
            counts=counts,
        )

    def _reload(self) -> None:
        self.run = _run_lengths(self.mailing)


def ends_in_a_run(mailing: Mailing) -> bool:
    """Whether a mailing with nothing left to send has too many failures in doubt to finish."""
    # It says nothing about the account if failures that staff retry are refused again.
    failures = mailing.recent_failures.filter(delivery__retried_at=None)
    if mailing.deliveries.filter(state=State.SENT).exists():
        failures = failures.filter(kind=Kind.REFUSED)
    return failures.count() >= LONGEST_RUN_AT_END or _is_too_long(_run_lengths(mailing))


def describe_run(mailing: Mailing) -> str:
    """Blank if staff have resumed the mailing meanwhile, which ends the run."""
    latest = mailing.recent_failures.select_related("delivery").order_by("started_at").last()
    if latest is None:
        return ""
    what = "gave no clear answer to" if latest.kind == Kind.UNKNOWN else "refused"
    return (
        f"The mail server {what} several messages in a row, so the fault may be in the shop’s "
        f"account. The last: {latest.delivery.note}"
    )


def settle(failures: QuerySet[RecentFailure]) -> None:
    """The shop's account works, so the server was right about these addresses."""
    bad = failures.filter(kind=Kind.BAD_ADDRESS)
    for address, at in bad.values_list("delivery__user__email", "started_at"):
        block_address(address=address, reason=Suppression.Reason.BOUNCED, at=at)
    failures.delete()


def _run_lengths(mailing: Mailing) -> dict[str, int]:
    by_kind = mailing.recent_failures.values_list("kind")
    return dict(by_kind.annotate(length=Count("pk", filter=Q(counts=True))))


def _is_too_long(run: dict[str, int]) -> bool:
    return any(run.get(kind, 0) >= longest for kind, longest in LONGEST_RUN.items())
