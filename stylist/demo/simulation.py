"""The demo shop's simulated past: a year of orders, weekly mail, a hold-out test and a sale.

The mail is planned as any shop's is, but is only recorded as sent. What people then do is drawn
by chance, so the effect that the test finds was put there by `ORDERED`.
"""

import random
from datetime import datetime, timedelta
from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from catalog.formats.drafts import VariantDraft
from catalog.models import Garment
from catalog.stock import change_stock, load_variants, lock_catalogue
from catalog.variants import StockChange, revise
from recommender.feedback import record_feedback_in_bulk
from recommender.models import Origin, Verdict
from recommender.refit import refit_taste
from stylist.accounts.models import User
from stylist.customers.consent import ConsentRecord, apply_consent
from stylist.customers.models import Consent, ConsentOrigin
from stylist.customers.orders import apply_order_lines
from stylist.demo.customers import add_customers
from stylist.earnings.models import Click, Unsubscribe
from stylist.holdout.controls import start_holdout
from stylist.holdout.models import Holdout
from stylist.mail.kinds.weekly import iso_week
from stylist.mail.models import MailedGarment, Mailing, State
from stylist.mail.planning import plan_next_chunk
from stylist.mail.tally import close_if_done
from stylist.shop.models import Shop

TEST_WEEKS, HELD_OUT_PERCENT = 4, 30
# Of each mailing's recipients. Each of the first three is a part of the one before.
CLICKED, RATED, ORDERED, UNSUBSCRIBED = 0.2, 0.14, 0.08, 0.004
LIKED = 0.7  # of those rated
REDUCED_GARMENTS, SALE_SHARE = 30, Decimal("0.7")
FAST_SELLERS, BUYERS_OF_EACH = 6, 8

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)


@transaction.atomic
def simulate_past() -> None:
    if not Holdout.objects.exists():
        Simulation().run()


class Simulation:
    def __init__(self) -> None:
        self.rng, self.now = random.Random(2), timezone.now()
        self.start = self.now - (TEST_WEEKS + 2) * _WEEK
        self.garments = _garments_on_sale()
        self.buyers = add_customers(
            list(self.garments.values()), imported_at=self.start - 3 * _WEEK, rng=self.rng
        )

    def run(self) -> None:
        self.order_as_usual(self.start - 52 * _WEEK, self.start)
        refit_taste()
        holdout = start_holdout(percent=HELD_OUT_PERCENT, weeks=TEST_WEEKS, seed=0)
        for week in range(TEST_WEEKS):
            self.mail_weekly(self.start + week * _WEEK)
        end = self.start + TEST_WEEKS * _WEEK
        Holdout.objects.filter(pk=holdout.pk).update(started_at=self.start, ends_at=end)
        self.mail_weekly(end)
        self.order_as_usual(self.start, self.now)
        # Over a week ago, so that the demo does not open by sending alerts about it.
        self.hold_sale(end + 4 * _DAY)
        self.mail_weekly(end + _WEEK)

    def order_as_usual(self, start: datetime, end: datetime) -> None:
        """What each would have ordered with no mail."""
        lines = []
        for buyer in self.buyers.values():
            at = start
            while (at := at + 52 * _WEEK * self.rng.expovariate(buyer.orders_a_year)) < end:
                lines += buyer.order(buyer.choose(self.rng), at, self.rng)
        apply_order_lines(lines=lines)

    def hold_sale(self, at: datetime) -> None:
        reduced = self.rng.sample(list(self.garments), REDUCED_GARMENTS)
        _reduce(reduced, at)
        self.garments = _garments_on_sale()
        lines = []
        for pk in reduced[:FAST_SELLERS]:
            garment = self.garments[pk]
            suited = [buyer for buyer in self.buyers.values() if garment in buyer.garments]
            for buyer in self.rng.sample(suited, BUYERS_OF_EACH):
                lines += buyer.order([garment], at + self.rng.random() * (self.now - at), self.rng)
        apply_order_lines(lines=lines)
        words = {"subject": "Your best of the sale", "introduction": "30% off, while stocks last."}
        self.mail(at, kind=Mailing.Kind.CAMPAIGN, grouping=Mailing.Grouping.SALE, **words)

    def mail_weekly(self, at: datetime) -> None:
        self.mail(at, kind=Mailing.Kind.WEEKLY, week=iso_week(at, Shop.current()))

    def mail(self, at: datetime, **fields: str) -> None:
        mailing = Mailing.objects.create(created_at=at, **fields)
        while plan_next_chunk(mailing=mailing):
            pass
        mailing.deliveries.filter(state=State.PENDING).update(state=State.SENT, sent_at=at)
        close_if_done(mailing=mailing)
        Mailing.objects.filter(pk=mailing.pk).update(finished_at=at)
        self.respond_to(mailing)

    def respond_to(self, mailing: Mailing) -> None:
        top_picks = MailedGarment.objects.filter(delivery__mailing=mailing, rank=0).order_by("user")
        clicks, verdicts, lines = [], [], []
        for delivery_id, user_id, pk in top_picks.values_list("delivery", "user", "garment"):
            chance, at = self.rng.random(), mailing.created_at + self.rng.uniform(0.01, 2) * _DAY
            if chance < CLICKED:
                clicks.append(Click(delivery_id=delivery_id, garment_id=pk, at=at))
            if chance < RATED:
                verdict = Verdict.LIKED if chance < RATED * LIKED else Verdict.DISLIKED
                verdicts.append((user_id, pk, verdict, at))
            if chance < ORDERED:
                lines += self.buyers[user_id].order([self.garments[pk]], at, self.rng)
            if chance > 1 - UNSUBSCRIBED:
                _unsubscribe(user_id, delivery_id, at)
        Click.objects.bulk_create(clicks)
        record_feedback_in_bulk(rows=verdicts, origin=Origin.MAIL)
        apply_order_lines(lines=lines)


def _garments_on_sale() -> dict[int, Garment]:
    return Garment.objects.on_sale().order_by("pk").prefetch_related("variants").in_bulk()


def _reduce(garment_ids: list[int], at: datetime) -> None:
    lock_catalogue()
    changes = []
    for pk, variants in load_variants(garment_ids).items():
        price = variants[0].price or Decimal(0)
        sale = VariantDraft(price=round(price * SALE_SHARE, 2), former_price=price)
        changes.append(StockChange(pk, variants, [revise(variant, sale) for variant in variants]))
    change_stock(changes, at=at)


def _unsubscribe(user_id: int, delivery_id: int, at: datetime) -> None:
    """Not the sample shoppers, whose mail the tour shows."""
    if user := User.objects.filter(pk=user_id, last_login=None).first():
        Unsubscribe.objects.create(delivery_id=delivery_id)
        record = ConsentRecord(user.email, Consent.UNSUBSCRIBED.value, at)
        apply_consent(records=[record], origin=ConsentOrigin.MAIL)
