import pytest

from tests.installation import Installation
from tests.services import HOST, Redis

pytestmark = pytest.mark.stack

CONNECT = """
from django.core.cache import cache
from stylist.celery import app
for connect in (app.connection().connect, lambda: cache.get("anything")):
    try:
        connect()
        print("connected")
    except Exception as error:
        print("refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else error)
"""


class RedisWithTls(Redis):
    def __init__(self, certificate):
        super().__init__()
        self.certificate = certificate

    def command(self):
        return [
            *super().command(), "--port", "0", "--tls-port", str(self.port),
            "--tls-cert-file", self.certificate, "--tls-auth-clients", "no",
            "--tls-key-file", self.certificate.with_suffix(".key"),
        ]  # fmt: skip


def test_broker_and_cache_take_only_a_trusted_certificate_for_that_host(certificate, tmp_path):
    def connect(url, **settings):
        return set(Installation(tmp_path, REDIS_URL=url, **settings).python(CONNECT).splitlines())

    with RedisWithTls(certificate) as server:
        url = f"rediss://{HOST}:{server.port}/0"
        assert connect(url) == {"refused"}
        assert connect(f"{url}?ssl_ca_certs={certificate}") == {"connected"}
        assert connect(url, SSL_CERT_FILE=str(certificate)) == {"connected"}
        by_another_name = url.replace(HOST, "localhost")
        assert connect(by_another_name, SSL_CERT_FILE=str(certificate)) == {"refused"}
