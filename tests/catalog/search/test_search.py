from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from PIL import Image

from catalog.models import Garment
from catalog.photos import store_photo
from catalog.search.by_photo import more_like, search_by_photo
from catalog.search.by_words import search_by_words
from catalog.search.ranks import Viewer
from catalog.snapshot import current_snapshot
from catalog.vision.colours import colour_shares
from catalog.vision.indexer import index_catalogue
from tests.factories import make_garment
from tests.vision import (
    jpeg,
    make_pictured_garment,
    make_undescribed_garments,
    picture,
    plant_vectors,
)

pytestmark = pytest.mark.django_db


def found(text, **options):
    return search_by_words(text=text, count=10, **options).garments


def viewer_who_likes(*garments):
    snapshot = current_snapshot()
    return Viewer(snapshot, snapshot.on_sale, 5.0 * np.isin(snapshot.ids, [g.pk for g in garments]))


def test_sale_and_new_are_held_to_and_said():
    tomorrow = timezone.now() + timedelta(days=1)
    make_garment(item="Dress", new_until=timezone.now())
    reduced, new = make_garment(item="Dress", former_price=60), make_garment(new_until=tomorrow)
    cut = make_garment(reduced_from=50, reduced_until=tomorrow)
    assert (set(found("sale")), found("new")) == ({reduced, cut}, [new])
    assert found("new dresses") == []
    results = search_by_words(text="dresses in the sale", count=10)
    assert (results.garments, results.badges.held) == ([reduced], ["Reduced", "Dress"])


def test_attributes_brands_and_prices_are_held_to_exactly():
    wanted = {"item": "Dress", "colour": "Red|White", "brand": "Monki", "price": 80}
    match = make_garment(**wanted)
    others = (
        {"item": "Top"},
        {"colour": "Blue"},
        {"colour": ""},
        {"brand": "Nike"},
        {"brand": ""},
        {"price": 81},
        {"price": None},
        {"in_stock": False},
        {"status": "draft"},
    )
    for difference in others:
        make_garment(**wanted | difference)
    assert found("red Monki dresses under 80") == [match]


def test_not_leaves_out_only_those_that_have_the_value():
    make_garment(style="Boots", material="Leather")
    unknown = make_garment(style="Boots")
    assert found("boots without leather") == [unknown]


def test_a_list_of_refusals_asks_for_none_of_them():
    for colour in ("Black", "Red", "Pink"):
        make_garment(colour=colour)
    green = make_garment(colour="Green")
    assert found("no black, red or pink") == found("tops, no black, red or pink") == [green]


def test_refusing_some_of_a_kind_is_a_search_for_the_rest_of_it():
    make_garment(item="Shoes", style="Boots", material="Leather")
    boots, _ = make_garment(item="Shoes", style="Boots"), make_garment()
    assert found("no leather boots") == found("non-leather boots") == [boots]


def test_a_price_alone_is_a_search():
    cheap, dear = make_garment(price=20), make_garment(price=200)
    assert (found("I have 90 to spend"), found("over £100")) == ([cheap], [dear])


def test_a_garment_is_what_its_own_words_call_it():
    jeans = make_garment(item="Bottom", style="Trousers", description="5-pocket jeans in denim.")
    chinos = make_garment(item="Bottom", style="Trousers", description="Chinos in twill.")
    assert (found("jeans"), found("trousers, no jeans")) == ([jeans], [chinos])


def test_a_jumpsuit_is_not_a_dress():
    dress, _ = make_garment(item="Dress"), make_garment(item="Dress", style="Jumpsuit")
    assert found("dresses") == [dress]


def test_a_badge_is_shown_only_if_it_holds_for_every_result():
    plain = make_garment(style="Jumper", colour="Red")
    hooded = make_garment(style="Jumper", colour="Red", description="It has a hood.")
    results = search_by_words(text="red jumper with a hood, no wool, no lether, cheap", count=9)
    assert results.garments == [hooded, plain]
    assert vars(results.badges) == {
        "held": ["Red", "Jumper", "No wool"],
        "partly_held": ["Hood"],
        "unread": ["cheap", "no lether"],
    }


def test_unisex_garments_are_for_men_too():
    make_garment(gender="Female")
    unisex = make_garment(gender="Unisex")
    assert found("men's tops") == [unisex]


def test_without_the_model_words_search_names_and_rare_words_count_most():
    common = [make_garment(name=f"Harbour {number}") for number in range(3)]
    rare, both = make_garment(name="Café Marlowe"), make_garment(name="Harbour Café")
    make_garment(name="Other")
    assert found("harbour cafe") == [both, rare, *common]
    assert found("xylophone") == found("") == found("?!") == found("the") == []


def test_a_garments_own_name_finds_it_whatever_its_words_mean():
    cardigan = make_garment(name="Black Forest Cardigan", colour="Green", style="Cardigan")
    plain = make_garment(name="Everyday", colour="Black", style="Cardigan")
    assert found("black forest cardigan") == [cardigan, plain]
    assert found("black cardigan") == [plain]


def test_taste_breaks_ties_but_does_not_beat_a_better_match():
    first, second, named = make_garment(), make_garment(), make_garment(name="Marlowe")
    assert found("marlowe top") == [named, first, second]
    assert found("marlowe top", viewer=viewer_who_likes(second)) == [named, second, first]


def test_a_garment_that_arrives_during_the_request_is_left_out():
    old = make_garment()
    viewer = viewer_who_likes()
    make_garment()
    assert found("top", viewer=viewer) == [old]


def test_more_like_this_offers_one_colour_of_other_products_of_the_item(no_model):
    this, sibling = make_garment(product="A"), make_garment(product="A")
    far, near, twin = make_garment(), make_garment(product="B"), make_garment(product="B")
    shoes, gone = make_garment(item="Shoes"), make_garment(in_stock=False)
    unpictured = make_garment()
    angles = np.array([0, 0, 1, 0.2, 0.3, 0, 0])
    plant_vectors(
        [this, sibling, far, near, twin, shoes, gone], np.c_[np.cos(angles), np.sin(angles)]
    )
    assert more_like(garment=this, count=8) == [near, far, unpictured]


def test_without_photos_more_like_this_goes_by_attributes():
    this, other = make_garment(colour="Red", fit="Slim"), make_garment(colour="Red")
    closest = make_garment(colour="Red", fit="Slim")
    assert more_like(garment=this, count=8) == [closest, other]


def test_colours_are_the_garments_and_not_the_backdrops():
    def on(backdrop, colour):
        image = Image.new("RGB", (60, 80), backdrop)
        image.paste(colour, (15, 15, 45, 65))
        return colour_shares(image)

    assert on("white", "red") @ on("grey", "red") > 0.9
    assert on("white", "red") @ on("white", "blue") < 0.2


def test_words_find_garments_by_their_photos_alone(real_model):
    rail = make_undescribed_garments()
    index_catalogue()
    for text in ("red dress", "green dress", "blue jeans", "black boots"):
        assert found(text)[0] == rail[text]
    assert found("something to carry my shopping in")[0] == rail["tan bag"]
    assert found("red dress under 10") == []
    assert found("asdfgh") == found("qwerty zxcvbn, no heels") == []


def test_a_blank_attribute_is_judged_by_the_photo_after_the_certain_matches(real_model):
    cleared = {"item": "Dress", "sources": {"colour": "staff"}}
    red, _ = (make_pictured_garment(picture(f"{c} dress"), **cleared) for c in ("red", "green"))
    make_pictured_garment(picture("red dress").transpose(0), item="Dress", colour="Orange")
    certain = make_garment(item="Dress", colour="Red")
    index_catalogue()
    results = search_by_words(text="red dress", count=10)
    assert (results.garments, results.unconfirmed) == ([certain, red], {red.pk})


def test_a_style_that_the_shop_does_not_use_is_left_to_the_encoder(real_model):
    jeans = make_pictured_garment(picture("blue jeans"), item="Bottom", style="Trousers")
    make_pictured_garment(picture("striped tee"), style="T-shirt")
    index_catalogue()
    assert found("jeans") == [jeans]


def test_a_photo_finds_its_garment_by_any_of_its_views(real_model):
    rail = make_undescribed_garments()
    photo = picture("green dress").rotate(8, fillcolor="white")
    index_catalogue()
    results = search_by_photo(photo=photo, count=2)
    assert results.garments == [rail["green dress"], rail["red dress"]]
    assert results.seen["item"].value == "Dress"
    assert search_by_photo(photo=photo, text="in red", count=9).garments == [rail["red dress"]]

    bag = rail["tan bag"]
    make_garment(photos=[bag.cover, store_photo(jpeg(photo))])
    index_catalogue()
    assert search_by_photo(photo=photo, count=1).garments == [Garment.objects.latest("pk")]


def test_a_refusal_goes_by_a_confident_photo(real_model):
    misfiled = {"item": "Bottom", "style": "Trousers", "colour": "Grey"}
    make_pictured_garment(picture("blue jeans"), **misfiled)
    unpictured = make_garment(**misfiled)
    index_catalogue()
    assert len(found("trousers, no red")) == 2
    assert found("trousers, no jeans") == found("trousers, not blue") == [unpictured]


def test_a_photo_finds_the_kind_of_garment_that_it_shows_first(real_model):
    rail = make_undescribed_garments()
    index_catalogue()
    Garment.objects.filter(pk=rail["red dress"].pk).update(item="Top", style="Top")
    twin = make_garment(item="Dress", photos=rail["red dress"].photos)
    photo = picture("green dress").rotate(8, fillcolor="white")
    ranked = search_by_photo(photo=photo, count=9).garments
    assert ranked.index(twin) < ranked.index(rail["red dress"])


def test_garments_that_are_called_by_an_unused_style_lead_and_others_follow(real_model):
    alike = make_pictured_garment(picture("blue jeans"), item="Bottom", style="Trousers")
    called = make_garment(item="Bottom", style="Trousers", description="Jeans in rigid cotton.")
    index_catalogue()
    assert found("jeans") == [called, alike]
