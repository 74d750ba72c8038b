import pytest

from catalog.labels.apply import apply_labels
from catalog.labels.models import Label, LabelExample
from catalog.models import Garment
from tests.factories import make_garment


def browsed(client, **filters):
    return [garment for garment, _ in client.get("/browse/", filters).context["cards"]]


def test_browse_is_filtered_and_sorted_by_taste(shopper_client, likes_jumpers):
    jumper, shirt = likes_jumpers
    everything = browsed(shopper_client)
    assert everything.index(jumper) < everything.index(shirt)
    assert browsed(shopper_client, style="Shirt", colour="Blue") == [shirt]
    assert browsed(shopper_client, colour="No such colour") == []


def test_a_filter_offers_only_what_the_others_leave(shopper_client, likes_jumpers):
    filters = shopper_client.get("/browse/", {"colour": "Blue"}).context["filters"]
    assert {f.name: f.options for f in filters}["style"] == ["Shirt"]


def test_a_garment_page_says_what_counts_for_and_against(shopper_client, likes_jumpers):
    jumper, shirt = (shopper_client.get(f"/garments/{g.pk}/") for g in likes_jumpers)
    assert "For it: </span>You liked 4 of the 5 jumpers" in jumper.text
    assert "Against it: </span>You liked none of the 5 shirts" in shirt.text


def test_a_draft_has_no_page_and_takes_no_verdict(shopper_client):
    draft = make_garment(status=Garment.Status.DRAFT)
    assert shopper_client.get(f"/garments/{draft.pk}/").status_code == 404
    assert shopper_client.post(f"/rate/{draft.pk}/", {"answer": "liked"}).status_code == 404


def test_a_sold_out_garment_says_so_and_has_no_shop_link(shopper_client):
    garment = make_garment(in_stock=False)
    page = shopper_client.get(f"/garments/{garment.pk}/").text
    assert "not available" in page
    assert garment.link not in page


def test_your_style_draws_leanings_with_their_counts(shopper_client, likes_jumpers):
    response = shopper_client.get("/you/")
    jumpers, shirts = dict(response.context["plots"])["Styles"]
    assert (jumpers.point.name, jumpers.start) == ("Jumper", 50)
    assert shirts.start + shirts.width == pytest.approx(50)
    assert "4 of 5" in response.text


def test_rate_more_moves_on_and_undo_asks_again(shopper_client, shopper, likes_jumpers):
    first = shopper_client.get("/rate/").context["garment"]
    after = shopper_client.post(f"/rate/{first.pk}/", {"answer": "liked"}, follow=True).context
    assert after["garment"] != first
    assert after["last"].garment == first
    undone = shopper_client.post(f"/rate/{first.pk}/", {"answer": "undo"}, follow=True).context
    assert undone["garment"] == first
    assert not shopper.feedback.filter(garment=first).exists()


@pytest.mark.parametrize("path", ["/for-you/", "/rate/", "/browse/", "/you/", "/you/settings/"])
@pytest.mark.parametrize("junk", ["", "-1", "²", "9" * 30, "\x00", "999999"])
def test_junk_in_the_address_is_ignored(shopper_client, likes_jumpers, path, junk):
    names = ["after", "again", "page", "colour", "label"]
    assert shopper_client.get(path, dict.fromkeys(names, junk)).status_code == 200


def test_labels_filter_browse_and_show_in_your_style(shopper_client, shopper, likes_jumpers):
    jumper, _ = likes_jumpers
    label = Label.objects.create(name="Cosy", key="cosy", is_published=True)
    for garment in Garment.objects.all():
        LabelExample.objects.create(label=label, garment=garment, applies=garment.style == "Jumper")
    apply_labels()
    assert {garment.style for garment in browsed(shopper_client, label="Cosy")} == {"Jumper"}
    assert "Cosy" in shopper_client.get(f"/garments/{jumper.pk}/").context["labels"]
    assert ("Cosy", 4) in shopper_client.get("/you/").context["labels"]
