import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.labels.models import LABELS, Label
from catalog.vision.indexer import index_catalogue
from core.versions import bump
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.storefront import photo_form
from tests.factories import make_garment
from tests.vision import jpeg, make_pictured_garment, picture, side_by_side

SEARCH = "/search/"


def shown(response):
    return [garment for garment, _ in response.context["cards"]]


def test_words_work_without_the_model_and_the_page_says_why_photos_do_not(shopper_client):
    dress = make_garment(item="Dress", colour="Red")
    response = shopper_client.get(SEARCH, {"q": "red dress under 50"})
    assert shown(response) == [dress]
    assert response.context["understood"][:2] == ["Red", "Dress"]
    assert "50" in response.context["understood"][2]
    assert "turned off" in response.text and 'type="file"' not in response.text


def test_search_keeps_to_the_shoppers_limits_unless_asked(shopper_client):
    shirt = make_garment(style="Shirt", gender="Male")
    assert "Search the whole shop" in shopper_client.get(SEARCH, {"q": "shirt"}).text
    assert shown(shopper_client.get(SEARCH, {"q": "shirt", "everything": "on"})) == [shirt]


@pytest.mark.parametrize("text", ['"><script>alert(1)</script>', "\0", "under " + "9" * 5000])
def test_odd_words_stay_text(shopper_client, text):
    make_garment(name="<script>alert(1)</script>")
    response = shopper_client.get(SEARCH, {"q": text})
    assert response.status_code == 200 and "<script>alert" not in response.text


def test_a_photo_is_refused_while_the_model_is_missing(shopper_client, no_model):
    response = shopper_client.post(SEARCH, {"photo": jpeg(picture("red dress"))})
    assert 'role="alert">Photo recognition is still being set up' in response.text


def test_a_cropped_photo_is_searched_described_and_not_kept(shopper_client, real_model, settings):
    boots, dress = (
        make_pictured_garment(picture(n), item="") for n in ("black boots", "red dress")
    )
    index_catalogue()
    photo = side_by_side("black boots", "red dress")
    assert shown(shopper_client.post(SEARCH, {"photo": jpeg(photo), "right": 50}))[0] == boots
    files = set(settings.DATA_DIR.rglob("*"))
    response = shopper_client.post(SEARCH, {"photo": jpeg(photo), "left": 50})
    assert shown(response)[0] == dress
    assert {"Dress", "Red"} <= set(response.context["seen"])
    assert set(settings.DATA_DIR.rglob("*")) == files


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"photo": SimpleUploadedFile("notes.jpg", b"not a photo")}, "not a JPEG"),
        (
            {"photo": SimpleUploadedFile("big.jpg", b"x" * (photo_form.MAX_UPLOAD_BYTES + 1))},
            "15 MB",
        ),
        ({"photo": ""}, "Choose a photo"),
        ({"left": 60, "right": 40}, "Mark a larger part"),
        ({"left": 200}, "less than or equal to 100"),
    ],
    ids=["text", "huge", "none", "inside out", "outside"],
)
def test_a_bad_upload_is_explained(shopper_client, real_model, fields, message):
    response = shopper_client.post(SEARCH, {"photo": jpeg(picture("tan bag"))} | fields)
    assert message in response.text


def test_uploads_are_limited_in_rate_across_both_pages(shopper_client, real_model):
    def send(url):
        return shopper_client.post(url, {"photo": SimpleUploadedFile("a.jpg", b"x")}).text

    assert not any("a lot of photos" in send(SEARCH) for _ in range(12))
    assert "a lot of photos" in send(SEARCH) and "a lot of photos" in send(reverse("own_photos"))


def test_more_like_this_leaves_out_dislikes_and_other_departments(shopper, shopper_client):
    this, alike, disliked = make_garment(), make_garment(), make_garment()
    make_garment(gender="Male")
    record_feedback(
        shopper=shopper, garment=disliked, verdict=Verdict.DISLIKED, origin=Origin.BROWSE
    )
    assert shown(shopper_client.get(reverse("more_like_this", args=[this.pk]))) == [alike]


def test_a_draft_has_no_more_like_this(shopper_client):
    url = reverse("more_like_this", args=[make_garment(status="draft").pk])
    assert shopper_client.get(url).status_code == 404


def test_a_label_in_the_words_puts_its_garments_first_or_leaves_them_out(shopper_client):
    plain, labelled = make_garment(), make_garment()
    ids = np.array([labelled.pk], "<i8").tobytes()
    Label.objects.create(name="Quiet luxe", key="quiet luxe", is_published=True, garment_ids=ids)
    bump(LABELS)
    assert shown(shopper_client.get(SEARCH, {"q": "quiet luxe tops"})) == [labelled, plain]
    assert shown(shopper_client.get(SEARCH, {"q": "quiet luxe"})) == [labelled]
    assert shown(shopper_client.get(SEARCH, {"q": "tops, not quiet luxe"})) == [plain]


def test_a_labels_name_is_one_thing(shopper_client):
    gown, _ = make_garment(item="Dress", colour="Green"), make_garment(style="Tie", colour="Black")
    ids = np.array([gown.pk], "<i8").tobytes()
    Label.objects.create(name="Black Tie", key="black tie", is_published=True, garment_ids=ids)
    bump(LABELS)
    response = shopper_client.get(SEARCH, {"q": "black tie"})
    assert (shown(response), response.context["understood"]) == ([gown], ["Black Tie"])


def test_a_limit_that_was_not_understood_is_shown_as_such(shopper_client):
    make_garment()
    response = shopper_client.get(SEARCH, {"q": "tops in size 12"})
    assert "didn’t understand “in size 12”" in response.text
