import json

import pytest
from django.core.management import CommandError, call_command

from catalog.attributes import ATTRIBUTES
from catalog.models import Garment
from catalog.vocabulary import current_lexicon
from tests.factories import make_garment
from tests.vision import picture

pytestmark = pytest.mark.django_db


@pytest.fixture
def photos(tmp_path):
    for number, name in enumerate(("red dress", "black boots")):
        picture(name).save(tmp_path / f"x{number}.jpg")
    return [str(path) for path in sorted(tmp_path.glob("*.jpg"))]


def lines(capsys):
    return list(map(json.loads, capsys.readouterr().out.splitlines()))


def test_tag_photos_prints_values_of_the_vocabulary(real_model, photos, capsys):
    call_command("tag_photos", *photos)
    dress, boots = lines(capsys)
    assert [dress["file"], boots["file"]] == photos
    assert dress["attributes"].keys() == set(ATTRIBUTES) - {"brand"}
    assert dress["labels"]["aesthetic"] and dress["labels"]["occasion"]
    assert boots["attributes"]["item"]["value"] == "Shoes"
    for attribute, tag in dress["attributes"].items():
        assert tag["value"] in current_lexicon().values(attribute) and 0 < tag["confidence"] <= 1


def test_tag_photos_goes_on_past_a_bad_file_and_then_fails(real_model, photos, capsys):
    with pytest.raises(CommandError, match="1 of 2"):
        call_command("tag_photos", "absent.jpg", photos[0])
    bad, good = lines(capsys)
    assert "cannot be read" in bad["error"] and good["attributes"]


def test_tag_photos_says_when_vision_is_off(photos):
    with pytest.raises(CommandError, match="turned off"):
        call_command("tag_photos", *photos)


def test_imported_photos_are_searchable_at_once_in_the_order_asked(
    real_model, photos, tmp_path, capsys
):
    call_command("import_catalog", tmp_path)
    dress, boots = Garment.objects.order_by("sku").values_list("sku", flat=True)
    call_command("search", "--text", "boots", "--photo", photos[0], "--text", "red dress")
    answers = [(line["query"], line["skus"][0]) for line in lines(capsys)]
    assert answers == [("boots", boots), (photos[0], dress), ("red dress", dress)]


def test_without_the_model_words_are_answered_and_photos_fail(photos, capsys):
    skus = [make_garment().sku for _ in range(11)]
    with pytest.raises(CommandError, match="1 of 2"):
        call_command("search", "--photo", photos[0], "--text", "tops")
    by_photo, by_words = lines(capsys)
    assert "turned off" in by_photo["error"] and by_words["skus"] == skus[:10]
