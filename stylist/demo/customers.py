"""Invented customers of the demo shop, and what each is likely to order."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import accumulate, cycle
from math import exp

from catalog.models import Garment
from recommender.models import Gender, birth_year_at
from stylist.accounts.models import User
from stylist.customers.consent import ConsentRecord, apply_consent
from stylist.customers.models import Consent, ConsentOrigin, Frequency, Subscription
from stylist.customers.order_lines import Line
from stylist.customers.profiles import CustomerRecord, apply_customers
from stylist.demo.shoppers import SAMPLE_EMAILS, TASTES, appeal_of

CUSTOMERS = 400
ORDERS_A_YEAR = 3
RETURNED = 0.12  # of order lines
FIRST_NAMES = {
    Gender.FEMALE: ["Amara", "Chloe", "Elena", "Freya", "Hana", "Ines", "Maya", "Priya", "Zoë"],
    Gender.MALE: ["Arjun", "Ben", "Diego", "Hugo", "Kenji", "Luca", "Omar", "Sam", "Tomás"],
    Gender.NON_BINARY: ["Alex", "Robin", "Sasha"],
}


@dataclass(frozen=True)
class Buyer:
    email: str
    orders_a_year: float
    size: float  # from 0 for the smallest to 1
    garments: Sequence[Garment]  # of their departments
    summed_weights: Sequence[float]

    def choose(self, rng: random.Random) -> list[Garment]:
        """The garments of one order."""
        count = rng.choice((1, 1, 2))
        return rng.choices(self.garments, cum_weights=self.summed_weights, k=count)

    def order(self, garments: Iterable[Garment], at: datetime, rng: random.Random) -> list[Line]:
        number, lines = str(rng.randrange(100_000, 1_000_000)), []
        for garment in dict.fromkeys(garments):
            variants, price = list(garment.variants.all()), garment.price or Decimal(0)
            variant = variants[int(self.size * len(variants))]
            line = Line(self.email, garment.pk, variant.pk, variant.size, number, 1, price, at=at)
            refund = line._replace(refunded_quantity=1, refunded_amount=price)
            lines.append(refund if rng.random() < RETURNED else line)
        return lines


def add_customers(
    garments: Sequence[Garment], *, imported_at: datetime, rng: random.Random
) -> dict[int, Buyer]:
    """By user id. The sample shoppers are those of them who have since joined."""
    others = [f"customer{number}@example.com" for number in range(len(SAMPLE_EMAILS), CUSTOMERS)]
    tastes = [(gender, age, *_range_for(gender, liked, garments)) for gender, age, liked in TASTES]
    records, buyers = [], []
    for email, (gender, age, own, weights) in zip(SAMPLE_EMAILS + others, cycle(tastes)):
        name, born = rng.choice(FIRST_NAMES[gender]), birth_year_at(age + rng.randint(-6, 6))
        records.append(CustomerRecord(email, name, "Simulated", gender=gender, birth_year=born))
        how_often = rng.gammavariate(2, ORDERS_A_YEAR / 2)
        buyers.append(Buyer(email, how_often, rng.random(), own, weights))
    ids = apply_customers(records=records)
    consents = [ConsentRecord(email, Consent.GIVEN.value, imported_at) for email in ids]
    apply_consent(records=consents, origin=ConsentOrigin.IMPORT, evidence="A simulation")
    User.objects.filter(email__in=others).update(date_joined=imported_at)
    # So that the tour's announcement does not fill the mailbox with hundreds of letters.
    Subscription.objects.filter(user__email__in=others[70:]).update(frequency=Frequency.WEEKLY)
    return {ids[buyer.email]: buyer for buyer in buyers}


def _range_for(
    gender: str, favourites: set[str], garments: Sequence[Garment]
) -> tuple[list[Garment], list[float]]:
    own = [garment for garment in garments if gender in (garment.gender, Gender.NON_BINARY)]
    return own, list(accumulate(exp(appeal_of(garment, favourites)) for garment in own))
