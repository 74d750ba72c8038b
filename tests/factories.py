"""Rows for tests. Each takes any field as a keyword."""

import itertools

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password

from catalog.attributes import split_values
from catalog.models import Garment, Variant
from recommender.models import Departments, Shopper, birth_year_at
from stylist.accounts.models import User

PASSWORD = "a long enough password"

_numbers = itertools.count(1)


def make_user(email=None, *, verified=True, **fields):
    email = email or f"shopper{next(_numbers)}@example.com"
    user = User.objects.create(email=email, **{"password": make_password(PASSWORD), **fields})
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=verified)
    return user


def make_shopper(email=None, *, gender="Female", age=30, **fields):
    defaults = {"birth_year": birth_year_at(age), "departments": Departments.preset_for(gender)}
    return Shopper.objects.create(user=make_user(email), gender=gender, **defaults | fields)


def make_garment(*, variants=None, **fields):
    """A published women's top with a variant for each size, unless told otherwise.

    `variants` holds each one's fields. The garment's own price, stock and sizes stay as given.
    """
    sku = fields.pop("sku", f"G{next(_numbers)}")
    defaults = {
        "import_key": sku,
        "product": sku,
        "name": f"Garment {sku}",
        "price": 40,
        "link": f"https://shop.example/{sku}",
        "status": Garment.Status.PUBLISHED,
        "gender": "Female",
        "item": "Top",
    }
    garment = Garment.objects.create(sku=sku, **defaults | fields)
    sized = [{"sku": f"{sku}-{size}", "size": size} for size in split_values(garment.sizes)]
    shared = {name: getattr(garment, name) for name in ("price", "former_price", "in_stock")}
    Variant.objects.bulk_create(
        Variant(garment=garment, **shared | own) for own in variants or sized or [{"sku": sku}]
    )
    return garment
