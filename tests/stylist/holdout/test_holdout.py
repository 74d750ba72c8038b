"""A test from its start to its result, through the staff pages."""

import io
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.urls import reverse

from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.customers.consent import withdraw_consent
from stylist.customers.models import OrderLine, Subscription
from stylist.holdout.controls import start_holdout
from stylist.holdout.models import Holdout, Member
from stylist.holdout.outcome import outcome_of
from stylist.mail.edits import why_no_edit
from stylist.mail.kinds import KINDS
from stylist.mail.mailings import start_weekly
from stylist.mail.runner import finish_mailing
from stylist.shop.models import Shop
from stylist.stores.models import Store
from tests.factories import make_garment
from tests.stylist.mail.helpers import make_subscriber, planned, send_weekly

START = datetime(2030, 5, 15, 12, tzinfo=UTC)
PAGE = reverse("staff_holdouts")


@pytest.fixture(autouse=True)
def at_the_start(time_machine, db):
    time_machine.move_to(START, tick=False)


@pytest.fixture
def four(garments):
    return [make_subscriber() for _ in range(4)]


@pytest.fixture
def hundred():
    users = User.objects.bulk_create(User(email=f"c{n}@example.com") for n in range(100))
    Shopper.objects.bulk_create(Shopper(user=user) for user in users)
    Subscription.objects.bulk_create(Subscription(user=user, consent="given") for user in users)
    return [user.pk for user in users]


def spend(amounts, *, day, **fields):
    garment, at = make_garment(), START + timedelta(days=day)
    OrderLine.objects.bulk_create(
        OrderLine(shopper_id=pk, garment=garment, amount=amount, at=at, **fields)
        for pk, amount in amounts.items()
    )


def group(*, is_held_out, field="user"):
    return set(Member.objects.filter(is_held_out=is_held_out).values_list(field, flat=True))


def test_the_held_out_get_no_suggestions_until_it_ends(four, mailoutbox, time_machine):
    mailing = planned(start_weekly())  # Even mail that was already waiting stays behind.
    start_holdout(percent=50, weeks=4)
    finish_mailing(mailing=mailing)
    assert {mail.to[0] for mail in mailoutbox} == group(is_held_out=False, field="user__email")

    time_machine.shift(timedelta(weeks=4))
    send_weekly()
    assert {mail.to[0] for mail in mailoutbox} == {user.email for user in four}


def test_every_kind_with_garments_honours_it_and_a_newcomer_is_mailed(four):
    start_holdout(percent=50, weeks=4)
    mailed = group(is_held_out=False) | {make_subscriber().pk}
    for kind in KINDS.values():
        if kind.suggests_garments:
            assert set(kind.recipients(Shop()).values_list("pk", flat=True)) == mailed
    assert "held out" in why_no_edit(User.objects.get(pk=min(group(is_held_out=True))))


def test_a_mail_tool_gets_no_picks_for_the_held_out(four, save, staff_client):
    start_holdout(percent=50, weeks=4)
    everyone = save("\n".join(["email", *(user.email for user in four)]))
    tables = [staff_client.get(reverse("staff_mail_tool_download")).getvalue().decode()]
    for arguments in ([], [everyone]):
        call_command("suggest", *arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
        tables.append(out.getvalue())
    for table in tables:
        served = {line.split(",")[0] for line in table.splitlines()[1:]}
        assert served == group(is_held_out=False, field="user__email")


def test_the_share_is_exact_and_drawn_afresh(hundred, staff_client):
    drawn = []
    for _ in range(2):
        for _double_click in range(2):
            staff_client.post(PAGE, {"percent": 20, "weeks": 8})
        holdout = Holdout.objects.running().get()
        drawn.append(set(holdout.members.filter(is_held_out=True).values_list("user")))
        staff_client.post(reverse("staff_holdout_stop", args=[holdout.pk]))
    assert [len(held_out) for held_out in drawn] == [20, 20]
    assert drawn[0] != drawn[1]


def test_a_shop_with_too_few_subscribers_is_told(staff_client):
    page = staff_client.post(PAGE, {"percent": 20, "weeks": 8}, follow=True).text
    assert "too few subscribers" in page
    assert "We cannot yet say how small an effect" in page
    assert staff_client.post(PAGE, {"percent": 100, "weeks": 8}).context["form"].errors
    assert not Holdout.objects.exists()


def test_beforehand_it_says_how_small_an_effect_it_could_see(hundred, staff_client):
    spend(dict.fromkeys(hundred[:50], 20), day=-1)
    spend({hundred[0]: 0}, day=-30)
    page = staff_client.get(PAGE)
    four_weeks, six_weeks = (row for _, row in page.context["forecasts"][:2])
    effect = four_weeks[-1].effect
    variance = 10**2 * (2 / 50) * (1 + effect / 20)
    assert effect == pytest.approx(2.8 * variance**0.5, rel=0.02)
    assert six_weeks == [None] * 4
    assert '£6.51 <span class="muted small">(65%)' in page.text

    staff_client.post(PAGE, {"percent": 50, "weeks": 4})
    assert "an effect of £6.51 or more" in staff_client.get(PAGE).text


def test_it_is_too_early_until_the_end_and_then_gives_the_extra_revenue(
    hundred, staff_client, time_machine
):
    usual = {pk: 10 + pk % 7 for pk in hundred}
    spend({pk: 5 * amount for pk, amount in usual.items()}, day=-100)
    start_holdout(percent=20, weeks=4)
    mailed = group(is_held_out=False)
    spend(usual, day=27)
    spend(dict.fromkeys(mailed, 10), day=-0.5, has_time=False, refunded_amount=2)
    spend(dict.fromkeys(mailed, 500), day=3, refunded_quantity=1, refunded_amount=500)
    spend(dict.fromkeys(mailed, 900), day=29)
    withdraw_consent(user=User.objects.get(pk=min(mailed)), origin="mail")
    time_machine.shift(timedelta(days=27.5))
    for path in (PAGE, reverse("staff_results")):
        assert "too early" in staff_client.get(path).text
        assert "Extra revenue" not in staff_client.get(path).text

    time_machine.shift(timedelta(days=2))
    for path in (PAGE, reverse("staff_results")):
        page = staff_client.get(path).text
        assert "<dd>£8<small>95% range: £8 to £8" in page
        assert "<dd>£640<small>" in page
        assert "too early" not in page


def test_a_quiet_store_that_has_been_read_is_not_waited_for(hundred, staff_client, time_machine):
    holdout = start_holdout(percent=50, weeks=4)
    time_machine.shift(timedelta(weeks=5))
    spend({hundred[0]: 40}, day=10)
    store = Store.objects.create(pk=1, is_confirmed=True)
    store.bookmarks.create(part="orders", read_up_to=holdout.ends_at - timedelta(days=1))
    assert "too early" in staff_client.get(PAGE).text
    store.bookmarks.update(read_up_to=holdout.ends_at)
    for path in (PAGE, reverse("staff_results")):
        page = staff_client.get(path).text
        assert "Too few of them ordered" in page and "latest orders</a>" not in page


def test_it_asks_for_orders_that_have_not_been_imported(hundred, staff_client, time_machine):
    holdout = start_holdout(percent=50, weeks=4)
    time_machine.shift(timedelta(weeks=5))
    assert "no orders with dates and amounts" in staff_client.get(PAGE).text
    spend({hundred[0]: 40}, day=10)
    assert "reach only to 25 May 2030" in staff_client.get(PAGE).text
    spend({hundred[0]: 40}, day=30)
    assert "Too few of them ordered" in staff_client.get(PAGE).text
    User.objects.filter(pk__in=hundred).delete()
    assert outcome_of(holdout).effect is None
