"""An SMTP server fast enough not to be the bottleneck. It keeps only whom it accepted mail for."""

import asyncio
import threading
from collections import deque
from typing import Self

from tests.services import HOST, free_port

END_OF_DATA = b"\r\n.\r\n"
ANSWERS = {
    b"EHLO": b"250-sink\r\n250 PIPELINING\r\n",
    b"DATA": b"354 Go on\r\n",
    b"QUIT": b"221 Bye\r\n",
}
OK = b"250 OK\r\n"


class Sink:
    """`delay` and `faults` mean what they do on the tests' recording server."""

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"smtp://{HOST}:{self.port}"
        self.recipients: list[str] = []
        self.faults: deque[str] = deque()
        self.delay = 0.0
        self.loop = asyncio.new_event_loop()

    def __enter__(self) -> Self:
        listening = self.loop.create_server(lambda: Conversation(self), HOST, self.port)
        self.server = self.loop.run_until_complete(listening)
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.loop.call_soon_threadsafe(self.server.close)
        self.loop.call_soon_threadsafe(self.loop.stop)


class Conversation(asyncio.Protocol):
    def __init__(self, sink: Sink) -> None:
        self.sink = sink
        self.unread = b""
        self.recipient = ""
        self.is_in_data = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self.transport = transport
        transport.write(b"220 sink\r\n")

    def data_received(self, data: bytes) -> None:
        if self.is_in_data:
            self.unread = (self.unread + data[-len(END_OF_DATA) :])[-len(END_OF_DATA) :]
            if self.unread == END_OF_DATA:
                self.unread, self.is_in_data = b"", False
                self.take_message()
            return
        *lines, self.unread = (self.unread + data).split(b"\r\n")
        self.transport.write(b"".join(map(self.answer, lines)))

    def answer(self, line: bytes) -> bytes:
        verb = line[:4].upper()
        if verb == b"RCPT":
            self.recipient = line[line.index(b"<") + 1 : line.index(b">")].decode()
        self.is_in_data = verb == b"DATA"
        return ANSWERS.get(verb, OK)

    def take_message(self) -> None:
        fault = self.sink.faults.popleft() if self.sink.faults else ""
        if fault[:3].isdigit():
            self.transport.write(f"{fault}\r\n".encode())
            return
        self.sink.recipients.append(self.recipient)
        if fault == "drop":
            self.transport.abort()
        elif fault != "stall":
            self.sink.loop.call_later(self.sink.delay, self.transport.write, OK)
