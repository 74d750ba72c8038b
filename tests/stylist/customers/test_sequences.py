"""Random sequences of files and choices, checked against what each person last said."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from recommender.models import Feedback
from stylist.accounts.models import User
from stylist.customers.consent import block_address, choose_mail
from stylist.customers.membership import delete_account
from stylist.customers.models import ConsentEvent, OrderLine, Return, Subscription, Suppression
from stylist.shop.models import Shop
from tests.stylist.customers.helpers import counts_in, subscribed

START = datetime(2026, 3, 1, 12, tzinfo=UTC)
PEOPLE = [f"{name}@example.com" for name in ("una", "val", "wyn")]
PRICES = {"SH-G-M": 40, "PK-M": 150, "kilt": 70}
GARMENTS = {"SH-G-M": "shirt", "PK-M": "parka", "kilt": "kilt"}


def everything():
    tables = (User, ConsentEvent, Subscription, Suppression, OrderLine, Return, Feedback)
    return [list(table.objects.order_by("pk").values()) for table in tables]


def import_twice(run, command, header, rows, options=()):
    """Every row is counted once, and the repeat changes nothing."""
    said = run(command, header, *rows, options=options)
    assert sum(counts_in(said).values()) == len(rows)
    before = everything()
    run(command, header, *rows, options=options)
    assert everything() == before


@pytest.mark.parametrize("seed", range(6))
def test_no_no_is_overturned(run, time_machine, seed):
    random = Random(seed)
    noes, yeses = dict.fromkeys(PEOPLE), dict.fromkeys(PEOPLE)
    deleted, columns_saying_no = set(), set()

    def note(times, email, at):
        times[email] = max(times[email] or at, at)

    for step in range(14):
        time_machine.move_to(now := START + timedelta(days=step))
        email, action = random.choice(PEOPLE), random.random()
        user = User.objects.filter(email=email).first()
        if action < 0.25 and user:
            choice = random.choice(["none", "all"])
            choose_mail(user=user, choice=choice, origin="settings")
            note(noes if choice == "none" else yeses, email, now + timedelta(minutes=1))
        elif action < 0.32:
            block_address(address=email, reason="bounced", at=now)
            note(noes, email, now)
        elif action < 0.36 and user:
            delete_account(user=user)
            deleted.add(email)
        elif action < 0.5:
            rows = [*PEOPLE, "new@example.com", "nobody"]
            import_twice(run, "import_shoppers", "email", rows, ["--consented"])
        else:
            column, rows = random.choice(["consent", "newsletter"]), ["new@example.com,,"]
            for email in random.sample(PEOPLE, 2):
                answer = random.choice(["yes", "yes", "no", "maybe", ""])
                at = random.choice([None, now - timedelta(hours=random.randrange(1, 200))])
                rows += [f"{email},{answer},{at or ''}"] * random.randint(1, 2)
                # An undated no that its column gave before is the same no, not a later one.
                if answer == "no" and (at or (email, column) not in columns_saying_no):
                    note(noes, email, at or now)
                if answer == "no":
                    columns_saying_no.add((email, column))
                if answer == "yes":
                    columns_saying_no.discard((email, column))
                if answer == "yes" and at:
                    note(yeses, email, at)
            import_twice(run, "import_shoppers", f"email,{column},consent date", rows)
        for email in subscribed().intersection(PEOPLE):
            assert email not in deleted
            assert noes[email] is None or (yeses[email] and yeses[email] > noes[email])


@pytest.mark.parametrize("seed", range(4))
def test_orders_add_up_whichever_exports_come_in_whatever_order(run, stock, seed):
    random = Random(seed)
    orders = [(n, random.choice(PEOPLE), random.sample(list(PRICES), 2)) for n in range(1, 7)]
    paid, refunded = set(), set()
    for _ in range(6):
        zone = random.choice(["UTC", "America/Chicago", "Asia/Tokyo"])
        Shop.objects.update_or_create(pk=1, defaults={"time_zone": zone})
        rows = ["9,nobody,,paid,kilt,70,"]
        for number, email, skus in random.sample(orders, 3):
            status = random.choice(["paid", "pending", "cancelled", "partially refunded"])
            lines = [(number, email, sku) for sku in skus]
            back = {"cancelled": lines, "partially refunded": lines[:1]}.get(status, [])
            paid.update(lines if status != "pending" else [])
            refunded.update(back)
            amount = sum(PRICES[sku] for *_, sku in back)
            start = f"#{number},{email},2026-03-0{number} 10:00,{status}"
            rows += [f"{start},{sku},{PRICES[sku]},{amount}" for sku in skus]
        import_twice(
            run, "import_feedback", "order,email,date,status,sku,price,refund amount", rows
        )

        kept = paid - refunded
        assert OrderLine.objects.count() == len(paid)
        assert OrderLine.objects.revenue() == sum(PRICES[sku] for *_, sku in kept)
        liked = Feedback.objects.values_list("shopper__user__email", "garment__sku")
        assert set(liked) == {(email, GARMENTS[sku]) for _, email, sku in kept}
    assert subscribed() == set()
