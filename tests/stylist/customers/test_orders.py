from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Garment
from stylist.customers.models import REVENUE, OrderLine
from stylist.customers.order_lines import Line
from stylist.customers.orders import apply_order_lines
from tests.stylist.customers.helpers import sold

AT = datetime(2026, 3, 20, 10, tzinfo=UTC)


@pytest.fixture
def parka(stock):
    return Garment.objects.get(sku="parka").pk


def test_revenue_after_refunds_by_customer(parka):
    sale = Line("una@example.com", parka, order_number="1", quantity=2, amount=Decimal(300), at=AT)
    refunded = sale._replace(email="val@example.com", refunded_quantity=1, refunded_amount=150)
    apply_order_lines(lines=[sale, refunded])
    spent = OrderLine.objects.values_list("shopper__user__email").annotate(spent=REVENUE)
    assert dict(spent) == {"una@example.com": 300, "val@example.com": 150}


def test_the_number_of_queries_does_not_grow_with_the_lines(parka):
    def queries(*buyers):
        with CaptureQueriesContext(connection) as made:
            apply_order_lines(lines=[Line(f"{n}@example.com", parka, at=AT) for n in buyers])
        return len(made)

    assert queries(0) == queries(*range(1, 50))


@pytest.mark.parametrize(
    ("was_refunded", "heard", "result"),
    [
        (0, {}, [("parka", "M", 2, 0)]),
        (1, {}, [("parka", "M", 2, 2)]),
        (1, {"refunded_quantity": 1, "refunded_amount": Decimal(150)}, [("parka", "M", 2, 1)]),
        (0, {"quantity": 0}, []),
    ],
)
def test_a_purchase_without_a_number_becomes_its_order_line(
    shopper, parka, was_refunded, heard, result
):
    old = {"refunded_quantity": was_refunded, "refund_is_guessed": was_refunded}
    OrderLine.objects.create(shopper=shopper, garment_id=parka, at=AT, **old)
    sale = Line(shopper.user.email, parka, None, "M", "7", 2, Decimal(300), at=AT)
    apply_order_lines(lines=[sale._replace(**heard)])
    assert sold() == result
