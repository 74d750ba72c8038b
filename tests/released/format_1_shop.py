"""What the shop in `format-1/` holds. These checks run inside that shop, not under pytest."""

import csv
import email.policy
import io
import re
import tempfile
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from catalog.labels.models import Label
from catalog.models import Batch, Feed, Garment
from catalog.vision.models import PhotoVector
from catalog.vocabulary import current_lexicon
from recommender.engine import current_engine
from recommender.models import Shopper, Verdict
from recommender.outfits.models import Look
from stylist.accounts.models import User
from stylist.customers.consent import Choice, current_choice
from stylist.customers.models import OrderLine, Subscription
from stylist.mail.models import Mailing, WeeklySchedule
from stylist.shop.models import Shop
from tests.stylist.customers.helpers import find_suppressed

FOLDER = Path(__file__).with_name("format-1")
PASSWORD = "a long enough password"


def check_everything():
    check_shop()
    check_garments()
    check_shoppers()
    check_orders()
    check_consent()
    check_mailing()
    check_labels_and_looks()
    check_pages()
    # These change the shop, so they come last.
    check_links_in_old_mail()
    check_waiting_batch()
    check_old_exports_again()
    print("Whole.")


def check_shop():
    shop = Shop.current()
    assert (shop.name, shop.currency, shop.time_zone) == ("Linden & Loom", "EUR", "Europe/Dublin")
    assert (shop.weekly_day, shop.weekly_hour) == (1, 9)
    assert visitor().get(shop.logo_url).content.startswith(b"\x89PNG")
    assert Feed.objects.get().url == "https://shop.example/feed.xml"
    assert current_lexicon().canonical("style", "carryall") == "Tote"


def check_garments():
    rows = {row["sku"]: row for row in table_printed_by("export_catalog")}
    assert {sku: (row["price"], row["in_stock"], row["sizes"]) for sku, row in rows.items()} == {
        "wrap-dress-red": ("80.00", "1", "M"),
        "wrap-dress-green": ("85.00", "1", "S|M"),
        "slim-jeans": ("60.00", "1", "28|30"),
        "BOOTS-6": ("120.00", "1", "6"),
        "TEE-M": ("25.00", "1", "M"),
        "TOTE": ("95.50", "1", ""),
        "SCARF": ("30.00", "0", ""),
        "SHIRT-M": ("45.00", "1", "M"),
    }
    assert all(sku in rows["wrap-dress-red"]["variants"] for sku in ("WRAP-R-S", "WRAP-R-M"))
    sizes = Garment.objects.get(sku="wrap-dress-red").variants.order_by("pk")
    assert list(sizes.values_list("sku", "size", "price", "in_stock")) == [
        ("WRAP-R-S", "S", 80, False),
        ("WRAP-R-M", "M", 80, True),
    ]
    assert not Garment.objects.filter(variants=None).exists()
    assert rows["slim-jeans"]["link"] == "https://shop.example/products/slim-jeans"
    tote = Garment.objects.get(sku="TOTE")
    assert (tote.name, tote.occasion, tote.sources["occasion"]) == ("Café tote", "Smart", "staff")
    covers = {garment.cover for garment in Garment.objects.exclude(photos=[])}
    assert len(covers) == 6
    assert set(PhotoVector.objects.values_list("digest", flat=True)) == covers


def check_shoppers():
    assert Shopper.objects.count() == 26
    ada = user("ada").shopper
    assert (ada.gender, ada.birth_year, ada.departments) == ("Female", 1993, "womenswear")
    assert (ada.budget, ada.sizes, ada.ruled_out) == (150, {"Dress": ["M"]}, [["material", "Wool"]])
    assert set(Shopper.objects.filter(user__last_login=None).values_list("departments")) == {("",)}
    # The release's fit has no record of any garment, and serves until the next refit.
    model = current_engine().model
    assert model.crowd.liked.any() and not model.demand.lasting.likes.any()
    assert verdicts_of("ada") == {"TEE-M": 1, "TOTE": 0, "SHIRT-M": -1}
    assert ada.feedback.get(passed_at__isnull=False).garment.sku == "TOTE"
    [outfit] = ada.outfits.filter(is_saved=True)
    assert skus(outfit.garments.all()) == {"wrap-dress-green", "BOOTS-6"}
    assert ada.photo_likes.get().attributes["item"] == ["Bottom"]


def check_orders():
    lines = OrderLine.objects.filter(shopper=user("bea").pk)
    assert set(lines.values_list("garment__sku", "at", "refunded_quantity")) == {
        ("wrap-dress-red", datetime(2026, 11, 14, 10, 30, tzinfo=UTC), False),
        ("TOTE", datetime(2026, 11, 14, 10, 30, tzinfo=UTC), False),
        ("BOOTS-6", datetime(2026, 11, 20, 9, tzinfo=UTC), True),
    }
    assert verdicts_of("bea") == {"wrap-dress-red": 1, "TOTE": 1}
    assert OrderLine.objects.count() == 24
    assert user("bea").shopper.feedback.filter(bought_at__date="2026-11-14").count() == 2


def check_consent():
    choices = {
        name: current_choice(user(name)) for name in ("ada", "bea", "cy", "dee", "fay", "gus")
    }
    assert choices.pop("ada") == Choice.WEEKLY
    assert choices.pop("bea") == Choice.ALL
    assert set(choices.values()) == {Choice.NONE}
    assert Subscription.objects.get(user=user("bea")).decided_at.date().isoformat() == "2026-03-14"
    assert find_suppressed(f"{name}@example.com" for name in ("ada", "cy", "eve", "fay")) == {
        "cy@example.com": "unsubscribed",
        "eve@example.com": "deleted",
        "fay@example.com": "bounced",
    }


def check_mailing():
    due_at = WeeklySchedule.current().due_at.astimezone(Shop.current().zone)
    assert (due_at.weekday(), due_at.hour) == (1, 9)
    mailing = Mailing.objects.get(kind="weekly", week="2026-W53")
    assert mailing.status == "finished"
    sent = mailing.deliveries.filter(state="sent")
    assert {delivery.user for delivery in sent} == {user("ada"), user("bea"), user("cy")}
    mailed = Garment.objects.filter(mailed__user=user("ada"))
    assert skus(mailed) == {"slim-jeans", "BOOTS-6", "wrap-dress-green"}


def check_labels_and_looks():
    label = Label.objects.get(name="Coastal", is_published=True)
    assert label.description.startswith("Breezy stripes.")
    assert set(label.examples.values_list("garment__sku", "applies")) == {
        ("TEE-M", True),
        ("BOOTS-6", False),
    }
    rows = {row["sku"]: row for row in table_printed_by("export_catalog")}
    assert "Coastal" in rows["TEE-M"]["labels"]
    assert skus(Look.objects.get(name="Friday").garments.all()) == {
        "TEE-M",
        "slim-jeans",
        "BOOTS-6",
    }


def check_pages():
    ada, staff = signed_in("ada"), signed_in("staff")
    photo = reverse("own_photo", args=[user("ada").shopper.photo_likes.get().photo.pk])
    assert ada.get(photo).getvalue().startswith(b"\xff\xd8")
    for name, words in (("for_you", "Slim jeans"), ("saved_outfits", "Black ankle boots")):
        assert words in ada.get(reverse(name)).text, name
    assert "Slim jeans" in ada.get(reverse("outfits"), {"prompt": "jeans"}).text
    for name in ("staff_home", "staff_mailings", "staff_results", "staff_customers"):
        assert staff.get(reverse(name)).status_code == 200, name


def check_links_in_old_mail():
    paths = links_in("weekly-mail.eml")
    assert sum(path.startswith("/photos/") for path in paths) == 3
    for path in paths:
        assert visitor().get(path, follow=True).status_code == 200, path
    jeans = Garment.objects.get(sku="slim-jeans")
    [like] = [path for path in paths if path.endswith(f"/like/{jeans.pk}/")]
    [unsubscribe] = [path for path in paths if path.endswith("/unsubscribe/")]
    visitor().post(like)
    assert verdicts_of("ada")["slim-jeans"] == Verdict.LIKED
    visitor().post(unsubscribe, {"List-Unsubscribe": "One-Click"})
    assert current_choice(user("ada")) == Choice.NONE

    [orphan] = [path for path in links_in("mail-to-deleted-account.eml") if "unsubscribe" in path]
    assert "deleted" in visitor().post(orphan).text


def check_waiting_batch():
    batch, staff = Batch.objects.get(name="autumn.csv", state="review"), signed_in("staff")
    assert "Camel wool coat" in staff.get(reverse("batches:detail", args=[batch.pk])).text
    staff.post(reverse("batches:publish", args=[batch.pk]))
    coat = Garment.objects.on_sale().get(sku="COAT")
    assert (coat.price, coat.sizes, coat.colour) == (210, "M", "Beige")
    tote = Garment.objects.get(sku="TOTE")
    assert (tote.price, tote.variants.get().price) == (Decimal(75), Decimal(75))


def check_old_exports_again():
    shop = Shop.current()
    shop.time_zone = "America/New_York"
    shop.save()
    import_table(
        "import_feedback",
        "Name,Email,Financial Status,Created at,Lineitem sku,Lineitem price",
        "#1,bea@example.com,paid,2026-11-14 10:30:00,WRAP-R-M,80.00",
        "#1,,,,TOTE,95.50",
        "#2,bea@example.com,paid,2026-11-20 09:00:00 +0000,BOOTS-6,120.00",
    )
    assert OrderLine.objects.count() == 24
    assert user("bea").shopper.order_lines.revenue() == Decimal("175.50")
    assert verdicts_of("bea") == {"wrap-dress-red": 1, "TOTE": 1}

    refusers = [f"{name}@example.com" for name in ("cy", "dee", "eve", "fay")]
    import_table("import_shoppers", "email,consent", *(f"{email},yes" for email in refusers))
    dated = (f"{email},yes,2026-01-01" for email in refusers)
    import_table("import_shoppers", "email,consent,consent date", *dated)
    mailed = {
        row["email"] for row in table_printed_by("export_shoppers") if row["consent"] == "yes"
    }
    assert "bea@example.com" in mailed
    assert mailed.isdisjoint(refusers)


def import_table(command, *lines):
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        print(*lines, sep="\n", file=file, flush=True)
        call_command(command, file.name, stderr=io.StringIO())


def user(name):
    return User.objects.get(email=f"{name}@example.com")


def verdicts_of(name):
    return dict(user(name).shopper.feedback.values_list("garment__sku", "verdict"))


def skus(garments):
    return {garment.sku for garment in garments}


def visitor():
    return Client(SERVER_NAME="localhost")


def signed_in(name):
    client = visitor()
    client.post(reverse("account_login"), {"login": user(name).email, "password": PASSWORD})
    return client


def table_printed_by(command):
    call_command(command, stdout=(printed := io.StringIO()))
    return list(csv.DictReader(io.StringIO(printed.getvalue())))


def links_in(file_name):
    """The paths on this site that a mail links to or shows."""
    mail = email.message_from_bytes((FOLDER / file_name).read_bytes(), policy=email.policy.default)
    html = mail.get_body(["html"]).get_content()
    return {urlsplit(url).path for url in re.findall(r'"(http://stylist\.shop[^"]+)"', html)}
