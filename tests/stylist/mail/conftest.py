from datetime import timedelta

import pytest

from stylist.mail.delivery.transports import SMTP_BACKEND
from stylist.mail.models import Mailing
from tests.factories import make_garment
from tests.services import HOST, Smtp
from tests.stylist.mail.helpers import make_subscriber


@pytest.fixture
def smtp(settings):
    """A real server, which the shop sends to."""
    with Smtp(password="right") as server:
        settings.MAIL_BACKEND = SMTP_BACKEND
        settings.EMAIL_HOST, settings.EMAIL_PORT = HOST, server.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "shop", "right"
        settings.MAIL_RETRY_SECONDS = 0.01
        settings.MAIL_CONNECTIONS = 2
        yield server


@pytest.fixture
def short_lease(monkeypatch):
    monkeypatch.setattr(Mailing, "LEASE", timedelta(seconds=0.6))


@pytest.fixture
def garments(db):
    return [make_garment(style="Jumper", colour=colour) for colour in "ABCDEFGH"]


@pytest.fixture
def ada(garments):
    return make_subscriber("ada@example.com")


@pytest.fixture
def crowd(garments):
    return [make_subscriber(f"shopper{number}@example.com") for number in range(6)]
