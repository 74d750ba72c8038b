"""A shop with one of everything, and an address for every URL pattern.

Wherever staff, a file or a shopper can put text, this shop has markup and a formula.
"""

import csv
import io
from dataclasses import dataclass
from datetime import timedelta

from django.contrib import admin
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver, reverse
from django.utils import timezone
from PIL import Image

from catalog.labels.apply import apply_labels
from catalog.labels.models import Label, LabelExample
from catalog.models import Batch, Entry, Feed, Garment, Term
from catalog.photos import store_photo
from catalog.vision.models import Guess
from recommender.models import CollectionRule, PhotoLike
from recommender.outfits.models import Look
from recommender.outfits.reactions import react_to_outfit
from recommender.picking_sheet import answer_sheet, sheet_of
from stylist.api.models import ApiKey
from stylist.customers.consent import Choice, choose_mail
from stylist.customers.models import Customer, CustomerUpload, OrderLine
from stylist.earnings.models import Click, Unsubscribe
from stylist.holdout.models import Holdout
from stylist.mail.messages.links import token_for
from stylist.mail.models import Mailing
from stylist.shop.models import Shop
from stylist.staff.results.tasks import refresh
from stylist.storefront.own_photos.models import OwnPhoto
from stylist.stores.keys import Keys, encrypt
from stylist.stores.models import Store
from tests.factories import make_user

MARKUP = "<i id=planted>"
NASTY = f'=1+1 "{MARKUP}'
STYLES = {"Top": "Jumper", "Bottom": "Jeans", "Dress": "Wrap", "Shoes": "Trainers"}


@dataclass
class Route:
    name: str
    view: object
    arguments: list[str]


def routes(patterns=None, prefix="", arguments=()):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        names = [*arguments, *entry.pattern.regex.groupindex]
        if not hasattr(entry, "url_patterns"):
            yield Route(prefix + str(entry.name), entry.callback, names)
        elif entry.namespace != "admin":
            yield from routes(
                entry.url_patterns, f"{entry.namespace}:" if entry.namespace else prefix, names
            )


def picture():
    file = io.BytesIO()
    Image.new("RGB", (60, 80), "teal").save(file, "JPEG")
    return file.getvalue()


def table(name, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return SimpleUploadedFile(name, text.getvalue().encode())


def upload_garments(staff_client, prefix, count):
    header = "sku item style price name link gender occasion keyword brand colour"
    header += " fit sleeve length material"
    name, blanks = f"{NASTY}\r\nBcc: x@example.com", [""] * 4
    same = [name, "https://shop.example/g", "Female", "Casual", NASTY, NASTY, "Green", *blanks]
    rows = [
        [f"{prefix}{n}{item}", item, style, 40, *same]
        for item, style in STYLES.items()
        for n in range(count)
    ]
    rows.append([f"{prefix}-bad", "Top", "Jumper", f"={MARKUP}", *same])
    file = table(f"{MARKUP}.csv", [header.split(), *rows])
    staff_client.post(reverse("batches:list"), {"files": [file]})
    return Batch.objects.latest("pk")


def furnish(shopper, staff_client):
    """Fill the shop, and return the path of every URL by its name."""
    Shop(pk=1, name=NASTY, postal_address=NASTY, logo=picture()).save()
    opening = upload_garments(staff_client, "A", 3)
    digest = store_photo(io.BytesIO(picture()))
    Garment.objects.update(photos=[digest], description=NASTY)
    staff_client.post(reverse("batches:publish", args=[opening.pk]), {"quietly": ""})
    garments = list(Garment.objects.on_sale().order_by("pk"))
    own_photo = _furnish_shopper(shopper, garments)

    arrivals = upload_garments(staff_client, "B", 1)
    staff_client.post(reverse("batches:publish", args=[arrivals.pk]), {"notify": ""})
    waiting = upload_garments(staff_client, "C", 1)
    customers = table(f"{MARKUP}.csv", [["email", "gender"], [NASTY, ""], ["c@example.com", NASTY]])
    staff_client.post(reverse("staff_customers"), {"kind": "customers", "file": customers})
    label, look = _furnish_staff(garments)
    _furnish_store()
    Guess.objects.create(garment=garments[0], attribute="fit", value=NASTY, confidence=0.4)

    garment, upload = garments[-1].pk, CustomerUpload.objects.get().pk
    mailed = shopper.user.mailed_garments.get()
    # The longest name that a URL's name starts with gives its `pk`.
    pks = {
        "": garment,
        "batches:": waiting.pk,
        "batches:correct": Entry.objects.filter(batch=waiting).first().pk,
        "batches:term": Term.objects.filter(name__contains=MARKUP).first().pk,
        "staff_customer": upload,
        "staff_customer_edit": shopper.pk,
        "staff_customer_page": shopper.pk,
        "staff_colleague": make_user(is_assistant=True).pk,
        "staff_holdout": _furnish_results(shopper, mailed).pk,
        "staff_delete_look": look.pk,
        "staff_label": label.pk,
        "staff_revoke_api_key": ApiKey.objects.create(name=NASTY).pk,
        "staff_mailing": Mailing.objects.get().pk,
        **dict.fromkeys(["own_photo", "untag_own_photo", "remove_own_photo"], own_photo.pk),
    }
    samples = {
        "token": token_for(shopper.pk, mailed.delivery.mailing_id), "garment_id": mailed.garment_id,
        "page": "for-you", "provider": "postmark", "number": 1,
        "version": "1", "colour": "8a3b24", "step": "link", "digest": digest, "size": "card",
        "extension": "webp", "attribute": "fit", "name": "trending", "platform": "shopify",
    }  # fmt: skip
    paths = {}
    for route in routes():
        known = samples | {"pk": pks[max(filter(route.name.startswith, pks), key=len)]}
        paths[route.name] = reverse(
            route.name, kwargs={name: known[name] for name in route.arguments}
        )
    paths["published batch"] = reverse("batches:detail", args=[opening.pk])
    return paths


def admin_paths():
    yield reverse("admin:index")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        if row := model._default_manager.first():
            yield reverse(f"{name}_change", args=[row.pk])


def _furnish_shopper(shopper, garments):
    choose_mail(user=shopper.user, choice=Choice.ALL, origin="signup")
    shopper.ruled_out = [["material", f"Tweed {NASTY}"]]  # NASTY alone is in every name.
    shopper.save()
    answer_sheet(shopper=shopper, shown=sheet_of(shopper)[:6], ticked=sheet_of(shopper)[:3])
    react_to_outfit(
        shopper=shopper,
        garment_ids=[garment.pk for garment in garments[::3]],
        own_garment=None,
        prompt=NASTY,
        is_saved=True,
    )
    like = PhotoLike.objects.create(shopper=shopper, attributes={"item": ["Top"], "fit": [NASTY]})
    return OwnPhoto.objects.create(like=like, file=ContentFile(picture(), "mine.jpg"))


def _furnish_results(shopper, mailed):
    now = timezone.now()
    Customer.objects.create(user=shopper.user, first_name=NASTY, tags=NASTY)
    OrderLine.objects.create(
        shopper=shopper, garment=mailed.garment, amount=40, size=NASTY, order_number=NASTY, at=now
    )
    Click.objects.create(delivery=mailed.delivery, garment=mailed.garment)
    Unsubscribe.objects.create(delivery=mailed.delivery)
    holdout = Holdout.objects.create(percent=50, ends_at=now)
    holdout.members.create(user=shopper.user, is_held_out=True)
    return holdout


def _furnish_store():
    said = dict.fromkeys(["name", "error", "webhook_problem"], NASTY)
    store = Store.objects.create(
        pk=1, platform="shopify", is_confirmed=True, encrypted_keys=encrypt(Keys("k", "s")), **said
    )
    store.bookmarks.create(part="orders", left_out={NASTY: 1})


def _furnish_staff(garments):
    label = Label.objects.create(name=NASTY, key="nasty", description=NASTY, is_published=True)
    for garment in garments[:6]:
        LabelExample.objects.create(label=label, garment=garment, applies=garment in garments[:3])
    apply_labels()
    look = Look.objects.create(name=NASTY, origin=Look.Origin.STAFF, signature="look")
    look.garments.set(garments[::3])
    Garment.objects.filter(item="Top").update(collections=NASTY)
    now = timezone.now()
    CollectionRule.objects.create(
        collection=NASTY, action="push", starts_at=now, ends_at=now + timedelta(days=1)
    )
    Feed.objects.create(pk=1, url="https://shop.example/feed.xml", error=NASTY)
    refresh()
    return label, look
