"""Mailings under real faults, with `serve`'s own processes, judged by what the server received."""

import sys

import pytest

from tests.mail import stack as faults
from tests.mail.stack import Stack, mail_through
from tests.services import Postgres, Redis, Smtp, require_program, wait_until

pytestmark = [
    pytest.mark.stack,
    pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc to find a sending worker"),
]

SHOPPERS = 200
QUICK = {
    "MAIL_CONNECTIONS": "2",
    "MAIL_LEASE_SECONDS": "4",
    "MAIL_RETRY_SECONDS": "0.2",
    "EMAIL_TIMEOUT": "3",
}


@pytest.fixture(scope="module")
def smtp():
    with Smtp() as server:
        server.delay = 0.05  # So that faults find messages in flight.
        yield server


@pytest.fixture(scope="module")
def large_shop(smtp, tmp_path_factory):
    require_program("ps")
    folder = tmp_path_factory.mktemp("shop")
    with (
        Postgres() as postgres,
        Redis() as redis,
        Stack(folder, smtp=smtp, postgres=postgres, redis=redis, **QUICK) as stack,
    ):
        stack.populate(garments=600, shoppers=SHOPPERS)
        stack.serve()
        yield stack


def test_an_import_is_announced_by_a_separate_worker(large_shop, smtp):
    before = len(smtp.received)
    mailing_id = large_shop.python(
        "from benchmarks.synthetic import add_garments; add_garments(100, seed=1);"
        "from stylist.mail.mailings import announce_batch;"
        "print([announce_batch(batch=Batch.objects.last()).pk for click in range(2)][0]);"
        "from django.core.mail import send_mail; send_mail('Code', '1', None, ['new@example.com'])"
    )
    wait_until(lambda: large_shop.is_finished(mailing_id), timeout=120)

    *_, last = received = smtp.received[before:]
    assert len({mail.recipient for mail in received}) == len(received) == SHOPPERS + 1
    assert last.recipient != "new@example.com", "a code waited behind the mailing"
    assert "https://shop.example/S1-" in last.body()
    assert f"{large_shop.url}/m/" in last.message["List-Unsubscribe"]


@pytest.mark.parametrize(
    ("fault", "times"),
    [
        (faults.kill_a_worker, 3),
        (faults.lose_redis, 1),
        (faults.restart_postgres, 1),
        (faults.spoil_smtp, 2),
    ],
)
def test_a_fault_causes_no_duplicate_and_no_silent_miss(large_shop, fault, times):
    verdict = mail_through(large_shop, [fault] * times, timeout=120)
    assert verdict.holds, verdict
    assert verdict.failed == 0


def test_the_one_machine_shop_survives_kill_9(smtp, tmp_path):
    with Stack(tmp_path, smtp=smtp, **QUICK) as stack:
        stack.populate(garments=600, shoppers=SHOPPERS)
        stack.serve()
        verdict = mail_through(stack, [faults.kill_serve], timeout=120)
    assert verdict.holds, verdict
    assert "database is locked" not in stack.log.read_text()
