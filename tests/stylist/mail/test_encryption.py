"""Each encrypted form of EMAIL_URL, against a server that takes nothing else."""

import ssl

import pytest

from tests.installation import Installation
from tests.services import HOST, Smtp

SEND = """
from stylist.mail.messages.message import Message, Sender
from stylist.mail.delivery.transports import new_transport
message = Message(Sender("Shop", "shop@example.com"), "ada@example.com", "Hello", "Words")
print(new_transport().send(message).result.name)
"""


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_goes_only_to_a_server_whose_certificate_is_trusted(certificate, tmp_path, scheme):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    starttls = {"tls_context": context, "require_starttls": True}
    options = starttls if scheme == "smtp+tls" else {"ssl_context": context}
    with Smtp(password="p@ss/w#r?d", **options) as smtp:
        url = f"{scheme}://shop:p%40ss/w#r?d@{HOST}:{smtp.port}"
        assert Installation(tmp_path, EMAIL_URL=url).python(SEND) == "BLOCKED"
        assert not smtp.received
        trusting = Installation(tmp_path, EMAIL_URL=url, SSL_CERT_FILE=str(certificate))
        assert trusting.python(SEND) == "SENT"
        assert smtp.recipients == ["ada@example.com"]
