from django.urls import reverse

from catalog.models import Batch, Term
from tests.factories import make_garment


def edit(client, garment, **changes):
    url = reverse("admin:catalog_garment_change", args=[garment.pk])
    form = client.get(url).context["adminform"].form
    response = client.post(url, {field.name: field.value() or "" for field in form} | changes)
    garment.refresh_from_db()
    return response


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
