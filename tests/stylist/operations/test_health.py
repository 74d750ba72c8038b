from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from stylist.mail.models import Mailing, Outbox
from stylist.operations.heartbeats import record_heartbeat

pytestmark = pytest.mark.django_db

PROCESSES = ["account", "bulk", "vision", "beat"]


def beat(processes):
    for process in processes:
        record_heartbeat(process)


def test_all_is_well_while_every_process_beats(client):
    beat(PROCESSES)
    response = client.get("/health/")
    assert (response.status_code, response.json()) == (200, {"ok": True, "problems": []})


def test_a_dead_worker_is_named(client):
    beat(PROCESSES)
    with time_machine.travel(timezone.now() + timedelta(seconds=90)):
        beat(["account", "vision", "beat"])
        response = client.get("/health/")
    assert response.status_code == 503
    assert response.json()["problems"] == ["The bulk process is not running."]


def test_a_stuck_mailing_is_noticed(client):
    beat(PROCESSES)
    Mailing.objects.create(kind=Mailing.Kind.WEEKLY, week="2030-W01")
    Outbox.change(moved_at=timezone.now() - timedelta(hours=1))
    assert client.get("/health/").json()["problems"] == ["A mailing is stuck."]


def test_a_database_that_is_down_is_named(client):
    def refuse(*_):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(refuse):
        response = client.get("/health/")
    assert response.status_code == 503
    assert "The database does not answer." in response.json()["problems"]
