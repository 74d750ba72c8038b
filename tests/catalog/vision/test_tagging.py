"""Tagging with the real encoder."""

import pytest
from PIL import Image

from catalog.corrections import correct_garment
from catalog.sources import FILE, PHOTO, STAFF, TEXT
from catalog.vision.encoder import encode_images
from catalog.vision.indexer import index_catalogue, ready_tagger
from catalog.vision.tagging.blank_attributes import fill_attributes
from catalog.vision.tagging.examples import gather_examples
from catalog.vision.tagging.fill_rule import SURE
from catalog.vision.tagging.review_queue import settle_guess
from tests.vision import make_pictured_garment, picture

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("real_model")]


def tagged(name, **fields):
    garment = make_pictured_garment(picture(name), **{"item": "", "gender": ""} | fields)
    index_catalogue()
    garment.refresh_from_db()
    return garment


def test_an_empty_shop_tags_from_prompts_and_the_attributes_agree():
    boots, jeans = ready_tagger().tag(
        encode_images([picture("black boots"), picture("blue jeans")])
    )
    assert (boots["item"].value, boots["style"].value) == ("Shoes", "Boots")
    assert (jeans["item"].value, jeans["colour"].value) == ("Bottom", "Blue")
    assert not {"sleeve", "length", "fit", "brand"} & boots.keys()
    assert "sleeve" not in jeans


def test_an_untaught_shop_fills_the_item_and_queues_the_style_however_confident():
    boots = tagged("black boots")
    assert (boots.item, boots.sources["item"]) == ("Shoes", PHOTO)
    assert boots.guesses.get(attribute="style").confidence > SURE
    assert not any(getattr(boots, guess.attribute) for guess in boots.guesses.all())


def test_nothing_is_filled_from_a_cover_that_shows_no_garment():
    garment = make_pictured_garment(Image.new("RGB", (300, 400), "black"), item="", gender="")
    index_catalogue()
    garment.refresh_from_db()
    assert PHOTO not in garment.sources.values()


def test_staff_file_and_text_are_never_overwritten_and_a_cleared_value_stays_clear():
    sources = {"colour": FILE, "material": TEXT, "keyword": STAFF, "style": STAFF}
    boots = tagged("black boots", colour="Pink", material="Silk", keyword="Dot", sources=sources)
    assert (boots.colour, boots.material, boots.keyword, boots.style) == ("Pink", "Silk", "Dot", "")
    assert sources.items() <= boots.sources.items()
    assert not boots.guesses.filter(attribute__in=sources).exists()


def test_guesses_agree_with_an_item_that_the_file_gave():
    garment = tagged("striped tee", item="Bag", sources={"item": FILE})
    styles = [
        garment.style,
        *garment.guesses.filter(attribute="style").values_list("value", flat=True),
    ]
    assert set(filter(None, styles)) <= {"Bag", "Backpack", "Clutch", "Handbag", "Tote"}
    assert not garment.sleeve and not garment.guesses.filter(attribute="sleeve").exists()


def test_a_new_cover_replaces_what_the_old_one_said():
    garment = tagged("striped tee")
    assert garment.item == "Top"
    correct_garment(garment=garment, values={"photos": tagged("black boots").photos})
    index_catalogue()
    garment.refresh_from_db()
    assert (garment.item, garment.sleeve) == ("Shoes", "")


def test_it_learns_from_files_and_staff_but_never_from_itself():
    boots = tagged(
        "black boots", colour="Black", keyword="Chunky", sources={"colour": FILE, "keyword": TEXT}
    )
    settle_guess(garment=boots, attribute="occasion", value="Smart")
    assert boots.item == "Shoes"
    assert gather_examples().labels == [{"colour": ["Black"], "occasion": ["Smart"]}]


def test_a_shops_own_style_is_learned_from_two_examples():
    for name in ("red dress", "green dress"):
        garment = make_pictured_garment(picture(name), item="Dress")
        correct_garment(garment=garment, values={"style": "Marlowe"})
    mirrored = picture("red dress").transpose(0)
    dress, boots = ready_tagger().tag(encode_images([mirrored, picture("black boots")]))
    assert (dress["style"].value, boots["style"].value) == ("Marlowe", "Boots")


def test_a_correction_made_while_the_tagger_thinks_is_kept(monkeypatch):
    boots, tagger = tagged("black boots"), ready_tagger()
    tag = type(tagger).tag

    def tag_slowly(*args, **kwargs):
        correct_garment(garment=boots, values={"item": "Bag"})
        return tag(*args, **kwargs)

    type(boots).objects.update(item="", sources={})
    monkeypatch.setattr(type(tagger), "tag", tag_slowly)
    fill_attributes(tagger=tagger, progress=lambda *step: None)
    boots.refresh_from_db()
    assert (boots.item, boots.sources) == ("Bag", {"item": STAFF})
