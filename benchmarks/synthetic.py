"""A large invented shop, built quickly, for speed benchmarks.

In a benchmark:

    with throwaway_shop():
        build_shop(garments=5_000, shoppers=100_000)

Or into the shop that the environment names, which must be empty:

    STYLIST_DATA_DIR=large-shop python -m benchmarks.synthetic --garments 50000

Shoppers are shopper0@example.com and so on: verified, subscribed, and with no password. Their
verdicts follow planted tastes. Django is imported late, once the data folder has been chosen.
"""

import argparse
import contextlib
import io
import os
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np
from PIL import Image

from catalog.attributes import ATTRIBUTES
from catalog.language import Lexicon

Row = dict[str, Any]

BRANDS = 60
LETTERS = ("XS", "S", "M", "L", "XL", "XXL")
SHOE_SIZES = tuple(f"UK {size}" for size in range(3, 12))
SIZES = dict.fromkeys(("Top", "Bottom", "Dress", "Outerwear"), LETTERS) | {"Shoes": SHOE_SIZES}
HOW_OFTEN_BLANK = {"fit": 0.4, "keyword": 0.3, "sleeve": 0.4, "length": 0.4, "material": 0.2}
TASTE_GROUPS = 12
STEP = 5000


@contextlib.contextmanager
def throwaway_shop() -> Iterator[None]:
    """Start Django on a new data folder. If DATABASE_URL is set, it must name an empty database."""
    with tempfile.TemporaryDirectory(prefix="stylist-benchmark-") as folder:
        os.environ["STYLIST_DATA_DIR"] = folder
        start_django()
        yield


def start_django() -> None:
    import django
    from django.core.management import call_command

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylist.settings")
    django.setup()
    call_command("migrate", verbosity=0)


def build_shop(*, garments: int, shoppers: int, verdicts: int = 40, seed: int = 0) -> None:
    """Fill an empty shop, and fit its taste model."""
    from catalog.models import Garment
    from recommender.models import Shopper

    if Garment.objects.exists() or Shopper.objects.exists():
        raise SystemExit("This shop already has garments or shoppers. Use an empty one.")
    add_garments(garments, seed=seed)
    add_shoppers(shoppers, verdicts=verdicts, seed=seed)


def invent_garments(count: int, *, seed: int = 0) -> list[Row]:
    """Fields of garments, in products of a few colours. Some values are much commoner."""
    rng, lexicon = np.random.default_rng(seed), Lexicon()
    names = {attribute: lexicon.values(attribute) for attribute in ATTRIBUTES}
    names["brand"] = [f"Maker {number}" for number in range(BRANDS)]
    drawn = {}
    for attribute, values in names.items():
        odds = rng.permutation(1 / np.arange(2, len(values) + 2))
        is_blank = rng.random(count) < HOW_OFTEN_BLANK.get(attribute, 0)
        drawn[attribute] = np.where(is_blank, "", rng.choice(values, count, p=odds / odds.sum()))
    drawn["gender"] = rng.choice(["Female", "Male", "Unisex"], count, p=[0.55, 0.35, 0.1])
    products = np.cumsum(rng.random(count) < 0.6).clip(max=count - 1)
    prices = rng.lognormal(3.8, 0.6, count).round()

    garments = []
    for number, product in enumerate(products.tolist()):
        garment: Row = {name: str(values[product]) for name, values in drawn.items()}
        garment["colour"] = str(drawn["colour"][number])
        garment["item"] = lexicon.item_of(garment["style"]) or ""
        sizes = [size for size in SIZES.get(garment["item"], ()) if rng.random() < 0.8]
        sku = f"S{seed}-{number}"
        garment |= {
            "sku": sku,
            "product": f"P{seed}-{product}",
            "name": f"{garment['colour']} {garment['style'].lower()} {product}",
            "price": int(prices[product]),
            "link": f"https://shop.example/{sku}",
            "sizes": "|".join(sizes),
        }
        garments.append(garment)
    return garments


def add_garments(count: int, *, seed: int = 0) -> None:
    """Publish one batch. Give each batch its own seed. All its garments share one photo."""
    from django.utils import timezone

    from catalog.models import Batch, Garment, Variant
    from catalog.photos import store_photo
    from core.bulk import insert_rows

    photo, now = io.BytesIO(), timezone.now()
    Image.new("RGB", (600, 800), "#d9d2c5").save(photo, "PNG")
    photo.seek(0)
    batch = Batch.objects.create(name="Invented", state=Batch.State.PUBLISHED, published_at=now)
    shared = {
        "photos": [store_photo(photo)],
        "status": Garment.Status.PUBLISHED.value,
        "batch": batch.pk,
        "published_at": now,
    }
    rows = [g | shared | {"import_key": g["sku"]} for g in invent_garments(count, seed=seed)]
    insert_rows(Garment, list(rows[0]), (list(row.values()) for row in rows))
    variants = [
        (pk, f"{sku}-{size}", size, price)
        for pk, sku, sizes, price in batch.garments.values_list("pk", "sku", "sizes", "price")
        for size in sizes.split("|")
    ]
    insert_rows(Variant, ["garment", "sku", "size", "price"], variants)


def add_shoppers(count: int, *, verdicts: int = 40, seed: int = 0) -> None:
    """Add shoppers after those that are there, with their verdicts, and refit."""
    from recommender.models import Shopper
    from recommender.refit import refit_taste

    first = Shopper.objects.count()
    for start in range(first, first + count, STEP):
        rng = np.random.default_rng([seed, start])
        profiles = _add_accounts(range(start, min(start + STEP, first + count)), rng)
        _add_verdicts(profiles, verdicts, rng)
    refit_taste()


def _add_accounts(numbers: range, rng: np.random.Generator) -> list[Row]:
    from allauth.account.models import EmailAddress
    from django.utils import timezone

    from core.bulk import insert_rows
    from recommender.models import Shopper
    from stylist.accounts.models import User
    from stylist.customers.models import Subscription

    now = timezone.now()
    emails = [f"shopper{number}@example.com" for number in numbers]
    joined = [now - timedelta(days=int(days)) for days in rng.integers(365, size=len(emails))]
    users = ((email, "!", day, day) for email, day in zip(emails, joined, strict=True))
    insert_rows(User, ["email", "password", "date_joined", "last_login"], users)
    ids = dict(User.objects.filter(email__in=emails).values_list("email", "pk"))
    addresses = ((ids[email], email, True, True) for email in emails)
    insert_rows(EmailAddress, ["user", "email", "verified", "primary"], addresses)
    consents = ((ids[email], "given", "signup") for email in emails)
    insert_rows(Subscription, ["user", "consent", "origin"], consents)

    profiles = [{"user": ids[email], **_invent_profile(rng, now.year)} for email in emails]
    insert_rows(Shopper, list(profiles[0]), (list(profile.values()) for profile in profiles))
    return [profile | {"at": day} for profile, day in zip(profiles, joined, strict=True)]


def _invent_profile(rng: np.random.Generator, year: int) -> Row:
    """Half of shoppers give sizes, a third a budget and a fifth some rules."""
    who, age, sized, size, thrifty, budget, picky, brand = rng.random(8).tolist()
    gender, departments = ("Female", "womenswear") if who < 0.6 else ("Male", "menswear")
    if who > 0.95:
        gender, departments = "Non-binary", "both"
    sizes = {item: [labels[int(size * len(labels))]] for item, labels in SIZES.items()}
    rules = [["material", "Leather"], ["brand", f"Maker {int(brand * BRANDS)}"]]
    return {
        "gender": gender,
        "birth_year": year - 18 - int(age * 55),
        "departments": departments,
        "sizes": sizes if sized < 0.5 else {},
        "budget": 40 + int(budget * 160) if thrifty < 0.33 else None,
        "ruled_out": rules if picky < 0.2 else [],
    }


def _add_verdicts(profiles: list[Row], each: int, rng: np.random.Generator) -> None:
    from catalog.snapshot import current_snapshot
    from core.bulk import insert_rows
    from recommender.eligibility import in_departments
    from recommender.models import Departments, Feedback
    from recommender.taste.bayes import terms_of_pairs

    snapshot = current_snapshot()
    pools = {name: np.flatnonzero(in_departments(snapshot, name)) for name in Departments.values}
    each = min(each, *map(len, pools.values()))
    if not each:
        return
    # One garment from each equal stretch of the department, so that none comes twice.
    edges = {name: np.linspace(0, len(pool), each + 1).astype(int) for name, pool in pools.items()}
    names = [profile["departments"] for profile in profiles]
    rows = np.concatenate([pools[n][rng.integers(edges[n][:-1], edges[n][1:])] for n in names])

    groups = np.random.default_rng(0).normal(0, 0.3, (TASTE_GROUPS, len(snapshot.values)))
    tastes = groups[0] + groups[rng.integers(1, TASTE_GROUPS, size=len(profiles))]
    tastes += rng.normal(0, 0.4, tastes.shape)
    owners = np.repeat(np.arange(len(profiles)), each)
    appeal = terms_of_pairs(tastes, owners, snapshot.matrix[rows]).sum(axis=1)
    appeal = (appeal + rng.logistic(size=len(rows))).reshape(-1, each)
    order = appeal.argsort(axis=1).argsort(axis=1).ravel()
    verdicts = np.select([order >= int(each * 0.75), order < each * 0.05], [1, -1], 0)

    given = zip(owners.tolist(), snapshot.ids[rows].tolist(), verdicts.tolist(), strict=True)
    insert_rows(
        Feedback,
        ["shopper", "garment", "verdict", "origin", "at"],
        (
            (profiles[n]["user"], garment, v, "for_you" if v < 0 else "sheet", profiles[n]["at"])
            for n, garment, v in given
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Fill an empty shop with invented data.")
    parser.add_argument("--garments", type=int, default=5_000)
    parser.add_argument("--shoppers", type=int, default=100_000)
    parser.add_argument("--verdicts", type=int, default=40)
    options = parser.parse_args()
    if "STYLIST_DATA_DIR" not in os.environ:
        parser.error("Set STYLIST_DATA_DIR to the folder of the shop to fill.")
    start_django()
    build_shop(**vars(options))


if __name__ == "__main__":
    main()
