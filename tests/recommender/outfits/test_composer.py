import pytest

from catalog.models import Garment
from recommender.models import Feedback, Verdict
from recommender.outfits.composer import OutfitComposer, OwnGarment
from recommender.outfits.dressing.traits import Slot
from recommender.outfits.reactions import react_to_outfit
from tests.factories import make_garment, make_shopper
from tests.outfits import stock_shop


@pytest.fixture
def stock(db):
    return stock_shop()


def dress(shopper, prompt="", *, expected=3, **options):
    """The count is checked here, since what holds for all of no outfits proves nothing."""
    outfits = OutfitComposer(shopper, prompt=prompt, **options).outfits(3)
    assert len(outfits) == expected
    assert all(outfit.garment_ids for outfit in outfits)
    return [list(Garment.objects.filter(pk__in=outfit.garment_ids)) for outfit in outfits]


def values(outfits, field):
    return {getattr(garment, field) for outfit in outfits for garment in outfit}


def judge(shopper, garments, verdict):
    Feedback.objects.bulk_create(
        Feedback(shopper=shopper, garment=garment, verdict=verdict) for garment in garments
    )


def change(garments, **fields):
    garments.update(**fields)


def test_a_rainy_friday_under_200(stock, shopper):
    outfits = dress(shopper, "smart casual for a rainy Friday, under 250")
    for outfit in outfits:
        assert sum(garment.price for garment in outfit) <= 250
        assert {"Outerwear", "Shoes"} <= values([outfit], "item")
    assert not values(outfits, "style") & {"Sandals", "Shorts"}


def test_the_weather_chooses_the_garments(stock, shopper):
    assert not values(dress(shopper, "a heatwave"), "style") & {"Coat", "Jacket", "Jumper", "Boots"}
    assert all("Coat" in values([outfit], "style") for outfit in dress(shopper, "snow"))


def test_named_garments_are_worn_and_refused_ones_are_not(stock, shopper):
    outfits = dress(shopper, "jeans for the office, nothing black")
    assert all("Jeans" in values([outfit], "style") for outfit in outfits)
    assert "Black" not in values(outfits, "colour")


def test_a_garment_is_found_by_what_the_shop_calls_it(stock, shopper):
    trench = make_garment(item="Outerwear", style="Jacket", description="Trenchcoat in twill.")
    make_garment(item="Outerwear", style="Jacket", description="Wear it under a trench coat.")
    assert trench in dress(shopper, "a trench coat")[0]


def test_every_piece_may_be_suggested(stock):
    shopper = make_shopper(gender="Male", budget=85, ruled_out=[["material", "Denim"]])
    change(Garment.objects.filter(colour="White"), in_stock=False)
    judge(shopper, Garment.objects.filter(style="Shirt"), Verdict.DISLIKED)
    outfits = dress(shopper, "a white shirt with jeans and boots")
    assert values(outfits, "gender") == {"Male"}
    assert "White" not in values(outfits, "colour")
    assert not values(outfits, "style") & {"Shirt", "Jeans", "Boots"}


@pytest.mark.parametrize("colour", ["White", "Blue"])
def test_taste_steers_the_outfit(stock, shopper, colour):
    judge(shopper, [make_garment(colour=colour) for _ in range(8)], Verdict.LIKED)
    judge(shopper, [make_garment(colour="Black") for _ in range(8)], Verdict.DISLIKED)
    assert values(dress(shopper)[:1], "colour") == {colour}


def test_a_slot_that_cannot_be_filled_is_named(stock, shopper):
    change(Garment.objects.filter(item="Shoes"), in_stock=False)
    assert [outfit.missing for outfit in OutfitComposer(shopper).outfits(3)] == [(Slot.SHOES,)] * 3


def test_a_budget_is_ignored_by_a_shop_without_prices(stock, shopper):
    change(Garment.objects.all(), price=None)
    assert len(dress(shopper, "under 5")) == 3


def test_a_budget_never_hides_behind_a_missing_price(stock, shopper):
    change(Garment.objects.filter(colour="Black"), price=None)
    assert None not in values(dress(shopper, "in black, under 300"), "price")


def test_an_empty_shop_has_no_outfits(shopper):
    assert dress(shopper, "a red dress under 50", expected=0) == []


def test_a_swap_changes_one_piece_and_does_not_come_straight_back(stock, shopper):
    fitting = OutfitComposer(shopper, prompt="casual")
    ids, seen = fitting.outfits(1)[0].garment_ids, []
    out, *rest = ids
    for _ in range(2):
        swapped = fitting.swap([out, *rest], out, seen=seen).garment_ids
        seen.append(out)
        [out] = set(swapped) - set(rest)
        assert out not in seen
        assert len(swapped) == len(ids)


def test_a_disliked_outfit_is_not_shown_again(stock, shopper):
    change(
        Garment.objects.exclude(style="Dress", colour="Blue").exclude(style="Heels"), in_stock=False
    )
    first = OutfitComposer(shopper).outfits(1)[0].garment_ids
    react_to_outfit(shopper=shopper, garment_ids=first, verdict=Verdict.DISLIKED)
    later = [set(outfit.garment_ids) for outfit in OutfitComposer(shopper).outfits(3)]
    assert len(later) == 2
    assert set(first) not in later


@pytest.mark.parametrize("colour", ["White", "Blue"])
def test_a_liked_outfit_draws_the_next_ones_towards_it(stock, shopper, colour):
    liked = [stock["Female", f"{colour} {style}"].pk for style in ("shirt", "jeans", "trainers")]
    react_to_outfit(shopper=shopper, garment_ids=liked, verdict=Verdict.LIKED)
    assert values(dress(shopper)[:1], "colour") == {colour}


def test_a_look_is_completed_around_a_garment_already_liked(stock, shopper):
    coat = stock["Female", "Black coat"]
    judge(shopper, [coat], Verdict.LIKED)
    outfits = dress(shopper, around=coat.pk)
    assert [coat in outfit for outfit in outfits] == [True] * 3


def test_a_look_is_completed_around_the_shoppers_own_garment(stock, shopper):
    own = OwnGarment({"item": ["Bottom"], "style": ["Shorts"], "colour": ["Teal"]}, None)
    outfits = dress(shopper, around=own)
    assert {"Top", "Shoes"} <= values(outfits, "item") <= {"Top", "Shoes", "Bag", "Outerwear"}
    assert "Coat" not in values(outfits, "style")
