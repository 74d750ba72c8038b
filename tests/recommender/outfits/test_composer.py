import pytest

from catalog.models import Garment
from recommender.models import Feedback, Verdict
from recommender.outfits.composer import OutfitComposer, OwnGarment
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.looks import add_look
from recommender.outfits.models import Look
from recommender.outfits.reactions import react_to_outfit
from recommender.outfits.stored_wardrobe import current_wardrobe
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


def test_an_outfit_from_the_sale_has_only_reduced_pieces(stock, shopper):
    change(Garment.objects.exclude(colour="Black"), former_price=500)
    assert values(dress(shopper, "for the office, in the sale"), "former_price") == {500}


def test_the_weather_chooses_the_garments(stock, shopper):
    assert not values(dress(shopper, "a heatwave"), "style") & {"Coat", "Jacket", "Jumper", "Boots"}
    assert all("Coat" in values([outfit], "style") for outfit in dress(shopper, "snow"))


def test_no_coat_is_worn_at_home(stock, shopper):
    outfits = OutfitComposer(shopper, prompt="a cold day at home").outfits(3)
    assert [outfit.missing for outfit in outfits] == [()] * 3
    assert "Outerwear" not in values(dress(shopper, "a cold day at home"), "item")


def test_named_garments_are_worn_and_refused_ones_are_not(stock, shopper):
    outfits = dress(shopper, "jeans for the office, nothing black")
    assert all("Jeans" in values([outfit], "style") for outfit in outfits)
    assert "Black" not in values(outfits, "colour")


def test_a_garment_is_found_by_what_the_shop_calls_it(stock, shopper):
    trench = make_garment(item="Outerwear", style="Jacket", description="Trenchcoat in twill.")
    make_garment(item="Outerwear", style="Jacket", description="Wear it under a trench coat.")
    assert trench in dress(shopper, "a trench coat")[0]


@pytest.mark.parametrize(
    ("prompt", "fields"),
    [
        ("a shirt dress", {"item": "Dress", "name": "Belted shirt dress"}),
        ("with a scarf", {"item": "Accessory", "style": "Scarf"}),
        ("a cardigan", {"item": "Top", "name": "Ribbed cardigan"}),
        ("navy trousers", {"item": "Bottom", "name": "Navy trousers", "colour": "Blue"}),
        ("something red", {"item": "Top", "colour": "Red"}),
        ("a jacket with a hood", {"style": "Jacket", "item": "Outerwear", "name": "Hooded jacket"}),
    ],
)
def test_what_is_asked_for_is_in_every_outfit_and_claimed_only_then(stock, shopper, prompt, fields):
    def unmet():
        composer = OutfitComposer(shopper, prompt=prompt)
        badges = composer.badges(composer.outfits(3), str)
        return badges.unmet + badges.partly_held

    make_garment(item="Accessory", style="Belt")
    assert unmet()
    wanted = make_garment(**fields)
    assert wanted in dress(shopper, prompt)[0]
    assert not unmet()


@pytest.mark.parametrize(
    ("prompt", "badge"),
    [("all in blue", "All in blue"), ("blue only", "All in blue"), ("blue, out all night", "Blue")],
)
def test_a_colour_is_for_every_piece_only_when_the_words_say_so(stock, shopper, prompt, badge):
    composer = OutfitComposer(shopper, prompt=prompt)
    assert badge in composer.badges(composer.outfits(3), str).held


def test_a_shop_with_no_dresses_offers_what_it_has(stock, shopper):
    change(Garment.objects.filter(item="Dress"), in_stock=False)
    assert "Top" in values(dress(shopper, "a dress"), "item")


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
        swapped = fitting.swap([out, *rest], out, seen=seen)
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


@pytest.mark.parametrize(
    ("filed", "needs_a_top"),
    [
        ({"item": "Bottom", "style": "Trousers", "description": "Playsuit in twill."}, False),
        ({"item": "Bottom", "style": "Trousers", "name": "Boiler suit"}, False),
        ({"item": "Dress", "style": "Dungarees"}, True),
        ({"item": "Top", "description": "Long coat in a wool blend."}, True),
        ({"item": "Top", "style": "Cardigan"}, True),
    ],
)
def test_an_outfit_covers_what_its_garment_does_not(stock, shopper, filed, needs_a_top):
    garment = make_garment(**filed)
    for outfit in dress(shopper, around=garment.pk):
        others = values([[piece for piece in outfit if piece != garment]], "item")
        assert bool(others & {"Top", "Dress"}) == needs_a_top


@pytest.mark.parametrize("prompt", ["a shirt under a jumper", "jumper over a shirt, for work"])
def test_a_shirt_goes_under_a_jumper(stock, shopper, prompt):
    assert all({"Shirt", "Jumper"} <= values([o], "style") for o in dress(shopper, prompt))


def test_a_layer_comes_in_the_cold_and_not_in_the_heat(stock, shopper):
    shirt = stock["Female", "White shirt"].pk
    assert "Jumper" in values(dress(shopper, "snow", around=shirt)[:1], "style")
    assert "Jumper" not in values(dress(shopper, "heatwave", around=shirt), "style")


@pytest.fixture
def finery(stock):
    for name, colour in [
        ("Sequin dress", "Black"),
        ("Satin dress", "White"),
        ("Silk dress", "Pink"),
    ]:
        make_garment(name=name, item="Dress", style="Dress", colour=colour, length="Midi")
    make_garment(name="Hot pink blazer", item="Outerwear", style="Blazer", colour="Pink")
    make_garment(name="Heeled sandals", item="Shoes", style="Sandals", colour="Gold")


@pytest.mark.parametrize("prompt", ["a funeral", "a dress for a funeral"])
def test_a_funeral_is_dark_and_plain(finery, shopper, prompt):
    pieces = [piece for outfit in dress(shopper, prompt) for piece in outfit]
    assert {piece.colour for piece in pieces if piece.style != "Shirt"} == {"Black"}
    assert "Sequin dress" not in values([pieces], "name")


def test_a_wedding_guest_wears_neither_white_nor_sequins(finery, shopper):
    outfits = dress(shopper, "a summer wedding")
    assert "Silk dress" in values(outfits[:1], "name")
    assert not values(outfits, "name") & {"Sequin dress", "Satin dress", "White dress"}


@pytest.mark.parametrize(
    ("prompt", "styles"),
    [
        ("party, no dresses, jeans or heels", {"Dress", "Jeans", "Heels"}),
        ("a cold day, no jacket", {"Jacket", "Coat"}),
        ("no shoes", {"Sandals", "Trainers", "Boots", "Heels"}),
        ("a heatwave, nothing revealing", {"Shorts"}),
    ],
)
def test_no_refused_garment_is_worn(finery, shopper, prompt, styles):
    outfits = dress(shopper, prompt)
    assert not values(outfits, "style") & styles
    assert "heels" not in prompt or "Heeled sandals" not in values(outfits, "name")


@pytest.mark.parametrize(
    ("prompt", "least", "most"),
    [("I have 110 to spend", 0, 110), ("over £300", 300, 999), ("between 200 and 230", 200, 230)],
)
def test_the_total_keeps_to_both_ends_of_a_budget(stock, shopper, prompt, least, most):
    assert all(least <= sum(g.price for g in outfit) <= most for outfit in dress(shopper, prompt))


@pytest.mark.parametrize("name", ["2-pack T-shirts", "Slim T-shirt 5PK", "Twin pack T-shirts"])
def test_a_multipack_may_hold_a_refused_colour(stock, shopper, name):
    change(Garment.objects.filter(item="Top"), in_stock=False)
    pack = make_garment(name=name, gender="Female", item="Top", style="T-shirt", colour="White")
    assert pack in dress(shopper, "a t-shirt")[0]
    outfits = OutfitComposer(shopper, prompt="a t-shirt, no red").outfits(3)
    assert outfits
    assert not any(pack.pk in outfit.garment_ids for outfit in outfits)


def test_a_price_for_each_piece_is_not_a_total(stock, shopper):
    outfits = dress(shopper, "under 56 each")
    assert max(values(outfits, "price")) <= 56 < sum(garment.price for garment in outfits[0])


def test_a_swap_keeps_what_was_asked_for(stock, shopper):
    composer = OutfitComposer(shopper, prompt="white jeans")
    ids = composer.outfits(1)[0].garment_ids
    assert composer.swap(ids, stock["Female", "White jeans"].pk) is None


@pytest.fixture
def look(stock):
    """One that the rules would not have put together."""
    pieces = [stock["Female", name] for name in ("White shirt", "Black shorts", "Blue boots")]
    add_look(name="", garment_ids=[piece.pk for piece in pieces])
    return pieces


def test_a_look_comes_first_from_the_moment_that_it_is_saved(look, shopper):
    for options in ({}, {"around": look[0].pk}, {"prompt": "shorts, under 200"}):
        first, *others = dress(shopper, **options)
        assert set(first) == set(look)
        assert set(look) not in map(set, others)
    Look.objects.all().delete()
    assert set(dress(shopper)[0]) != set(look)


@pytest.mark.parametrize("prompt", ["under 150", "no boots", "a funeral", "jeans", "snow"])
def test_a_look_gives_way_to_the_prompt(look, shopper, prompt):
    assert not any(set(look) <= set(outfit) for outfit in dress(shopper, prompt))


def test_a_look_is_offered_for_the_occasion_in_its_name(look, shopper):
    Look.objects.update(name="Summer office")
    assert set(dress(shopper, "for work")[0]) == set(look)


@pytest.mark.parametrize("fault", [{"in_stock": False}, {"gender": "Male"}])
def test_no_name_gets_a_look_past_what_may_be_suggested(look, shopper, fault):
    Look.objects.update(name="Summer office")
    change(Garment.objects.filter(pk=look[2].pk), **fault)
    assert not any(look[2] in outfit for outfit in dress(shopper, "for work"))


def test_a_kept_piece_that_has_sold_out_is_replaced(look, shopper):
    change(Garment.objects.filter(pk=look[2].pk), in_stock=False)
    [outfit] = OutfitComposer(shopper).outfits(1, keep=[look[0].pk, look[2].pk])
    assert (look[0].pk in outfit.garment_ids, look[2].pk in outfit.garment_ids) == (True, False)


def test_a_look_with_a_piece_sold_out_still_lends_the_rest(look, shopper):
    change(Garment.objects.filter(pk=look[2].pk), in_stock=False)
    first = dress(shopper, around=look[0].pk)[0]
    assert (look[1] in first, look[2] in first) == (True, False)


def test_a_look_with_no_shoes_is_given_some(stock, shopper):
    pieces = [stock["Female", name] for name in ("White shirt", "Black shorts")]
    add_look(name="", garment_ids=[piece.pk for piece in pieces])
    first = dress(shopper)[0]
    assert values([set(first) - set(pieces)], "item") == {"Shoes"}


def test_stock_and_prices_count_at_once_and_nothing_is_read_again(stock, shopper):
    before = current_wardrobe()
    change(Garment.objects.filter(colour="Black"), in_stock=False)
    change(Garment.objects.filter(colour="White"), price=1000)
    assert values(dress(shopper, "under 300"), "colour") == {"Blue"}
    assert current_wardrobe() is before
