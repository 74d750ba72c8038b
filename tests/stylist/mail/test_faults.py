"""Mailings under real faults, with `serve`'s own processes, judged by what the server received."""

import sys
import time

import psycopg
import pytest
import redis

from catalog.attributes import ATTRIBUTES
from tests.journeys.steps import (
    EMAIL,
    fill_in_sheet,
    keep_picks,
    new_window,
    press,
    sees,
    sign_in,
    start_as_visitor,
    type_code,
    upload_garments,
)
from tests.services import Postgres, Redis, Smtp, require_program, wait_until
from tests.stylist.mail import stack as faults
from tests.stylist.mail.stack import Stack, mail_through

pytestmark = [
    pytest.mark.stack,
    pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc to find a sending worker"),
]

SHOPPERS = 200
STAFF = "staff@example.com"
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
        Redis() as broker,
        Stack(folder, smtp=smtp, postgres=postgres, redis=broker, **QUICK) as stack,
    ):
        stack.populate(garments=600, shoppers=SHOPPERS)
        stack.serve()
        yield stack


def like_what_the_newcomer_liked(shop):
    columns = [*ATTRIBUTES, "price"]
    [cells] = shop.query(
        f"SELECT {', '.join(f'g.{column}' for column in columns)} FROM catalog_garment g"
        " JOIN recommender_feedback f ON f.garment_id = g.id AND f.verdict = 1"
        f" JOIN accounts_user u ON u.id = f.shopper_id AND u.email = '{EMAIL}'"
        " ORDER BY g.id LIMIT 1"
    )
    return dict(zip(columns, map(str, cells), strict=True))


@pytest.mark.browser
def test_from_signup_to_suggestion_on_postgres_and_redis(large_shop, smtp, page, tmp_path):
    def newcomers_mail(number):
        wait_until(lambda: len(smtp.sent_to(EMAIL)) >= number, timeout=120, what=f"mail {number}")
        return smtp.sent_to(EMAIL)[number - 1]

    site, staff = large_shop.url, new_window(page)
    start_as_visitor(page, site)
    fill_in_sheet(page, "jumper|shirt|dress")
    keep_picks(page)
    type_code(page, newcomers_mail(1).body())
    sees(page, "Your top pick")

    arrivals = tmp_path / "arrivals.csv"
    garment = {"sku": "N1", "name": "Fisherman", "link": "https://shop.example/n1"}
    garment |= like_what_the_newcomer_liked(large_shop)
    arrivals.write_text(f"{','.join(garment)}\n{','.join(garment.values())}\n")
    sign_in(staff, site, STAFF, large_shop.run("create_staff", STAFF).strip())
    upload_garments(staff, site, arrivals)
    press(staff, "Publish and notify")

    suggestion = newcomers_mail(2)
    assert "Fisherman" in suggestion.message["Subject"]
    one_click = page.request.post(
        suggestion.message["List-Unsubscribe"].strip("<>"), form={"List-Unsubscribe": "One-Click"}
    )
    assert "You are unsubscribed" in one_click.text()
    [(mailing_id,)] = large_shop.query("SELECT id FROM mail_mailing WHERE kind = 'arrivals'")
    wait_until(lambda: large_shop.is_finished(mailing_id))
    told = [mail.recipient for mail in smtp.received if b"Fisherman" in mail.raw]
    states = f"SELECT state, COUNT(*) FROM mail_delivery WHERE mailing_id = {mailing_id} GROUP BY 1"
    assert len(set(told)) == len(told)
    assert dict(large_shop.query(states)) == {
        "sent": len(told),
        "skipped": SHOPPERS + 1 - len(told),  # It is a poor match for these.
    }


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


def test_a_code_does_not_wait_behind_a_mailing(large_shop, smtp, monkeypatch):
    monkeypatch.setattr(smtp, "delay", 1)
    before = len(smtp.received)
    mailing_id = large_shop.start_weekly()
    wait_until(lambda: len(smtp.received) > before, what="the mailing to start")

    large_shop.python(
        "from django.core.mail import *; send_mail('Code', '1', None, ['a@b.example'])"
    )
    wait_until(lambda: smtp.sent_to("a@b.example"), what="the code")
    assert len(smtp.received) - before < SHOPPERS

    monkeypatch.undo()
    wait_until(lambda: large_shop.is_finished(mailing_id))


def test_busy_workers_take_tasks_again_after_redis_restarts(large_shop):
    """Tasks that a worker has prefetched are acknowledged while Redis is away."""
    with psycopg.connect(large_shop.postgres.url) as database:
        database.execute("LOCK TABLE mail_mailing")  # Every turn waits for this.
        large_shop.python(
            "from stylist.mail.runner import work_on_mailings as work;"
            "[work.apply_async(expires=600) for _ in range(6)]"
        )
        with redis.Redis.from_url(large_shop.redis.url) as broker:
            wait_until(lambda: broker.llen("bulk") <= 2, what="two tasks running and two fetched")
        large_shop.redis.stop()
    time.sleep(5)
    large_shop.redis.start()

    mailing_id = large_shop.start_weekly()
    wait_until(
        lambda: large_shop.is_finished(mailing_id), timeout=90, what="a mailing after the restart"
    )
