import pytest

from catalog.models import Garment
from recommender.bulk_picks import (
    Candidates,
    Pick,
    candidates_among,
    still_suggestible,
    suggest_in_bulk,
)
from recommender.feedback import has_taste
from recommender.models import PhotoLike, Shopper
from recommender.suggestions import taste_of
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import in_mail, judge, on_page


def test_an_empty_shop_suggests_nothing(shopper):
    taste = taste_of(shopper)
    assert (taste.suggest(6), taste.next_to_rate(), taste.leanings()) == ([], None, {})
    assert in_mail(shopper) == []


def test_garments_with_no_attributes_can_still_be_suggested(shopper):
    judge(shopper, 1, gender="", item="")
    garment = make_garment(gender="", item="")
    assert on_page(shopper) == in_mail(shopper) == [garment]


def test_a_verdict_shows_in_the_next_list(shopper):
    red, blue = make_garment(colour="Red"), make_garment(colour="Blue")
    judge(shopper, 1, colour="Blue")
    assert on_page(shopper) == [blue, red]
    judge(shopper, 1, 3, colour="Red")
    assert on_page(shopper) == [red, blue]


def test_passed_garments_come_last_on_pages_and_are_not_mailed(shopper):
    judge(shopper, 1, 5, colour="Red")
    passed, other = judge(shopper, 0, colour="Red"), make_garment(colour="Blue")
    assert on_page(shopper) == [other, passed]
    assert in_mail(shopper) == [other]


def test_browsing_puts_passed_and_then_disliked_garments_last(shopper):
    disliked, passed, liked = (judge(shopper, verdict) for verdict in (-1, 0, 1))
    taste = taste_of(shopper)
    assert taste.snapshot.garments(taste.ranked(taste.within_limits)) == [liked, passed, disliked]


@pytest.mark.parametrize("listed", [on_page, in_mail])
def test_lists_are_varied_and_start_with_the_best(shopper, listed):
    judge(shopper, 1, 4, style="T-shirt", colour="Black")
    judge(shopper, 0, 4, style="Shirt", colour="Red")
    for colour in ("Red", "Blue", "Green", "Pink", "White", "Grey"):
        make_garment(style="T-shirt", colour="Black")
        make_garment(style="T-shirt", colour=colour, product="One tee")
        make_garment(style="Shirt", colour=colour)

    six = listed(shopper, 6)
    assert [(g.style, g.colour) == ("T-shirt", "Black") for g in six] == [True] + [False] * 5
    assert len({garment.product for garment in six}) == 6


def test_pages_continue_one_list(shopper):
    for number in range(20):
        make_garment(style="Shirt", colour=f"Colour {number % 3}")
    taste = taste_of(shopper)
    assert taste.suggest(8) + taste.suggest(8, start=8) == taste.suggest(16)
    assert taste.suggest(8, start=10**9) == []


def test_a_shopper_with_no_like_is_not_mailed(shopper):
    judge(shopper, 0)
    make_garment()
    assert on_page(shopper)
    assert in_mail(shopper) == []
    assert not Shopper.objects.filter(has_taste()).exists()


def test_own_photos_count_as_likes(shopper):
    make_garment(colour="Red")
    green = make_garment(colour="Green")
    PhotoLike.objects.create(shopper=shopper, attributes={"colour": ["Green"], "style": ["Sari"]})
    assert in_mail(shopper)[0] == green
    assert taste_of(shopper).suggest(1)[0].reason == "your own photos include one green piece"
    assert Shopper.objects.filter(has_taste()).get() == shopper


def test_bulk_picks_are_each_shoppers_own_and_cost_no_query_a_shopper(
    db, django_assert_num_queries
):
    colours = ["Red", "Blue", "Green"]
    batch = {colour: [make_garment(colour=colour).pk for _ in range(2)] for colour in colours}
    shoppers = {make_shopper(): colour for colour in colours * 3}
    for shopper, colour in shoppers.items():
        judge(shopper, 1, colour=colour)
    candidates = Candidates([pk for ids in batch.values() for pk in ids])
    mailed = [(shopper.pk, batch[colour][0]) for shopper, colour in shoppers.items()]
    ids = [*(shopper.pk for shopper in reversed(shoppers)), 10**6]

    with django_assert_num_queries(4):
        picks = suggest_in_bulk(shopper_ids=ids, candidates=candidates, count=1, mailed=mailed)
    assert picks == {
        shopper.pk: [Pick(batch[colour][1], f"you liked one {colour.lower()} piece")]
        for shopper, colour in shoppers.items()
    }


def test_a_mailings_candidates_follow_the_stock_and_outlast_a_sale(shopper):
    judge(shopper, 1, colour="Red")
    red, blue, green = (
        make_garment(colour=c, in_stock=c != "Green") for c in ("Red", "Blue", "Green")
    )
    before = candidates_among(None)

    def picked_once(garment, *, in_stock):
        Garment.objects.filter(pk=garment.pk).update(in_stock=in_stock)
        picks = suggest_in_bulk(
            shopper_ids=[shopper.pk], candidates=candidates_among(None), count=6
        )
        return {pick.garment_id for pick in picks[shopper.pk]}

    assert picked_once(red, in_stock=False) == {blue.pk}
    assert candidates_among(None) is before
    assert picked_once(green, in_stock=True) == {blue.pk, green.pk}


def test_a_garment_rated_since_it_was_picked_is_no_longer_mailed(shopper):
    assert still_suggestible(pairs=[(shopper.pk, judge(shopper, -1).pk)]) == set()


def test_rate_more_asks_about_what_is_least_known(shopper):
    judge(shopper, 1, 3, style="Shirt", colour="Red")
    judge(shopper, 0, 3, style="Shirt", colour="Red")
    for style, colour in [("Shirt", "Red"), ("Shirt", "Blue"), ("Jumper", "Green")]:
        make_garment(style=style, colour=colour)
    assert taste_of(shopper).next_to_rate() == Garment.objects.get(style="Jumper")


def test_rate_more_prefers_a_garment_that_can_be_seen(shopper):
    make_garment(style="Jumper", colour="Green")
    pictured = make_garment(photos=["0" * 32])
    assert taste_of(shopper).next_to_rate() == pictured


def test_six_likes_of_a_common_value_outweigh_one_of_a_rare_one(shopper):
    for colour in [
        "Black",
        "Blue",
        "Red",
        "Green",
        "Grey",
        "White",
        "Pink",
        "Beige",
        "Brown",
        "Yellow",
    ] * 10:
        make_garment(colour=colour, keyword="Solid")
    rare = make_garment(colour="", keyword="Check")
    judge(shopper, 1, 5, colour="Black", keyword="Solid")
    judge(shopper, 1, colour="Black", keyword="Check")
    judge(shopper, 0, 20, colour="Blue", keyword="Solid")
    assert on_page(shopper, 1)[0].colour == "Black"

    Garment.objects.filter(pk=rare.pk).update(colour="Black")
    [top] = taste_of(shopper).suggest(1)
    assert (top.garment, top.reason) == (rare, "you liked all 6 black pieces you saw")


@pytest.mark.parametrize(("colour", "is_sent"), [("Red", True), ("Green", True), ("Blue", False)])
def test_an_arrival_below_the_shoppers_middle_garment_is_not_picked(shopper, colour, is_sent):
    judge(shopper, 1, 3, colour="Red")
    judge(shopper, -1, 3, colour="Blue")
    for stocked in ("Red", "Green", "Green", "Blue"):
        make_garment(colour=stocked)
    arrivals = Candidates([make_garment(colour=colour).pk])
    picks = suggest_in_bulk(shopper_ids=[shopper.pk], candidates=arrivals, count=1, only_good=True)
    assert bool(picks) == is_sent
