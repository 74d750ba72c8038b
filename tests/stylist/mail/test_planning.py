"""Who gets a mailing, and what is in it."""

from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from recommender.feedback import record_feedback
from recommender.models import Feedback, Origin, Verdict
from recommender.sharing.choosers import FREELY
from stylist.accounts.models import User
from stylist.customers.consent import Choice, choose_mail
from stylist.mail import planning
from stylist.mail.announcements import announce_batch
from stylist.mail.kinds import KINDS
from stylist.mail.mailings import start_weekly
from stylist.mail.models import Delivery, MailedGarment, Mailing
from stylist.mail.runner import finish_mailing
from tests.factories import make_garment
from tests.outfits import stock_shop
from tests.stylist.mail.helpers import (
    announce,
    make_subscriber,
    planned,
    sell_out,
    send_weekly,
    skus_in,
    states,
)


def test_an_announcement_mails_the_best_of_the_batch_alone(ada, mailoutbox):
    seen = make_garment(style="Shirt")
    record_feedback(shopper=ada.shopper, garment=seen, verdict=Verdict.PASSED, origin=Origin.SHEET)
    mailing = announce({"sku": "shirt", "style": "Shirt"}, {"sku": "jumper", "style": "Jumper"})

    finish_mailing(mailing=mailing)

    [mail] = mailoutbox
    assert mail.to == [ada.email]
    assert skus_in(mail.body) == ["jumper"]
    assert mailing.status == Mailing.Status.FINISHED


def test_a_worker_is_woken_when_the_announcement_commits(
    ada, mailoutbox, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        announce()
        assert not mailoutbox
    assert len(mailoutbox) == 1


def test_announcing_twice_makes_one_mailing(ada):
    mailing = announce()
    assert announce_batch(batch=mailing.batch) == mailing


def test_weekly_mails_never_repeat_a_garment_and_stop_when_none_is_left(
    ada, garments, mailoutbox, time_machine
):
    for _ in range(3):
        send_weekly()
        time_machine.move_to(timezone.now() + timedelta(weeks=1))

    first, second = (skus_in(mail.body) for mail in mailoutbox)
    assert (len(first), len(second)) == (6, 2)
    assert sorted(first + second) == sorted(garment.sku for garment in garments)
    assert Delivery.objects.latest("pk").note == planning.NOTHING_TO_SUGGEST


@pytest.mark.parametrize(
    "change",
    [
        lambda user: choose_mail(user=user, choice=Choice.NONE, origin="settings"),
        lambda user: choose_mail(user=user, choice=Choice.PAUSE, origin="settings"),
        lambda user: EmailAddress.objects.update(verified=False),
        lambda user: User.objects.update(email="unproven@example.com"),
        lambda user: User.objects.update(is_active=False),
        lambda user: Feedback.objects.all().delete(),
    ],
    ids=["unsubscribed", "paused", "unverified", "new address", "inactive", "no taste"],
)
def test_those_who_may_not_be_mailed_get_no_delivery(ada, change):
    change(ada)
    assert send_weekly().total == 0


def test_a_pause_ends_by_itself(ada, time_machine):
    choose_mail(user=ada, choice=Choice.PAUSE, origin="settings")
    time_machine.move_to(timezone.now() + timedelta(days=31))
    assert send_weekly().sent == 1


def test_weekly_only_means_no_arrivals(ada):
    choose_mail(user=ada, choice=Choice.WEEKLY, origin="settings")
    assert finish_mailing(mailing=announce()).total == 0
    assert send_weekly().sent == 1


def test_one_arrivals_mail_a_day_even_when_two_were_planned(ada, mailoutbox, time_machine):
    first, second = planned(announce()), planned(announce())
    assert finish_mailing(mailing=first).sent == 1
    assert finish_mailing(mailing=second).skipped == 1
    assert finish_mailing(mailing=announce()).total == 0

    time_machine.move_to(timezone.now() + timedelta(days=1))
    assert finish_mailing(mailing=announce()).sent == 1
    assert MailedGarment.objects.count() == len(mailoutbox) == 2


def test_planning_in_chunks_misses_nobody(crowd, monkeypatch):
    monkeypatch.setattr(planning, "CHUNK", 2)
    planned(start_weekly())
    assert states() == {user.email: "pending" for user in crowd}


def test_planning_makes_no_query_for_each_shopper(ada):
    def count_queries():
        mailing = start_weekly()
        with CaptureQueriesContext(connection) as queries:
            planned(mailing)
        return len(queries)

    for_one = count_queries()
    for _ in range(10):
        make_subscriber()
    assert count_queries() <= for_one


def test_a_garment_taken_by_another_mailing_meanwhile_is_not_mailed_twice(ada, monkeypatch):
    arrivals, weekly = announce(), KINDS["weekly"]
    stale = [KINDS["arrivals"].choose_picks(arrivals, [ada.pk], FREELY)]
    choose_picks = weekly.choose_picks
    planned(arrivals)
    monkeypatch.setattr(
        weekly, "choose_picks", lambda *args: stale.pop() if stale else choose_picks(*args)
    )

    weekly = planned(start_weekly())

    assert not stale
    assert weekly.deliveries.get().garments.count() == 6
    assert MailedGarment.objects.filter(garment__batch=arrivals.batch).count() == 1


def test_a_dead_planners_work_is_taken_over_when_its_lease_ends(ada, time_machine):
    mailing = start_weekly()
    assert Mailing.objects.get().claim()
    assert not planning.plan_next_chunk(mailing=mailing)

    time_machine.move_to(timezone.now() + Mailing.LEASE * 2)
    assert planning.plan_next_chunk(mailing=mailing)


def test_a_weekly_mail_still_waiting_is_not_joined_by_the_next(ada, time_machine):
    planned(start_weekly())
    time_machine.move_to(timezone.now() + timedelta(weeks=1))
    assert not planned(start_weekly()).deliveries.exists()


def test_a_weekly_mail_completes_the_look_until_a_piece_sells_out(db, mailoutbox):
    stock_shop()
    ada, bea = make_subscriber(), make_subscriber(gender="Male")
    mailing = planned(start_weekly())
    look = [row.garment for row in ada.mailed_garments.filter(in_look=True).order_by("rank")]
    sell_out(bea.mailed_garments.filter(in_look=True).first().garment)

    finish_mailing(mailing=mailing)

    hers, his = sorted(mailoutbox, key=lambda mail: mail.to != [ada.email])
    assert look and skus_in(hers.body)[1 : len(look) + 1] == [piece.sku for piece in look]
    assert "Complete the look" in hers.alternatives[0].content
    assert len(skus_in(his.body)) == bea.mailed_garments.count() == 6
    assert "Complete the look" not in his.alternatives[0].content


def test_an_unlisted_kind_of_mailing_is_an_error(ada):
    assert set(KINDS) == set(Mailing.Kind)
    with pytest.raises(KeyError, match="birthday"):
        planned(Mailing.objects.create(kind="birthday"))
