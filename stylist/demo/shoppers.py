"""Sample shoppers, each of whom fills in the picking sheet by a simple made-up taste."""

import itertools
import random
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from catalog.attributes import ATTRIBUTES
from catalog.models import Garment
from recommender.models import Gender, Shopper
from recommender.picking_sheet import answer_sheet, sheet_of
from stylist.accounts.models import User
from stylist.customers.consent import Choice
from stylist.customers.membership import describe_shopper

SHOPPER_EMAIL = "shopper@example.com"
SAMPLE_EMAILS = [SHOPPER_EMAIL, *(f"sample{number}@example.com" for number in range(1, 30))]
TICKS = 10

# Gender, typical age, and the values that draw them.
TASTES = [
    (Gender.FEMALE, 34, {"Dress", "Floral", "Midi", "Green", "Linen", "Wrap", "Blouse"}),
    (Gender.MALE, 41, {"Navy", "Shirt", "Chinos", "Smart", "Wool", "Jumper", "Blue"}),
    (Gender.FEMALE, 23, {"Black", "Denim", "Jeans", "Oversized", "Leather", "Mini", "Hoodie"}),
    (Gender.MALE, 24, {"Sport", "Hoodie", "T-shirt", "Black", "Grey", "Trainers"}),
    (Gender.FEMALE, 55, {"Wool", "Jumper", "Cardigan", "Beige", "Cream", "Smart", "Coat"}),
    (Gender.NON_BINARY, 29, {"Stripe", "Check", "Oversized", "Shirt", "Cotton", "Green"}),
]


@transaction.atomic
def add_sample_shoppers() -> None:
    rng = random.Random(1)
    for email, (gender, age, favourites) in zip(SAMPLE_EMAILS, itertools.cycle(TASTES)):
        joined = timezone.now() - timedelta(days=rng.uniform(0, 56))
        user, is_new = User.objects.get_or_create(
            email=email,
            defaults={"password": make_password(None), "date_joined": joined, "last_login": joined},
        )
        if is_new:
            EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
            describe_shopper(
                user=user, gender=gender, age=age + rng.randint(-4, 4), mail=Choice.ALL
            )
            _fill_in_sheet(user.shopper, favourites, rng)


def appeal_of(garment: Garment, favourites: set[str]) -> int:
    values = {value for attribute in ATTRIBUTES for value in garment.values_of(attribute)}
    return len(values & favourites)


def _fill_in_sheet(shopper: Shopper, favourites: set[str], rng: random.Random) -> None:
    def appeal(garment: Garment) -> float:
        return appeal_of(garment, favourites) + rng.gauss(0, 0.5)

    sheet = sheet_of(shopper)
    ranked = sorted(Garment.objects.filter(pk__in=sheet).order_by("pk"), key=appeal, reverse=True)
    answer_sheet(shopper=shopper, shown=sheet, ticked={garment.pk for garment in ranked[:TICKS]})
