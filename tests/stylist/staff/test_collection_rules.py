"""Staff's dated rules, from their page to "For you", the API's lists and the mail."""

from datetime import UTC, datetime

import pytest

from catalog.models import Garment
from recommender.models import CollectionRule
from recommender.suggestions import taste_of
from stylist.api.lists import trending_in
from stylist.mail.announcements import HELD_BACK, who_was_told, who_would_be_told
from stylist.mail.models import Mailing
from stylist.mail.previews import preview_mail
from stylist.mail.runner import finish_mailing
from stylist.shop.models import Shop
from tests.factories import make_garment
from tests.stylist.mail.helpers import announce, make_subscriber, skus_in

PAGE = "/staff/collections/"
FEATURED = "featured by the shop from Linen"


@pytest.fixture
def ada(db, time_machine):
    """She likes jumpers, and the linen collection is shirts."""
    time_machine.move_to(datetime(2030, 3, 4, 12, tzinfo=UTC))
    for number, price in enumerate([40, 40, 40, 900]):
        make_garment(sku=f"linen{number}", style="Shirt", price=price, collections="Sale|Linen")
    for number in range(8):
        make_garment(sku=f"knit{number}", style="Jumper", collections="Knit" * (number < 5))
    return make_subscriber(budget=100)


@pytest.fixture
def add_rule(ada, staff_client):
    def add(collection, action, first_day="2030-03-04", last_day="2030-03-10"):
        days = {"first_day": first_day, "last_day": last_day}
        return staff_client.post(PAGE, {"collection": collection, "action": action} | days)

    return add


def for_you(user, count=6):
    return [garment.sku for garment, _ in taste_of(user.shopper).suggest(count)]


def mailed(user, **fields):
    return preview_mail(Mailing(**{"kind": "weekly"} | fields), user).text


def kinds(skus):
    return "".join(sku[0] for sku in skus)


def test_two_pushed_pieces_follow_the_top_pick_and_say_so(ada, add_rule):
    assert kinds(for_you(ada, 3)) == "kkk"
    add_rule("Linen", "push")

    page = taste_of(ada.shopper).suggest(6)
    assert kinds(for_you(ada, 5)) == "kllkk"
    assert [r.startswith(FEATURED) for _, r in page] == [g.style == "Shirt" for g, _ in page]
    assert skus_in(mailed(ada)) == for_you(ada)
    assert mailed(ada).count(FEATURED[1:]) == kinds(for_you(ada)).count("l")
    assert [reason for _, reason in trending_in("both", count=4)] == ["", FEATURED, FEATURED, ""]


def test_a_push_keeps_within_the_shoppers_limits(ada, add_rule):
    Garment.objects.filter(sku__in=["linen0", "linen1"]).update(gender="Male")
    add_rule("Linen", "push")
    assert [sku for sku in skus_in(mailed(ada)) + for_you(ada) if "linen" in sku] == ["linen2"] * 2


def test_what_is_held_back_is_listed_last_and_mailed_only_by_its_own_campaign(ada, add_rule):
    Garment.objects.filter(sku="knit0").update(collections="Knit|Linen")
    add_rule("Knit", "hold_back")
    add_rule("Linen", "push")
    held = {f"knit{number}" for number in range(5)}

    assert set(for_you(ada, 11)[6:]) == held
    assert not held & set(skus_in(mailed(ada)))
    campaign = mailed(ada, kind="campaign", grouping="collection", group_name="knit")
    assert set(skus_in(campaign)) == held


def test_staff_are_told_why_held_back_arrivals_mail_nobody(add_rule):
    add_rule("Knit", "hold_back")
    mailing = announce({"style": "Jumper", "collections": "Knit"})
    assert HELD_BACK in who_would_be_told(mailing.batch)
    assert finish_mailing(mailing=mailing).sent == 0
    assert HELD_BACK in who_was_told(mailing.batch)


def test_a_rule_holds_for_the_shops_whole_days_or_until_removed(
    ada, add_rule, staff_client, time_machine
):
    Shop.change(time_zone="Asia/Tokyo")
    for _ in range(2):
        add_rule("Linen", "push", first_day="2030-03-06", last_day="2030-03-06")
    rule = CollectionRule.objects.get()
    for day, hour, second in [(5, 14, "k"), (5, 15, "l"), (6, 15, "k"), (6, 14, "l")]:
        time_machine.move_to(datetime(2030, 3, day, hour, 30, tzinfo=UTC))
        assert kinds(for_you(ada))[1] == second
    assert "6 Mar 2030 to 6 Mar 2030. 4 garments in stock." in staff_client.get(PAGE).text
    staff_client.post(f"{PAGE}{rule.pk}/remove/")
    assert kinds(for_you(ada))[1] == "k"


def test_bad_dates_and_unknown_collections_are_refused(add_rule):
    assert "has passed" in add_rule("Linen", "push", "2030-03-01", "2030-03-03").text
    assert "before the first day" in add_rule("Linen", "push", "2030-03-11").text
    assert "more than a year" in add_rule("Linen", "push", last_day="9999-12-31").text
    assert "Select a valid choice" in add_rule("Wool", "push").text
    assert not CollectionRule.objects.exists()
