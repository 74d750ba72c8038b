"""Sending a mailing over several connections at once.

One thread owns the database and goes round: in one transaction it records the answers that have
come in and claims one delivery for each free connection. So a connection never has more than one
delivery marked as sending, and a crash leaves at most one unknown for each.
"""

import logging
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from django.conf import settings
from django.db import DatabaseError, IntegrityError, InterfaceError, connection, transaction
from django.utils import timezone

from stylist.mail.composing import Composer
from stylist.mail.ledger import Hand, Letter, record, renew_leases
from stylist.mail.limits import Allowance
from stylist.mail.models import Mailing, Outbox
from stylist.mail.transports import Outcome, Result, Transport, new_transport
from stylist.shop.models import Shop

logger = logging.getLogger(__name__)

# Waiting this long for the other connections lets their answers share one commit.
LINGER_SECONDS = 0.01
# A connection rests until the next turn once its setbacks in a row add up to this, so that a
# failing server does not run through the list. An unknown costs a shopper their mail.
PATIENCE = 10
SETBACKS = {Result.DEFERRED: 1, Result.UNKNOWN: 5, Result.UNREACHABLE: PATIENCE}
NOT_TAKEN = (Result.DEFERRED, Result.UNREACHABLE, Result.BLOCKED)


@dataclass
class Slot:
    transport: Transport = field(default_factory=new_transport)
    setbacks: int = 0

    def send(self, letter: Letter) -> Outcome:
        try:
            outcome = self.transport.send(letter.message)
        except Exception as error:
            logger.exception("Delivery %s broke off", letter.delivery_id)
            outcome = Outcome(Result.UNKNOWN, repr(error))
        setback = SETBACKS.get(outcome.result)
        self.setbacks = self.setbacks + setback if setback else 0
        return outcome


@dataclass(frozen=True)
class Flight:
    slot: Slot
    letter: Letter
    started: float


class Turn:
    """One worker's stint on one mailing. Afterwards `blocked` and `server_problem` tell of it."""

    def __init__(self, mailing: Mailing, deadline: float) -> None:
        self.mailing = mailing
        self.deadline = deadline
        self.shop = Shop.current()
        self.composer = Composer(mailing.kind, self.shop)
        self.allowance = Allowance(self.shop)
        self.slots = [Slot() for _ in range(settings.MAIL_CONNECTIONS)]
        self.idle = self.slots.copy()
        self.flights: dict[Future[Outcome], Flight] = {}
        self.unrecorded: list[tuple[Letter, Outcome]] = []
        self.hand: Hand | None = None
        self.renewed = time.monotonic()
        self.has_run_out = False
        self.answered = 0
        self.blocked = ""
        self.server_problem = ""

    def run(self) -> None:
        with ThreadPoolExecutor(len(self.slots), thread_name_prefix="mail") as pool:
            try:
                while self.flights or self._may_continue():
                    self._start_more(pool)
                    self._await_answers()
            finally:
                wait(self.flights)
                self._collect()
                self._record_patiently()
                for slot in self.slots:
                    pool.submit(slot.transport.close)
        if self.answered:
            Outbox.change(moved_at=timezone.now(), server_problem="")
        elif self.server_problem:
            Outbox.change(server_problem=self.server_problem)

    def _may_continue(self) -> bool:
        if self.has_run_out or self.blocked or self.allowance.is_used_up or not self.idle:
            return False
        # While one connection stalls past the deadline, the others may as well keep working.
        starts = (flight.started for flight in self.flights.values())
        return min(starts, default=time.monotonic()) < self.deadline

    def _start_more(self, pool: ThreadPoolExecutor) -> None:
        try:
            letters = self._record_and_claim()
        except IntegrityError:
            # Another batch's mail took one of these shoppers' day at this very moment.
            self.has_run_out = True
            return
        for letter in letters:
            slot = self.idle.pop()
            self.flights[pool.submit(slot.send, letter)] = Flight(slot, letter, time.monotonic())

    def _record_and_claim(self) -> list[Letter]:
        hand = self._hand_with_letters() if self._may_continue() else None
        if not (hand or self.unrecorded):
            return []
        with transaction.atomic():
            self._record()
            granted = self.allowance.take(min(len(self.idle), len(hand.letters))) if hand else 0
            letters = hand.claim(granted) if hand and granted else []
            self.allowance.give_back(granted - len(letters))
        self.unrecorded.clear()
        return letters

    def _hand_with_letters(self) -> Hand | None:
        if not (self.hand and self.hand.letters):
            self.hand = Hand(self.mailing, self.shop, self.composer)
            self.has_run_out = not self.hand.delivery_ids
        return self.hand if self.hand.letters else None

    def _await_answers(self) -> None:
        renew_every = Mailing.LEASE.total_seconds() / 3
        pause = self.allowance.seconds_to_wait if self._may_continue() else 0
        if pause > 0 or not self.flights:
            time.sleep(min(max(pause, 0), 1))
        elif not wait(self.flights, LINGER_SECONDS).done:
            wait(self.flights, min(renew_every, 1), FIRST_COMPLETED)
        self._collect()
        if time.monotonic() > self.renewed + renew_every:
            renew_leases(flight.letter for flight in self.flights.values())
            self.renewed = time.monotonic()

    def _collect(self) -> None:
        for future in [future for future in self.flights if future.done()]:
            flight, outcome = self.flights.pop(future), future.result()
            self.unrecorded.append((flight.letter, outcome))
            self.answered += outcome.result in (Result.SENT, Result.REFUSED)
            if outcome.result is Result.BLOCKED:
                self.blocked = outcome.detail
            elif flight.slot.setbacks >= PATIENCE:
                self.server_problem = outcome.detail
            else:
                self.idle.append(flight.slot)

    def _record(self) -> None:
        record(self.unrecorded)
        self.allowance.give_back(sum(outcome.result in NOT_TAKEN for _, outcome in self.unrecorded))

    def _record_patiently(self) -> None:
        """Outlast a database restart: answers that are never written down become unknowns."""
        give_up = time.monotonic() + Mailing.LEASE.total_seconds()
        while True:
            try:
                with transaction.atomic():
                    self._record()
                    if self.hand:
                        self.hand.put_back()
                return
            except (DatabaseError, InterfaceError):
                if time.monotonic() > give_up:
                    raise
                connection.close()
                time.sleep(0.5)
