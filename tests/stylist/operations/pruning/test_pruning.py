import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from catalog.models import Batch, Problem
from recommender.models import Feedback
from stylist.accounts.personal_data import export_account
from stylist.customers.consent import Choice, current_choice
from stylist.customers.membership import delete_account
from stylist.customers.models import CustomerUpload, SkippedRow
from stylist.customers.order_lines import Line
from stylist.customers.orders import apply_order_lines
from stylist.earnings.credit import AFTER_A_CLICK
from stylist.earnings.models import Click, MailingTotals, Unsubscribe
from stylist.earnings.totals import FIGURES, RECOUNTED_FOR, store_totals
from stylist.mail.alert_schedule import start_alerts
from stylist.mail.ever_mailed import ever_mailed
from stylist.mail.kinds.alerts import NOT_REPEATED_FOR
from stylist.mail.kinds.campaign import REPEATS_AFTER
from stylist.mail.mailings import retry_failures, start_weekly
from stylist.mail.messages.links import token_for
from stylist.mail.models import AccountMail, Delivery, Mailing, PrunedGarments
from stylist.mail.previews import PRUNED
from stylist.mail.suggested_purchases import FOLLOWING, suggested_purchases
from stylist.mail.tally import close_if_done, tally_of
from stylist.operations.pruning import finished_jobs, ledger, prune
from stylist.staff.results.reports import WEEKS
from tests.conftest import client_of
from tests.factories import make_garment
from tests.stylist.mail.helpers import planned

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(timezone.now())
    return time_machine


def mail_weekly(state="sent"):
    mailing = planned(start_weekly())
    mailing.deliveries.filter(state="pending").update(state=state, sent_at=timezone.now())
    close_if_done(mailing=mailing)
    mailing.refresh_from_db()
    return mailing


def prune_after(clock, time=Mailing.KEPT_FOR + DAY):
    clock.shift(time)
    call_command("prune")


def mailed_in(mailing):
    return set(mailing.deliveries.values_list("garments__garment", flat=True))


def test_the_ledger_is_kept_for_longer_than_anything_looks_back():
    reports = timedelta(weeks=WEEKS) + FOLLOWING
    recounts = RECOUNTED_FOR + FOLLOWING + AFTER_A_CLICK
    assert max(NOT_REPEATED_FOR, REPEATS_AFTER, reports, recounts) < Mailing.KEPT_FOR


def test_no_garment_is_repeated_after_its_delivery_is_pruned(ada, garments, clock):
    first = mailed_in(mail_weekly())
    prune_after(clock, Mailing.KEPT_FOR - DAY)
    assert Delivery.objects.count() == 1
    prune_after(clock, 2 * DAY)
    assert not Delivery.objects.exists()
    second = mailed_in(mail_weekly())
    assert (len(first), second) == (6, {garment.pk for garment in garments} - first)
    prune_after(clock)
    assert not Delivery.objects.exists()
    assert tally_of(mail_weekly()).sent == 0


def test_totals_stand_and_mail_that_sold_or_lost_a_subscriber_stays(crowd, clock):
    mailing = mail_weekly()
    bought, left, clicked, browsed, *_ = mailing.deliveries.order_by("pk")
    garment_id, at = bought.garments.first().garment_id, timezone.now() + DAY
    store_totals()  # What follows is first counted when the mailing is due to be pruned.
    apply_order_lines(lines=[Line(bought.user.email, garment_id, amount=80, at=at)])
    Unsubscribe.objects.create(delivery=left)
    Click.objects.bulk_create([Click(delivery=clicked), Click(delivery=browsed)])
    apply_order_lines(lines=[Line(browsed.user.email, make_garment().pk, amount=5, at=at)])
    clock.shift(Mailing.KEPT_FOR + DAY)
    ledger.prune_ledger()
    assert Delivery.objects.count() == 6
    for _ in range(2):
        prune_after(clock, DAY)
        totals = MailingTotals.objects.values(*FIGURES).get()
        assert {name: figure for name, figure in totals.items() if figure} == {
            "sent": 6, "clicked": 2, "unsubscribed": 1,
            "orders": 1, "revenue": 80, "other_revenue": 5,
        }  # fmt: skip
    assert set(Delivery.objects.all()) == {bought, left, browsed}
    assert Click.objects.get().delivery == browsed
    assert Feedback.objects.get(suggested_purchases()).garment_id == garment_id


def test_an_upgraded_shops_old_mail_waits_for_its_orders_to_be_imported_again(ada, clock):
    mailing, at = mail_weekly(), timezone.now() + DAY
    garment_id = min(mailed_in(mailing))
    MailingTotals.objects.create(mailing=mailing, recounted_until=at + Mailing.KEPT_FOR + 30 * DAY)
    prune_after(clock)
    apply_order_lines(lines=[Line(ada.email, garment_id, amount=80, at=at)])
    prune_after(clock, 31 * DAY)
    assert (Mailing.objects.get().is_pruned, MailingTotals.objects.get().revenue) == (True, 80)


def test_pruning_that_runs_out_of_time_goes_on_later(crowd, clock, monkeypatch):
    monkeypatch.setattr(ledger, "_DELIVERIES_A_STEP", 2)
    for delivery in mail_weekly().deliveries.order_by("pk")[:2]:
        Unsubscribe.objects.create(delivery=delivery)
    ids = [user.pk for user in crowd]
    mailed = sorted(ever_mailed(ids))
    clock.shift(Mailing.KEPT_FOR + DAY)
    store_totals()
    for left, is_pruned in ((4, False), (2, False), (2, True)):
        ledger.prune_ledger(seconds=0)
        assert (Delivery.objects.count(), Mailing.objects.get().is_pruned) == (left, is_pruned)
        assert sorted(ever_mailed(ids)) == mailed


def test_the_links_in_pruned_mail_still_work(ada, garments, clock, client):
    mailing = mail_weekly()
    mailed, token = mailed_in(mailing), token_for(ada.pk, mailing.pk)
    prune_after(clock)
    for garment in garments:
        answer = client.post(reverse("mail_like", args=[token, garment.pk]))
        assert answer.status_code == (200 if garment.pk in mailed else 404)
    assert Feedback.objects.filter(origin="mail").count() == 6
    to_shop = client.get(reverse("mail_shop", args=[token, min(mailed)]))
    assert f"utm_campaign=weekly-{mailing.pk}" in to_shop.url
    client.post(reverse("unsubscribe", args=[token]))
    assert current_choice(ada) == Choice.NONE


def test_staff_pages_say_that_mail_was_pruned(ada, clock, staff):
    mailing = mail_weekly()
    prune_after(clock)
    get = client_of(staff).get
    customer = get(reverse("staff_customer_page", args=[ada.pk])).text
    assert "Older mail, with 6 garments" in customer
    assert "have not been mailed" not in customer
    assert "the list keeps only" in get(reverse("staff_mailing", args=[mailing.pk])).text
    for whom in ({}, {"email": ada.email}):
        assert PRUNED in get(reverse("staff_mail_preview"), {"mailing": mailing.pk, **whom}).text


def test_an_old_mailing_keeps_its_tally_through_a_retry_and_later_alerts(crowd, clock):
    mailing = mail_weekly("failed")
    Unsubscribe.objects.create(delivery=mailing.deliveries.first())
    alerts = Mailing.objects.create(
        kind="alerts",
        status="finished",
        day=timezone.localdate(),
        finished_at=timezone.now(),
        final_tally={"sent": 3},
    )
    prune_after(clock)
    retry_failures(mailing=mailing)
    start_alerts(news_until=timezone.now())
    assert dict(Mailing.objects.values_list("pk", "final_tally")) == {
        mailing.pk: {"failed": 6},
        alerts.pk: {"sent": 3},
    }


@pytest.mark.parametrize("kind", ["invitation", "reminder", "edit"])
def test_invitations_and_edits_are_never_pruned(ada, clock, kind):
    Mailing.objects.filter(pk=mail_weekly().pk).update(kind=kind)
    prune_after(clock)
    assert Delivery.objects.count() == 1


def test_what_is_kept_of_pruned_mail_is_exported_and_erased_with_the_account(ada, clock):
    mailed = mailed_in(mail_weekly())
    prune_after(clock)
    data = json.loads(ZipFile(export_account(ada)).read("my-data.json"))
    assert set(map(int, data["garments in pruned mail"][0]["garment_ids"].split())) == mailed
    delete_account(user=ada)
    assert not PrunedGarments.objects.exists()


def test_finished_imports_go_after_a_month_unless_something_needs_them(clock):
    def batch(name, state="published", **fields):
        published_at = timezone.now() if state == "published" else None
        made = Batch.objects.create(name=name, state=state, published_at=published_at, **fields)
        made.problems.create(message="No price")
        clock.shift(1)
        return made

    make_garment(batch=batch("brought a garment"))
    Mailing.objects.create(kind="arrivals", batch=batch("was announced"))
    for name, state in (("prices", "published"), ("last", "published"), ("bad", "failed")):
        batch(name, state, origin="command")
    batch("waiting", "review")
    for state in ("done", "review"):
        CustomerUpload.objects.create(state=state).skipped_rows.create(row=1, message=state)
    for state in ("sent", "sent", "failed"):
        AccountMail.objects.create(is_test=True, state=state)
    prune()
    assert (Problem.objects.count(), SkippedRow.objects.count()) == (6, 2)

    clock.shift(finished_jobs.KEPT_FOR + DAY)
    prune()
    names = set(Batch.objects.values_list("name", flat=True))
    assert names == {"brought a garment", "was announced", "last", "waiting"}
    assert Problem.objects.get().batch.name == "waiting"
    assert (CustomerUpload.objects.count(), SkippedRow.objects.get().message) == (2, "review")
    assert AccountMail.objects.get().state == "sent"
