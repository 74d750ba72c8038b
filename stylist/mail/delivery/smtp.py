"""Handing one message to an SMTP server, and saying exactly what became of it."""

import smtplib
from contextlib import suppress

from django.core.mail.backends.smtp import EmailBackend as SmtpBackend
from django.utils.encoding import force_str

from stylist.mail.delivery.mime import as_bytes, wire_address
from stylist.mail.delivery.outcomes import SENT, Outcome, Result
from stylist.mail.delivery.status_codes import BAD_SENDER, blames_address, status_code
from stylist.mail.messages.message import Message

NOT_SIGNED_IN = 530
START_DATA = 354


class SmtpTransport:
    """Speaks the steps itself: sendmail() cannot say whether an error came before the data."""

    def __init__(self) -> None:
        self.backend = SmtpBackend()

    def send(self, message: Message) -> Outcome:
        try:
            recipient, data = wire_address(message.to), as_bytes(message)
        except ValueError as error:
            return Outcome(Result.REFUSED, str(error))
        outcome = self._connect() or self._offer(wire_address(message.sender.address), recipient)
        return outcome or self._hand_over(data)

    def close(self) -> None:
        with suppress(OSError):
            self.backend.close()

    @property
    def server(self) -> smtplib.SMTP:
        assert self.backend.connection is not None
        return self.backend.connection

    def _connect(self) -> Outcome | None:
        try:
            self.backend.open()
            self.server.ehlo_or_helo_if_needed()
        except (OSError, ValueError) as error:
            self.close()
            return _connection_failure(error)
        return None

    def _offer(self, sender: str, recipient: str) -> Outcome | None:
        """Send the envelope. No error here can have delivered anything."""
        commands = [f"MAIL FROM:<{sender}>\r\n", f"RCPT TO:<{recipient}>\r\n", "DATA\r\n"]
        pipelining = self.server.has_extn("pipelining")
        try:
            if pipelining:
                self.server.send("".join(commands))
            for command in commands:
                if not pipelining:
                    self.server.send(command)
                code, text = self.server.getreply()
                if code not in (250, 251, START_DATA):
                    self._hang_up()
                    return _refusal(code, text, is_about_sender=command is commands[0])
        except OSError as error:
            self._hang_up()
            return Outcome(Result.DEFERRED, _describe(error))
        return None

    def _hand_over(self, data: bytes) -> Outcome:
        try:
            self.server.send(data.replace(b"\n.", b"\n..") + b".\r\n")
            code, text = self.server.getreply()
        except OSError as error:
            self._hang_up()
            return Outcome(Result.UNKNOWN, f"No answer to the message: {_describe(error)}")
        if code == 250:
            return SENT
        self._hang_up()
        if code < 400:
            return Outcome(
                Result.UNKNOWN, f"Unreadable answer to the message: {_reply(code, text)}"
            )
        return _refusal(code, text)

    def _hang_up(self) -> None:
        """Drop the socket without a QUIT, which a stalled server would not answer either."""
        self.server.close()
        self.close()


def _connection_failure(error: Exception) -> Outcome:
    if isinstance(error, smtplib.SMTPResponseException):
        result = Result.BLOCKED if error.smtp_code >= 500 else Result.UNREACHABLE
        return Outcome(result, _reply(error.smtp_code, error.smtp_error))
    # A bad certificate is a ValueError, and so is a password that smtplib cannot encode.
    if isinstance(error, smtplib.SMTPNotSupportedError | ValueError):
        return Outcome(Result.BLOCKED, _describe(error))
    return Outcome(Result.UNREACHABLE, _describe(error))


def _refusal(code: int, text: bytes, *, is_about_sender: bool = False) -> Outcome:
    answer = _reply(code, text)
    if code < 500:
        return Outcome(Result.DEFERRED, answer)
    if is_about_sender or code == NOT_SIGNED_IN or status_code(answer) in BAD_SENDER:
        return Outcome(Result.BLOCKED, answer)
    return Outcome(Result.BAD_ADDRESS if blames_address(answer) else Result.REFUSED, answer)


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {force_str(text, errors='replace')}"


def _describe(error: Exception) -> str:
    return str(error) or type(error).__name__
