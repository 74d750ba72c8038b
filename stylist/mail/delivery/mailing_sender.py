"""Sending a mailing over several connections at once.

One thread owns the database and goes round: in one transaction it records the answers that have
come in and claims one delivery for each free connection. So a connection never has more than one
delivery marked as sending, and a crash leaves at most one unknown for each.
"""

import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from django import db
from django.conf import settings
from django.db import DatabaseError, IntegrityError, InterfaceError, transaction
from django.utils import timezone

from stylist.mail.delivery.brake import Brake
from stylist.mail.delivery.ledger import Letter, record, renew_leases
from stylist.mail.delivery.outcomes import REFUSALS, Outcome, Result
from stylist.mail.delivery.rate_limits import Allowance
from stylist.mail.delivery.reservation import Reservation
from stylist.mail.delivery.transports import Transport, new_transport, send_message
from stylist.mail.messages.writer import MessageWriter
from stylist.mail.models import Mailing, Outbox
from stylist.shop.models import Shop

# Waiting this long for the other connections lets their answers share one commit.
LINGER_SECONDS = 0.01
# A connection rests until the next round once its setbacks in a row add up to this, so that a
# failing server does not run through the list. An unknown costs a shopper their mail.
PATIENCE = 10
SETBACKS = {Result.DEFERRED: 1, Result.UNKNOWN: 5, Result.UNREACHABLE: PATIENCE}
NOT_TAKEN = (Result.DEFERRED, Result.UNREACHABLE, Result.BLOCKED, *REFUSALS)


@dataclass
class Connection:
    transport: Transport = field(default_factory=new_transport)
    setbacks: int = 0

    def send(self, letter: Letter) -> Outcome:
        outcome = send_message(self.transport, letter.message)
        setback = SETBACKS.get(outcome.result)
        self.setbacks = self.setbacks + setback if setback else 0
        return outcome


@dataclass(frozen=True)
class OpenSend:
    """A letter that has been handed to a connection, and has no answer yet."""

    connection: Connection
    letter: Letter
    started: float


class MailingSender:
    """Sends a mailing until a deadline. `blocked`, `brake` and `server_problem` say what failed."""

    def __init__(self, mailing: Mailing, deadline: float) -> None:
        self.mailing = mailing
        self.deadline = deadline
        self.shop = Shop.current()
        self.writer = MessageWriter(mailing, self.shop)
        self.allowance = Allowance(self.shop)
        self.brake = Brake(mailing)
        self.connections = [Connection() for _ in range(settings.MAIL_CONNECTIONS)]
        self.idle = self.connections.copy()
        self.open_sends: dict[Future[Outcome], OpenSend] = {}
        self.unrecorded: list[tuple[Letter, Outcome]] = []
        self.reservation: Reservation | None = None
        self.renewed = time.monotonic()
        self.has_run_out = False
        self.answered = 0
        self.blocked = ""
        self.server_problem = ""

    def run(self) -> None:
        with ThreadPoolExecutor(len(self.connections), thread_name_prefix="mail") as pool:
            try:
                while self.open_sends or self._may_continue():
                    self._start_more(pool)
                    self._await_answers()
            finally:
                wait(self.open_sends)
                self._collect()
                self._record_patiently()
                for each in self.connections:
                    pool.submit(each.transport.close)
        if self.answered:
            Outbox.change(moved_at=timezone.now(), server_problem="")
        elif self.server_problem:
            Outbox.change(server_problem=self.server_problem)

    def _may_continue(self) -> bool:
        if self.has_run_out or self.blocked or self.allowance.is_used_up or not self._room():
            return False
        # While one connection stalls past the deadline, the others may as well keep working.
        starts = (send.started for send in self.open_sends.values())
        return min(starts, default=time.monotonic()) < self.deadline

    def _room(self) -> int:
        """How many more messages may be on their way at once."""
        if self.brake.is_on or (self.brake.wants_one_at_a_time and self.open_sends):
            return 0
        return min(len(self.idle), 1) if self.brake.wants_one_at_a_time else len(self.idle)

    def _start_more(self, pool: ThreadPoolExecutor) -> None:
        try:
            letters = self._record_and_claim()
        except IntegrityError:
            # Another batch's mail took one of these shoppers' day at this very moment.
            self.has_run_out = True
            return
        for letter in letters:
            self.brake.note_start(letter)
            free = self.idle.pop()
            self.open_sends[pool.submit(free.send, letter)] = OpenSend(
                free, letter, time.monotonic()
            )

    def _record_and_claim(self) -> list[Letter]:
        reservation = self._reservation_with_letters() if self._may_continue() else None
        if not (reservation or self.unrecorded):
            return []
        with transaction.atomic():
            self._record()
            wanted = min(self._room(), len(reservation.letters)) if reservation else 0
            granted = self.allowance.take(wanted) if wanted else 0
            letters = reservation.claim(granted) if reservation and granted else []
            self.allowance.give_back(granted - len(letters))
        self.unrecorded.clear()
        return letters

    def _reservation_with_letters(self) -> Reservation | None:
        if not (self.reservation and self.reservation.letters):
            self.reservation = Reservation(self.mailing, self.shop, self.writer)
            self.has_run_out = not self.reservation.delivery_ids
        return self.reservation if self.reservation.letters else None

    def _await_answers(self) -> None:
        renew_every = Mailing.LEASE.total_seconds() / 3
        pause = self.allowance.seconds_to_wait if self._may_continue() else 0
        if pause > 0 or not self.open_sends:
            time.sleep(min(max(pause, 0), 1))
        elif not wait(self.open_sends, LINGER_SECONDS).done:
            wait(self.open_sends, min(renew_every, 1), FIRST_COMPLETED)
        self._collect()
        if time.monotonic() > self.renewed + renew_every:
            renew_leases(send.letter for send in self.open_sends.values())
            self.renewed = time.monotonic()

    def _collect(self) -> None:
        for future in [future for future in self.open_sends if future.done()]:
            send, outcome = self.open_sends.pop(future), future.result()
            self.unrecorded.append((send.letter, outcome))
            self.answered += outcome.result in (Result.SENT, *REFUSALS)
            if outcome.result is Result.BLOCKED:
                self.blocked = outcome.detail
            elif send.connection.setbacks >= PATIENCE:
                self.server_problem = outcome.detail
            else:
                self.idle.append(send.connection)

    def _record(self) -> None:
        record(self.unrecorded)
        self.brake.note_answers(self.unrecorded)
        self.allowance.give_back(sum(outcome.result in NOT_TAKEN for _, outcome in self.unrecorded))

    def _record_patiently(self) -> None:
        """Outlast a database restart: answers that are never written down become unknowns."""
        give_up = time.monotonic() + Mailing.LEASE.total_seconds()
        while True:
            try:
                with transaction.atomic():
                    self._record()
                    if self.reservation:
                        self.reservation.put_back()
                return
            except (DatabaseError, InterfaceError):
                if time.monotonic() > give_up:
                    raise
                db.connection.close()
                time.sleep(0.5)
