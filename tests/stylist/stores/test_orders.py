import pytest
from django.core.management import call_command

from recommender.models import Feedback
from stylist.accounts.models import User
from stylist.customers.membership import delete_account
from stylist.customers.models import OrderLine
from tests.stylist.stores.helpers import order_lines, subscribers, sync
from tests.stylist.stores.shopify_stand_in import money, stamp

MONEY = ("size", "quantity", "amount", "refunded_quantity", "refunded_amount")
ADA = "ada@example.com"


@pytest.fixture
def tee(shopify, connect):
    """Its variants: red in S and M, then blue."""
    variants = shopify.add_product("Tee", ["Red", "Blue"])["variants"]
    connect(shopify)
    return variants


def likes():
    return set(
        Feedback.objects.values_list("shopper__user__email", "garment__colour", "bought_size")
    )


def test_a_sale_is_a_like_until_it_is_refunded(shopify, tee):
    order = shopify.add_order("Ada@Example.com", tee[0], tee[3], quantity=2, discount=10)
    sync()
    assert order_lines(*MONEY) == [(ADA, "M", 2, 70, 0, 0), (ADA, "S", 2, 70, 0, 0)]
    assert likes() == {(ADA, "Red", "S"), (ADA, "Blue", "M")} and not subscribers()
    order["lineItems"][0]["currentQuantity"], order["lineItems"][1]["currentQuantity"] = 1, 0
    shopify.change(order, displayFinancialStatus="PARTIALLY_REFUNDED", totalRefundedSet=money(105))
    sync()
    assert order_lines(*MONEY) == [(ADA, "M", 2, 70, 2, 70), (ADA, "S", 2, 70, 1, 35)]
    assert likes() == {(ADA, "Red", "S")}
    ids = set(OrderLine.objects.values_list("pk"))
    sync("--full")
    assert set(OrderLine.objects.values_list("pk")) == ids


@pytest.mark.parametrize(
    ("refund", "postage", "expected"), [(5, 0, (0, 5)), (40, 0, (1, 40)), (5, 5, (0, 0))]
)
def test_money_that_names_no_line_is_shared_out_as_in_a_file(
    shopify, tee, refund, postage, expected
):
    refunds = {"totalRefundedSet": money(refund), "totalRefundedShippingSet": money(postage)}
    shopify.add_order(ADA, tee[0], **refunds)
    sync()
    assert order_lines("refunded_quantity", "refunded_amount") == [(ADA, *expected)]


def test_only_paid_orders_count_and_the_rest_are_reported(shopify, tee):
    shopify.add_order(ADA, tee[0], displayFinancialStatus="PENDING")
    shopify.add_order(ADA, tee[0], test=True)
    shopify.add_order(ADA, tee[0], cancelledAt=stamp())
    shopify.add_order(None, tee[0])
    shopify.add_order(ADA, tee[0])["lineItems"][0].update(variant=None, sku=None, title="Hemming")
    said = sync()
    assert order_lines("order_number", "refunded_quantity") == [(ADA, "1003", 1)] and not likes()
    assert (
        "1: It has no email address." in said and "1: A line is for something that is not" in said
    )


def test_a_files_orders_are_not_counted_again_under_any_address(shopify, tee, save):
    sync()
    at = "2026-03-01T10:00:00Z"
    export = f"""
        Name,Email,Financial Status,Created at,Lineitem sku,Lineitem name,Lineitem quantity,Lineitem price
        #1001,{ADA},paid,{at},TEE-RED-S,Tee,1,40
        #1002,typo@example.com,paid,{at},TEE-RED-M,Tee,1,40
        #1002,till@example.com,paid,2025-01-05T09:07:00Z,TEE-RED-M,Tee,1,40
    """  # noqa: E501
    call_command("import_feedback", save(export))
    shopify.add_order(ADA, tee[0], processedAt=at)
    shopify.add_order("bo@example.com", tee[1], processedAt=at)
    sync("--full")
    expected = [(ADA, "1001"), ("bo@example.com", "1002"), ("till@example.com", "1002")]
    assert order_lines("order_number") == expected
    assert {email for email, *_ in likes()} == {email for email, _ in expected}


def test_orders_follow_a_customer_to_a_new_address(shopify, tee):
    ada = shopify.add_customer(ADA)
    shopify.add_order(ADA, tee[0], customer=ada)
    sync()
    ada["defaultEmailAddress"]["emailAddress"] = "new@example.com"
    sync("--full")
    assert order_lines("size") == [("new@example.com", "S")]
    assert likes() == {("new@example.com", "Red", "S")}


def test_someone_who_deleted_their_account_is_not_brought_back(shopify, tee):
    shopify.add_order(ADA, tee[0], customer=shopify.add_customer(ADA, "SUBSCRIBED", stamp(days=3)))
    sync()
    delete_account(user=User.objects.get(email=ADA))
    sync("--full")
    assert not User.objects.filter(email=ADA).exists() and not order_lines()


@pytest.mark.parametrize("is_old", [False, True])
def test_the_store_may_take_back_a_cancellation_or_refund(woo, connect, is_old):
    woo.is_old = is_old
    order = woo.add_order(ADA, *woo.add_product("Tee"), status="cancelled")
    connect(woo)
    sync()
    woo.change(order, status="processing")
    woo.refund(order, order["line_items"][0])
    sync()
    assert order_lines("size", "refunded_quantity") == [(ADA, "M", 0), (ADA, "S", 1)]
    woo.change(order, refunds=[], line_items=order["line_items"][:1])
    sync()
    assert order_lines("size", "refunded_quantity") == [(ADA, "S", 0)]


def test_an_unknown_status_or_currency_is_not_guessed_at(woo, connect):
    small, medium = woo.add_product("Tee")
    woo.add_order(ADA, small, status="with-the-tailor")
    woo.add_order(ADA, medium, currency="JPY")
    connect(woo)
    assert "“with-the-tailor”" in sync()
    assert order_lines("size", "amount") == [(ADA, "M", None)]
