from decimal import Decimal

import pytest
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from catalog.models import Batch, Entry, Garment, Term
from stylist.customers.consent import choose_mail
from stylist.mail.models import Mailing
from stylist.staff.batches import upload_page
from tests.factories import make_garment
from tests.uploading import garment_row as row
from tests.uploading import photo_bytes, table_text, zip_bytes

OWN_TABLE = "Ref,Was es ist,Kosten\nA1,Red wool coat,120\n"
SHOPIFY = """\
Handle,Title,Type,Published,Option1 Name,Option1 Value,Variant SKU,Variant Price
coat,Wool coat,Coats,TRUE,Size,M,C-M,120
mug,Enamel mug,Mugs,TRUE,Title,Default Title,MUG,9
soon,Linen shirt,Shirts,FALSE,Size,M,S-M,50
"""


def correct(post, entry, field, value):
    return post("correct", entry.pk, data={field: value}, headers={"HX-Trigger-Name": field}).text


def test_the_template_uploads_as_it_is_with_photos_dropped_beside_it(upload, read, post):
    photos = {
        "jum-001.jpg": photo_bytes(),
        "more.zip": zip_bytes({"jum-001-back.jpg": photo_bytes("blue")}),
    }
    batch = upload({"garments.csv": read("template"), **photos})
    assert (batch.state, batch.problems.count()) == ("review", 0)
    assert "/thumb.webp" in read("detail", batch.pk)

    post("publish", batch.pk, data={"quietly": ""})
    assert len(Garment.objects.on_sale().get().photos) == 2
    assert not Mailing.objects.exists()
    assert not any(map(storages["uploads"].exists, batch.files.values()))
    assert "Green lambswool jumper" in read("export")
    assert "No mail was sent" in read("detail", batch.pk)


def test_a_double_click_on_notify_makes_one_mailing(upload, read, post, shopper):
    choose_mail(user=shopper.user, choice="all", origin="signup")
    batch = upload({"a.csv": table_text(row("A"))})
    for _ in range(2):
        post("publish", batch.pk, data={"notify": ""})
    assert Mailing.objects.get().batch == batch
    assert "Follow the mailing" in read("detail", batch.pk)

    again = upload({"a.csv": table_text(row("A"))})
    assert "Publish and notify" not in read("detail", again.pk)
    post("publish", again.pk, data={"notify": ""})
    assert Mailing.objects.count() == 1


def test_an_unknown_table_asks_for_its_columns_once(upload, read, post):
    batch = upload({"stock.csv": OWN_TABLE})
    assert (batch.state, batch.mapping) == ("mapping", {"sku": "Ref"})
    assert "Red wool coat" in read("detail", batch.pk)
    post("columns", batch.pk, data={"price": "Kosten"})
    assert "No column says which garment a row is" in read("detail", batch.pk)

    post("columns", batch.pk, data={"sku": "Ref", "name": "Was es ist", "price": "Kosten"})
    post("publish", batch.pk)
    later = upload({"next.csv": "KOSTEN,Ref,Was es ist\n99,A1,Red wool coat\n"})
    post("publish", later.pk)
    garment = Garment.objects.on_sale().get()
    assert (garment.name, garment.price, garment.item) == ("Red wool coat", 99, "Outerwear")


def test_wrong_columns_can_be_changed_and_leave_nothing_behind(upload, read, post):
    batch = upload({"stock.csv": OWN_TABLE})
    post("columns", batch.pk, data={"name": "Ref", "price": "Was es ist"})
    assert "No garment could be read" in read("detail", batch.pk)
    post("columns", batch.pk, data={"name": "Kosten"})
    post("columns", batch.pk, data={"sku": "Ref", "name": "Was es ist"})
    assert list(Garment.objects.values_list("sku", "name")) == [("A1", "Red wool coat")]


def test_the_review_says_what_shoppers_will_miss_and_asks_for_the_address_once(upload, read, post):
    batch = upload({"export.csv": SHOPIFY})
    page = read("detail", batch.pk)
    for finding in ("1 garment has no link", "1 garment has no photo", "not clothing</a>"):
        assert finding in page
    assert "1 is a draft" in page and "no stock column" in page and "Build the links" in page

    post("address", batch.pk, data={"website": "shop.example"})
    assert "no link" not in read("detail", batch.pk)
    post("publish", batch.pk)
    assert Garment.objects.on_sale().get().link == "https://shop.example/products/coat"
    assert not upload({"export.csv": SHOPIFY}).needs_shop_address


def test_a_cell_is_corrected_in_the_vocabularys_spelling_or_refused(upload, post):
    batch = upload({"a.csv": table_text(row("A"))})
    entry = Entry.objects.get()
    assert 'value="Grey"' in correct(post, entry, "colour", "gray")
    assert "Choose from" in correct(post, entry, "item", "Spaceship")
    assert "cannot be blank" in correct(post, entry, "name", " ")
    assert "not a valid choice" in correct(post, entry, "audience", "pets")
    assert " checked" in correct(post, entry, "status", "draft")
    assert " checked" not in correct(post, entry, "status", "")
    assert post("correct", entry.pk, headers={"HX-Trigger-Name": "sku"}).status_code == 400
    post("publish", batch.pk)
    assert Garment.objects.on_sale().values_list("colour", "item").get() == ("Grey", "Top")


@pytest.mark.parametrize(("data", "left"), [({}, 3), ({"is_whole_catalogue": "on"}, 1)])
def test_staff_see_what_a_whole_catalogue_would_retire(upload, read, post, data, left):
    for sku in "ABC":
        make_garment(sku=sku)
    batch = upload({"a.csv": table_text(row("A", price="30"))})
    page = read("detail", batch.pk)
    assert "<strong>2 garments</strong>" in page and "Was £40" in page
    post("publish", batch.pk, data=data)
    assert Garment.objects.on_sale().count() == left


def test_problems_are_listed_as_text_and_download_as_csv(upload, read):
    batch = upload({"a.csv": table_text(row("A", name='"><b>x'), row("B", price="<i>soon"))})
    batch.problems.create(message="=1+1")
    page = read("detail", batch.pk)
    assert "&lt;i&gt;soon" in page and "<b>" not in page
    lines = read("problems", batch.pk).splitlines()
    assert ",'=1+1" in lines and any(line.startswith("3,") for line in lines)


def test_the_review_takes_as_many_queries_for_many_garments_as_for_one(upload, read):
    counts = []
    for size in (1, 1, 60):
        batch = upload({"a.csv": table_text(*(row(f"{size}-{n}") for n in range(size)))})
        with CaptureQueriesContext(connection) as queries:
            read("detail", batch.pk)
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_failed_upload_says_why_and_can_be_discarded(upload, read, post):
    batch = upload({"a.zip": "not a zip"})
    assert "a.zip is damaged" in read("detail", batch.pk)
    post("discard", batch.pk)
    assert "a.zip" not in read("list")


def test_progress_is_polled_until_the_reading_ends(staff_client, read):
    batch = Batch.objects.create(name="a.zip", step="Preparing photos", done=1200, total=3000)
    assert "1,200 of 3,000" in read("progress", batch.pk)
    Batch.objects.update(state="review")
    assert staff_client.get(reverse("batches:progress", args=[batch.pk]))["HX-Refresh"]


def test_too_large_or_ambiguous_uploads_are_refused_at_once(post, monkeypatch):
    twins = [SimpleUploadedFile("1.jpg", content) for content in (b"a", b"b")]
    assert "Several files are named 1.jpg" in post("list", data={"files": twins}).text
    monkeypatch.setattr(upload_page, "MAX_UPLOAD_BYTES", 100)
    large = SimpleUploadedFile("a.csv", bytes(200))
    assert "larger than 2 GB" in post("list", data={"files": large}).text
    assert not Batch.objects.exists()


def test_an_upload_needs_its_csrf_token(staff):
    client = Client(enforce_csrf_checks=True)
    client.force_login(staff)
    response = client.post(reverse("batches:list"), {"files": SimpleUploadedFile("a.csv", b"sku")})
    assert (response.status_code, Batch.objects.count()) == (403, 0)


def test_staff_see_the_encoding_and_change_it(upload, read, post):
    table = table_text(row("A", name="Sukienka żółta"))
    batch = upload({"stock.csv": table.encode("cp1250")})
    assert '"cp1252" selected' in read("detail", batch.pk)

    post("encoding", batch.pk, data={"encoding": "utf-8"})
    assert "its text is not in UTF-8" in read("detail", batch.pk)

    post("encoding", batch.pk, data={"encoding": "cp1250"})
    post("publish", batch.pk)
    assert Garment.objects.get().name == "Sukienka żółta"


def test_the_page_asks_about_a_doubtful_column_and_remembers(upload, read, post):
    make_garment(sku="A")
    table = table_text(row("A", **{"Units left": "0"}))
    batch = upload({"a.csv": table})
    page = read("detail", batch.pk)
    assert "“Units left” is not read" in page and "--map" not in page
    assert "Answer each question" in post("columns", batch.pk, data=batch.mapping).text

    post("columns", batch.pk, data=batch.mapping | {"stock": "Units left"})
    post("publish", batch.pk)
    assert not Garment.objects.on_sale().exists()
    assert upload({"b.csv": table}).state == "review"


def test_orders_uploaded_as_garments_are_questioned(upload, read):
    batch = upload({"a.csv": "Email,SKU,Name,Price\nada@example.com,A,Tee,20\n"})
    assert "looks like a file of orders or customers" in read("detail", batch.pk)
    assert not Garment.objects.exists()


def test_the_grid_shows_sizes_stock_and_the_link_and_takes_a_price(upload, read, post):
    sized = [row(f"T-{s}", name="Tee", size=s, stock=n, price="4000") for s, n in ("S0", "M7")]
    batch = upload({"a.csv": table_text(*sized)})
    page, entry = read("detail", batch.pk), Entry.objects.get()
    assert '<s class="muted">S</s>' in page and "×7" in page and "https://shop.example/T-S" in page
    assert "is not a price" in correct(post, entry, "price", "-20")
    assert 'value="40.50"' in correct(post, entry, "price", "£40,50")
    post("publish", batch.pk)
    garment = Garment.objects.get()
    assert {garment.price, *garment.variants.values_list("price", flat=True)} == {Decimal("40.5")}
    assert "price" not in garment.sources
    late = post("correct", entry.pk, data={"price": "1"}, headers={"HX-Trigger-Name": "price"})
    assert (late.status_code, "no longer in review" in late.text) == (409, True)


def test_only_what_is_published_joins_the_vocabulary(upload, post):
    batch = upload({"a.csv": table_text(row("A"))})
    for typed in ("Dsuk", "Dusk"):
        correct(post, Entry.objects.get(), "colour", typed)
    added = Term.objects.filter(name__in=["Dsuk", "Dusk"]).values_list("name", flat=True)
    assert not added.all()
    post("publish", batch.pk)
    assert list(added.all()) == ["Dusk"]


def test_a_page_does_not_say_up_to_date_when_rows_were_left_out(upload, read, post):
    post("publish", upload({"a.csv": table_text(row("A"), row("B"))}).pk)
    batch = upload({"a.csv": table_text(row("A"), row("B", price="soon"))})
    post("publish", batch.pk)
    page = read("detail", batch.pk)
    assert "up to date" not in page and "2 rows: 1 of unchanged garments, 1 left out." in page
