import pytest

from recommender.reasons.evidence import NO_REASON
from recommender.reasons.words import Counts, name_things, word_evidence
from recommender.suggestions import taste_of
from tests.factories import make_garment
from tests.recommender.helpers import buy, judge


@pytest.fixture
def jumper_lover(shopper):
    judge(shopper, 1, 4, style="Jumper", colour="Blue|White")
    judge(shopper, 0, 1, style="Jumper", colour="Red")
    judge(shopper, 0, 5, style="Shirt", colour="Red")
    return shopper


def top_reason(shopper):
    return taste_of(shopper).suggest(1)[0].reason


def test_the_reason_gives_the_shoppers_own_counts(jumper_lover):
    make_garment(style="Jumper")
    assert top_reason(jumper_lover) == "you liked 4 of the 5 jumpers you saw"


def test_a_garment_with_two_colours_counts_as_one_of_each(jumper_lover):
    make_garment(colour="White")
    assert top_reason(jumper_lover) == "you liked all 4 white pieces you saw"


def test_no_reason_is_invented(jumper_lover):
    make_garment(style="Shirt", colour="Green", item="")
    assert top_reason(jumper_lover) == NO_REASON


def test_purchases_are_called_purchases(shopper):
    buy(shopper, 2, style="Jeans")
    make_garment(style="Skirt")
    make_garment(style="Jeans")
    assert top_reason(shopper) == "you bought 2 pairs of jeans"


def test_a_garment_has_points_for_and_against(jumper_lover):
    garment = make_garment(style="Jumper", colour="Red")
    assert taste_of(jumper_lover).case_for(garment) == (
        ["you liked 4 of the 5 jumpers you saw"],
        ["you liked none of the 6 red pieces you saw"],
    )


def test_leanings_show_both_ways_and_only_what_was_seen(jumper_lover):
    make_garment(style="Blouse")
    leanings = taste_of(jumper_lover).leanings()
    assert list(leanings) == ["style", "colour"]
    styles = [(p.name, p.log_odds > 0, p.counts.liked, p.counts.seen) for p in leanings["style"]]
    assert styles == [("Jumper", True, 4, 5), ("Shirt", False, 0, 5)]


@pytest.mark.parametrize(
    ("attribute", "name", "one", "many"),
    [
        ("style", "T-shirt", "T-shirt", "T-shirts"),
        ("style", "Dresses", "dress", "dresses"),
        ("item", "Dress", "dress", "dresses"),
        ("style", "Scarf", "scarf", "scarves"),
        ("style", "Jeans", "pair of jeans", "pairs of jeans"),
        ("item", "Accessory", "accessory", "accessories"),
        ("item", "Outerwear", "outerwear piece", "outerwear pieces"),
        ("brand", "{Acme}", "piece from {Acme}", "pieces from {Acme}"),
        ("sleeve", "Long", "long-sleeved piece", "long-sleeved pieces"),
        ("sleeve", "Sleeveless", "sleeveless piece", "sleeveless pieces"),
        ("fit", "Slim fit", "slim fit", "slim fits"),
        ("fit", "Fitted", "fitted piece", "fitted pieces"),
    ],
)
def test_values_read_as_things(attribute, name, one, many):
    assert (name_things(attribute, name, 1), name_things(attribute, name)) == (one, many)


@pytest.mark.parametrize(
    ("liked", "seen", "has_passes", "words"),
    [
        (1, 1, True, "you liked the one coat you saw"),
        (2, 2, True, "you liked both coats you saw"),
        (0, 1, True, "you did not pick the one coat you saw"),
        (0, 0, True, "you have not rated any coats yet"),
        (3, 3, False, "you liked 3 coats"),
    ],
)
def test_small_counts_read_well(liked, seen, has_passes, words):
    assert word_evidence("style", "Coat", Counts(liked, seen, 0, 0), has_passes) == words
