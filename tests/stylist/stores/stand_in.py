"""What the pretend stores have in common: a server on loopback that can be made to fail."""

import json
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.uploading import PageHandler, Site, photo_bytes

KEY, SECRET = "the-key-0123", "the-secret-4567"


class Call(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    def mentions(self, text):
        return text in f"{self.path}?{self.query} {self.body.decode()}"


class StandIn(Site):
    """`answer(call)` gives a status, a body and headers. Any path that ends in .png is a photo."""

    def __init__(self):
        super().__init__(_Handler)
        self.calls = []
        self.faults = []

    def fail(self, status, *, on="", times=10**6, body=b"", **headers):
        """Answer so to the next calls that mention `on`."""
        self.faults.append([on, times, (status, body, headers)])

    def respond(self, call):
        if call.path.endswith(".png"):
            return 200, photo_bytes((sum(call.path.encode()) % 256, 90, 90)), {}
        self.calls.append(call)
        for fault in self.faults:
            if fault[1] and call.mentions(fault[0]):
                fault[1] -= 1
                return fault[2]
        return self.answer(call)


class _Handler(PageHandler):
    def handle_any(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, address.path, dict(parse_qsl(address.query)), self.headers, sent)
        status, body, headers = self.server.respond(call)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response_only(status)
        for name, value in ({"Date": self.date_time_string()} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = handle_any
