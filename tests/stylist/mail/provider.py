"""A stand-in on loopback for any provider's API, and each provider's answer to a good message."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.services import HOST

TO = "ada@example.com"
ACCEPTED = {
    "amazon_ses": (200, {"MessageId": "1"}),
    "brevo": (201, {"messageId": "<1@relay.example>"}),
    "mailersend": (202, "", {"X-Message-Id": "1"}),
    "mailgun": (200, {"id": "<1@shop.example>", "message": "Queued. Thank you."}),
    "mailjet": (200, {"Messages": [{"Status": "success", "To": [{"Email": TO, "MessageID": 1}]}]}),
    "mailtrap": (200, {"success": True, "message_ids": ["1"]}),
    "mandrill": (200, [{"email": TO, "status": "sent", "_id": "1"}]),
    "postal": (200, {"status": "success", "data": {"messages": {TO: {"id": 1}}}}),
    "postmark": (200, {"ErrorCode": 0, "Message": "OK", "MessageID": "1", "To": TO}),
    "resend": (200, {"id": "1"}),
    "scaleway": (200, {"emails": [{"id": "1", "mail_rcpt": TO, "status": "sending"}]}),
    "sendgrid": (202, ""),
    "sparkpost": (
        200,
        {"results": {"total_accepted_recipients": 1, "total_rejected_recipients": 0, "id": "1"}},
    ),
    "unisender_go": (200, {"status": "success", "job_id": "1", "emails": [TO]}),
}
KEYS = ("API_KEY", "API_TOKEN", "PROJECT_ID", "SECRET_KEY", "SERVER_TOKEN")


class Provider(ThreadingHTTPServer):
    """Keeps each request's body in `requests`, and gives `answer`: a status, a body and headers.

    An answer may instead be a function, which is given the connection to misbehave on.
    """

    def __init__(self, tls=None):
        super().__init__((HOST, 0), _Handler)
        self.url = f"{'https' if tls else 'http'}://{HOST}:{self.server_port}/"
        self.requests, self.answer = [], None
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
        if callable(self.server.answer):
            self.server.answer(self.connection)
        else:
            self.reply(*self.server.answer)

    def reply(self, status, body, headers=()):
        is_text = isinstance(body, str)
        content = (body if is_text else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        self.send_header("Content-Length", len(content))
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


def point_at(settings, name, url):
    """Have the shop send through this provider, at this address and with made-up keys."""
    amazon = {
        "endpoint_url": url,
        "region_name": "eu-west-1",
        "aws_access_key_id": "made-up",
        "aws_secret_access_key": "made-up",
    }
    settings.MAIL_BACKEND = f"anymail.backends.{name}.EmailBackend"
    settings.ANYMAIL = {
        **settings.ANYMAIL,
        **{f"{name.upper()}_{key}": "made-up" for key in KEYS},
        f"{name.upper()}_API_URL": url,
        "AMAZON_SES_CLIENT_PARAMS": settings.ANYMAIL["AMAZON_SES_CLIENT_PARAMS"] | amazon,
    }
