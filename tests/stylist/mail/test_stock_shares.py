"""No garment is mailed to more shoppers than its stock bears, and the keenest get it."""

import csv
import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from catalog.models import Batch, Variant
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.customers.consent import Choice, choose_mail
from stylist.mail import planning, rehearsals
from stylist.mail.announcements import announce_batch
from stylist.mail.mailings import cancel_mailing, start_weekly
from stylist.mail.models import MailedGarment, Mailing, StockShare
from stylist.mail.previews import preview_mail
from stylist.mail.runner import finish_mailing, work_on_mailings
from stylist.shop.models import Shop
from tests.factories import make_garment
from tests.outfits import stock_shop
from tests.stylist.mail.helpers import make_subscriber, planned, send_weekly, skus_in
from tests.stylist.mail.test_alerts import like, rows


@pytest.fixture(autouse=True)
def two_a_unit_in_small_chunks(db, monkeypatch):
    Shop.change(shoppers_a_unit=2)
    for module in (planning, rehearsals):
        monkeypatch.setattr(module, "CHUNK", 3)


def jumper(sku, colour="Red", **units):
    variants = [{"size": size, "quantity": n, "in_stock": n != 0} for size, n in units.items()]
    return make_garment(
        sku=sku, style="Jumper", colour=colour, sizes="|".join(units), variants=variants
    )


def subscriber(name, size=None, red_likes=0):
    user = make_subscriber(f"{name}@example.com", sizes={"Top": [size]} if size else {})
    for _ in range(red_likes):
        liked = make_garment(style="Jumper", colour="Red", in_stock=False)
        record_feedback(
            shopper=user.shopper, garment=liked, verdict=Verdict.LIKED, origin=Origin.SHEET
        )
    return user


def announced(*garments):
    batch = Batch.objects.create(name="arrivals.csv", state=Batch.State.PUBLISHED)
    batch.garments.set(garments)
    return announce_batch(batch=batch)


def given(sku):
    emails = MailedGarment.objects.filter(garment__sku=sku).values_list("user__email", flat=True)
    return sorted(email.partition("@")[0] for email in emails)


@pytest.fixture
def six(db):
    """The later they joined, the more they like red."""
    return [subscriber(name, "M", red_likes=1 + n) for n, name in enumerate("abcdef")]


def test_the_keenest_get_the_places_and_the_rest_their_next_best(six):
    planned(
        announced(jumper("red", M=1), jumper("blue", "Blue", M=None), jumper("tan", "Tan", M=None))
    )
    assert given("red") == ["e", "f"]
    assert sorted(given("blue") + given("tan")) == list("abcd")


def test_with_no_next_best_the_rest_get_no_mail(six):
    assert finish_mailing(mailing=announced(jumper("red", M=1))).sent == 2
    assert given("red") == ["e", "f"]


def test_each_size_has_its_own_places_and_an_unknown_size_takes_what_is_over(db):
    for name, size in zip(
        "abcdefgh", ["S", "S", "S", "Medium", None, None, None, None], strict=True
    ):
        subscriber(name, size, red_likes=3 if size else 1)
    jumper("red", S=1, M=2)
    send_weekly()
    names = set(given("red"))
    assert [len(names & set(group)) for group in ("abc", "d", "efgh")] == [2, 1, 3]


def test_only_the_sizes_that_are_counted_are_capped(six):
    subscriber("g"), subscriber("h")
    jumper("uncounted", M=None, L=1), jumper("partly", M=1, L=None)
    make_garment(sku="on-demand", variants=[{"quantity": 0, "in_stock": True}])
    send_weekly()
    assert [len(given(sku)) for sku in ("uncounted", "partly", "on-demand")] == [8, 4, 8]


def test_shoppers_who_are_alike_fill_the_places(db):
    for name in "abcdefg":
        subscriber(name, red_likes=2)
    for _ in range(4):
        make_garment(style="Shirt")  # so that a blue jumper is in the better half of the shop
    planned(announced(jumper("red", M=1), jumper("red too", M=1), jumper("blue", "Blue", M=9)))
    assert [len(given(sku)) for sku in ("red", "red too", "blue")] == [2, 2, 3]


def test_mailings_share_the_places_for_seven_days(six, time_machine):
    finish_mailing(mailing=announced(jumper("red", M=1)))
    send_weekly()
    assert given("red") == ["e", "f"]
    time_machine.move_to(timezone.now() + timedelta(weeks=1))
    send_weekly()
    assert given("red") == list("cdef")
    assert StockShare.objects.count() == 1


def test_a_restock_opens_more_places_and_a_cancellation_gives_them_back(six):
    mailing = planned(announced(jumper("red", M=1)))
    cancel_mailing(mailing=mailing)
    work_on_mailings()
    Variant.objects.filter(garment__sku="red").update(quantity=2)
    send_weekly()
    assert given("red") == list("cdef")


def test_a_planner_that_dies_takes_no_place_twice_and_loses_none(six, monkeypatch, time_machine):
    jumper("red", M=2)
    mailing = start_weekly()
    planning.plan_next_chunk(mailing=mailing)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(planning, "write_deliveries", lambda *_: 1 / 0)
        planning.plan_next_chunk(mailing=mailing)
    time_machine.move_to(timezone.now() + 2 * Mailing.LEASE)
    planned(Mailing.objects.get())
    assert given("red") == list("cdef")


def test_places_that_another_planner_takes_meanwhile_are_not_given_twice(six, monkeypatch):
    monkeypatch.setattr(planning, "CHUNK", 1000)
    others, chooser_for = [announced(jumper("red", M=1))], planning.chooser_for

    def overtaken(mailing, pick):
        chooser = chooser_for(mailing, pick)
        while others:
            planned(others.pop())
        return chooser

    monkeypatch.setattr(planning, "chooser_for", overtaken)
    planned(start_weekly())
    assert given("red") == ["e", "f"]


def test_pieces_of_a_look_take_places_too(db):
    stock_shop()
    for number in range(12):
        jumper(f"j{number}", f"Shade {number}", M=1)
    Variant.objects.update(quantity=2)
    for name in "abcde":
        subscriber(name)
    planned(start_weekly())
    mailed = MailedGarment.objects.all()
    assert mailed.filter(in_look=True).exists()
    assert max(len(given(sku)) for sku in set(mailed.values_list("garment__sku", flat=True))) == 4


def test_suggest_and_the_preview_show_what_the_weekly_mail_then_sends(six, tmp_path, mailoutbox):
    for number in range(9):
        jumper(f"j{number}", ["Red", "Blue", "Tan"][number % 3], M=1 + number % 2)
    listed = tmp_path / "emails.csv"
    listed.write_text(f"email\n{six[4].email}\n{six[1].email}\n")

    def suggested(*arguments):
        call_command("suggest", *arguments, stdout=(out := io.StringIO()))
        return [(row["email"], row["sku"]) for row in csv.DictReader(io.StringIO(out.getvalue()))]

    everyone, two = suggested(), suggested(listed, "--count", "1")
    previews = {u.email: skus_in(preview_mail(Mailing(kind="weekly"), u).text) for u in six}
    assert not StockShare.objects.exists()
    send_weekly()

    sent = {mail.to[0]: skus_in(mail.body) for mail in mailoutbox}
    assert sum(map(len, sent.values())) == 26
    assert previews == sent
    assert everyone == [(user.email, sku) for user in six for sku in sent[user.email]]
    assert two == [(six[n].email, sent[six[n].email][0]) for n in (4, 1)]


def test_suggest_gives_others_what_subscribers_leave(six, tmp_path):
    jumper("red", M=2)
    for user in six[3:]:
        choose_mail(user=user, choice=Choice.NONE, origin="settings")
    (listed := tmp_path / "emails.csv").write_text("\n".join(["email", *(u.email for u in six)]))
    call_command("suggest", listed, stdout=(out := io.StringIO()))
    assert [line[0] for line in out.getvalue().splitlines()[1:]] == list("abcf")


def test_alerts_are_capped_but_do_not_wait_behind_suggestions(six, published, mailoutbox):
    published(*rows("Shirt", M=1))
    for user in six[:3]:
        like(user, "Shirt")
    assert send_weekly().sent == 2
    published(*rows("Shirt", 50, M=1))
    mailoutbox.clear()
    for _ in range(2):
        call_command("send_alerts")
    assert len(mailoutbox) == 2
