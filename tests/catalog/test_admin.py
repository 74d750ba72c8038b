from html.parser import HTMLParser

import pytest
from django.urls import reverse

from catalog.corrections import correct_garment
from catalog.models import Batch, Term
from tests.factories import make_garment


class Inputs(HTMLParser):
    """What a browser would send for a page's form, untouched."""

    def __init__(self, page):
        super().__init__()
        self.data, self._open = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self._open = given["name"]
        elif tag == "option" and "selected" in given:
            self.data[self._open] = given["value"]
        elif tag == "input" and given["type"] == "checkbox":
            self.data |= {given["name"]: "on"} if "checked" in given else {}
        elif tag == "input" and given["type"] != "submit" and "name" in given:
            self.data[given["name"]] = given.get("value", "")

    def handle_data(self, text):
        if self.lasttag == "textarea" and self._open:
            self.data[self._open], self._open = text.removeprefix("\n"), None


def open_form(client, garment):
    url = reverse("admin:catalog_garment_change", args=[garment.pk])
    opened = Inputs(client.get(url).text).data

    def save(**changes):
        response = client.post(url, opened | changes)
        garment.refresh_from_db()
        return response

    return save


def edit(client, garment, **changes):
    return open_form(client, garment)(**changes)


def test_only_what_staff_change_is_marked_as_theirs(staff_client):
    garment = make_garment(description="One line.\nAnother.", sources={"item": "file"})
    edit(staff_client, garment, colour="gray|Dusk", description="One line.\r\nAnother.")
    assert garment.colour == "Grey|Dusk"
    assert garment.sources == {"item": "file", "colour": "staff"}
    assert Term.objects.filter(attribute="colour", name="Dusk").exists()


def test_an_item_must_be_one_of_the_seven(staff_client):
    garment = make_garment()
    assert b"Choose from" in edit(staff_client, garment, item="Spaceship").content
    assert garment.item == "Top"


def test_garments_are_retired_and_never_deleted(staff_client):
    garment = make_garment()
    data = {"action": "retire", "_selected_action": garment.pk}
    staff_client.post(reverse("admin:catalog_garment_changelist"), data)
    garment.refresh_from_db()
    assert garment.status == "retired"
    delete = reverse("admin:catalog_garment_delete", args=[garment.pk])
    assert staff_client.post(delete, {"post": "yes"}).status_code == 403


def test_terms_added_and_renamed_in_the_admin_reach_garments(staff_client):
    garment = make_garment(colour="Dusk")
    staff_client.post(reverse("admin:catalog_term_add"), {"attribute": "colour", "name": "Dusk"})
    url = reverse("admin:catalog_term_change", args=[Term.objects.get(name="Dusk").pk])
    staff_client.post(url, {"name": "Twilight"})
    garment.refresh_from_db()
    assert garment.colour == "Twilight"


def test_a_batch_lists_its_garments(staff_client):
    batch = Batch.objects.create(name="Spring", state="published")
    make_garment(name="In spring", batch=batch)
    make_garment(name="Elsewhere")
    page = staff_client.get(reverse("admin:catalog_garment_changelist"), {"batch": batch.pk}).text
    assert "In spring" in page and "Elsewhere" not in page
    assert "Spring" in staff_client.get(reverse("admin:catalog_batch_change", args=[batch.pk])).text


def test_saving_does_not_write_back_the_stock_that_the_form_was_opened_with(staff_client):
    garment = make_garment(sizes="S|M")
    save = open_form(staff_client, garment)
    correct_garment(garment=garment, values={"in_stock": False, "price": 55})
    save(name="Renamed")
    assert (garment.name, garment.in_stock, garment.price) == ("Renamed", False, 55)
    assert set(garment.variants.values_list("in_stock", "price")) == {(False, 55)}


@pytest.mark.parametrize("field", ["price", "variants-0-price", "variants-0-quantity"])
def test_a_negative_price_or_count_is_refused(staff_client, field):
    garment = make_garment()
    assert "greater than or equal to 0" in edit(staff_client, garment, **{field: "-20"}).text
    assert garment.price == 40


def test_a_garments_price_and_sizes_follow_an_edit_of_one_size(staff_client):
    garment = make_garment(sizes="S|M|L")
    edit(staff_client, garment, **{"variants-0-quantity": "0", "variants-1-price": "35"})
    assert (garment.price, garment.sizes, garment.sources) == (35, "M|L", {})


def test_a_typo_leaves_the_vocabulary_when_it_is_put_right(staff_client):
    garment = make_garment()
    for typed in ("Grene", "Green", "Blue"):
        edit(staff_client, garment, colour=typed)
    colours = Term.objects.filter(attribute="colour", name__in=["Grene", "Green"])
    assert [term.name for term in colours] == ["Green"]
