# ruff: noqa: E501  The exports are written as their systems write them.
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError

from recommender.models import Feedback
from stylist.accounts.models import User
from stylist.customers.membership import delete_account
from stylist.customers.models import OrderLine, Subscription
from stylist.shop.models import Shop
from tests.stylist.customers.helpers import counts_in, likes, sold

pytestmark = pytest.mark.usefixtures("stock")

U = "una@example.com"
PACKED = (
    "Product ID: 1, Product Qty: 1, Product SKU: {}, Product Name: A, B, Product Variation Details: "
    "Size: M, Product Unit Price: {}"
)
# In each, Una bought the shirt at 40 and the parka at 150 on 20 March, and sent the parka back.
EXPORTS = {
    "Shopify": f"""Name,Email,Financial Status,Paid at,Fulfillment Status,Accepts Marketing,Total,\
Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Cancelled at,Refunded Amount
        #7,{U},partially_refunded,2026-03-21,fulfilled,yes,195,2026-03-20 10:00:00 +0000,1,,40,SH-G-M,,150
        #7,{U},,,,,,2026-03-20 10:00:00 +0000,1,Moor Parka - M,150,,,""",
    "Squarespace": f"""Order ID,Email,Financial Status,Fulfillment Status,Amount Refunded,Created at,\
Lineitem name,Lineitem price,Lineitem sku,Lineitem variant
        00007,{U},PAID,pending,150.00,3/20/2026 10:00,Field Shirt,40.00,,Green/M
        00007,,,,,,Moor Parka,150.00,PK-M,M""",
    "Matrixify": f"""ID,Name,Email,Created At,Payment: Status,Price: Total Refund,Line: Type,\
Line: Variant ID,Line: SKU,Line: Quantity,Line: Price,Line: Total,Refund: Created At,Transaction: Status
        1,#7,{U},2026-03-20 10:00:00 +0000,partially_refunded,150,Line Item,,SH-G-M,1,40,40,,
        1,#7,{U},2026-03-20 10:00:00 +0000,partially_refunded,,Line Item,9M,,1,150,150,,
        1,#7,{U},2026-03-20 10:00:00 +0000,partially_refunded,,Shipping Line,,,,5,5,,
        1,#7,{U},2026-03-20 10:00:00 +0000,partially_refunded,,Refund Line,9M,,-1,150,-150,2026-03-28,
        1,#7,{U},2026-03-20 10:00:00 +0000,partially_refunded,,Transaction,,,,,,,success""",
    "Wix": f"""Order number,Date created,Time,Total order quantity,Contact email,Item,Variant,SKU,Qty,\
Quantity refunded,Price,Delivery state,Payment status,Total,Refunded amount,Fulfillment status
        7,"Mar 20, 2026",10:00:00 AM,2,{U},Field Shirt,Color:Green | Size:M,,1,0,40,KY,Partially refunded,190,150,Fulfilled
        7,"Mar 20, 2026",10:00:00 AM,2,{U},Moor Parka,Size:M,PK-M,1,1,150,KY,Partially refunded,190,150,Fulfilled""",
    "WooCommerce, by quantity": f"""Order Number,Order Status,Order Date,Email (Billing),\
Order Refund Amount,Order Total Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost
        7,Completed,2026-03-20 10:00,{U},180,228,SH-G-M,1,Field Shirt,1,40
        7,Completed,2026-03-20 10:00,{U},180,228,PK-M,2,Moor Parka,0,150""",
    "WooCommerce, by amount with tax": f"""Order Number,Order Status,Order Date,Email (Billing),\
Order Refund Amount,Order Total Amount,SKU,Quantity (- Refund),Item Cost
        7,Abgeschlossen,2026-03-20 10:00,{U},180,228,SH-G-M,1,40
        7,Abgeschlossen,2026-03-20 10:00,{U},180,228,PK-M,1,150""",
    "WooCommerce, in numbered columns": f"""order_id,order_date,status,billing_email,refund_items,\
Product Item 1 SKU,Product Item 1 Total,Product Item 2 SKU,Product Item 2 Total,Product Item 3 SKU
        7,2026-03-20 10:00:00,wc-completed,{U},amount:150|reason:Too big,SH-G-M,40,PK-M,150,""",
    "WooCommerce, packed": f"""order_id,order_date,status,customer_email,refund_items,line_item_1,line_item_2
        7,2026-03-20 10:00:00,completed,{U},amount:150,name:A|sku:SH-G-M|quantity:1|total:40,name:B|sku:PK-M|quantity:1|total:150""",
    "BigCommerce": f"""Order ID,Customer Email,Order Date,Order Status,Refund Amount,Product Details
        7,{U},20/03/2026,Partially Refunded,150.00,"{PACKED.format("SH-G-M", 40)}|{PACKED.format("PK-M", 150)}\"""",
    "a till": f"""receipt;email;date;type;sku;qty;total
        7;{U};20.03.2026;Sale;SH-G-M;1;40,00 €
        7;{U};20.03.2026;Sale;PK-M;1;150,00 €
        9;{U};28.03.2026;Return;PK-M;1;-150,00 €""",
    "a sheet": f"""email,date,product,size,price,returned
        {U},20 March 2026,Field Shirt,M,£40,no
        {U},20 March 2026,Moor Parka,M,£150,yes""",
}  # fmt: skip
HEADER = "order,email,date,status,sku,qty,price,refunded amount"


def line(order=7, status="paid", sku="PK-M", qty=1, price=150, refund="", date="2026-03-20 10:00"):
    return f"{order},{U},{date},{status},{sku},{qty},{price},{refund}"


@pytest.mark.parametrize("system", EXPORTS)
def test_each_export_gives_the_same_order_and_again_changes_nothing(run, system):
    text = EXPORTS[system]
    counts = counts_in(run("import_feedback", text))
    assert (sum(counts.values()), counts["Rows left out"]) == (text.count("\n"), 0)
    assert sold() == [("parka", "M", 1, 1), ("shirt", "M", 1, 0)]
    assert OrderLine.objects.revenue() == 40
    like = Feedback.objects.get()
    assert (like.garment.sku, like.bought_size, like.bought_at.day) == ("shirt", "M", 20)
    before = list(OrderLine.objects.values())
    run("import_feedback", text)
    assert list(OrderLine.objects.values()) == before


def test_one_order_in_every_format_is_still_one_order(run):
    for text in EXPORTS.values():
        run("import_feedback", text)
    assert sold() == [("parka", "M", 1, 1), ("shirt", "M", 1, 0)]


@pytest.mark.parametrize("order", [7, ""])
@pytest.mark.parametrize("date", ["2026-03-20 10:07:13", "2026-03-20"])
def test_a_change_of_time_zone_doubles_nothing(run, order, date):
    for zone in ("Europe/London", "Asia/Kolkata"):
        Shop.objects.update_or_create(pk=1, defaults={"time_zone": zone})
        run("import_feedback", HEADER, line(order, date=date))
    assert sold() == [("parka", "M", 1, 0)]


def test_an_order_keeps_its_number_however_it_is_written(run):
    header = "Name,Email,Financial Status,Lineitem sku,Id,Receipt Number"
    for number in ("#1001", "01001", '"1,001"'):
        run("import_feedback", header, f"{number},{U},paid,PK-M,555,")
    assert OrderLine.objects.get().order_number == "1001"


@pytest.mark.parametrize("header", ["Outcome", "Notes"])
def test_a_status_column_does_not_silence_word_of_a_return(run, header):
    rows = (f"{U},PK-M,paid,{cell}" for cell in ("gift", "late", "Returned"))
    with pytest.raises(CommandError, match=f"--map line_status={header}"):
        run("import_feedback", f"email,sku,status,{header}", *rows)


def test_purchases_on_following_days_stay_apart(run):
    for day in (20, 21):
        run("import_feedback", "email,sku,date", f"{U},kilt,2026-03-{day}")
    assert sold() == [("kilt", "", 1, 0)] * 2
    assert Feedback.objects.get().bought_at.day == 21


def test_a_later_refund_stands_against_an_older_file(run):
    for status in ("paid", "refunded", "paid"):
        said = run("import_feedback", HEADER, line(status=status))
    assert (sold(), likes()) == ([("parka", "M", 1, 1)], set())
    assert "by a refund we knew of: 1" in said


def test_a_refund_leaves_the_earlier_purchase_as_the_latest(run):
    earlier = line(6, sku="PK-L", date="2026-01-15")
    for status in ("paid", "cancelled"):
        run("import_feedback", HEADER, earlier, line(status=status))
    bought = Feedback.objects.values_list("bought_at", "bought_size").get()
    assert bought == (datetime(2026, 1, 15, tzinfo=UTC), "L")


def test_only_a_known_sale_counts(run):
    statuses = ("pending", "On hold", "Draft", "failed", "with Tom", "", "Processing")
    said = run(
        "import_feedback", HEADER, *(line(n, status) for n, status in enumerate(statuses, 1))
    )
    assert counts_in(said) == {"Sales": 1, "Not paid": 4, "Rows left out": 2}
    assert "Row 6: “with Tom” is not a known status" in said
    assert "Row 7: Its status is blank" in said
    assert OrderLine.objects.get().order_number == "7"


@pytest.mark.parametrize(
    "cells", [{"qty": "two"}, {"price": "#REF!"}, {"refund": "some"}, {"date": "Friday"}]
)
def test_a_cell_that_is_not_understood_is_reported(run, cells):
    said = run("import_feedback", HEADER, line(1, **cells), line(2))
    assert f"“{next(iter(cells.values()))}”" in said
    assert counts_in(said) == {"Sales": 1, "Rows left out": 1}


def test_an_unreadable_refund_leaves_its_whole_order_out(run):
    run("import_feedback", HEADER, line(refund="some"), line(sku="SH-G-M"), line(8, sku="kilt"))
    assert likes() == {"kilt"}


@pytest.mark.parametrize(
    ("price", "is_return"),
    [("-£150", True), ("(150.00)", True), ("150.00-", True), ('"150,-"', False)],
)
def test_a_negative_price_is_a_return(run, price, is_return):
    assert ("Returns" in counts_in(run("import_feedback", HEADER, line(price=price)))) == is_return


def test_she_kept_one_of_two(run):
    run("import_feedback", HEADER, line(status="partially_refunded", qty=2, refund=150))
    assert (sold(), likes()) == ([("parka", "M", 2, 1)], {"parka"})
    assert OrderLine.objects.revenue() == 150


def test_she_kept_one_of_two_when_only_the_rest_is_listed(run):
    header = "Order Number,Email,Order Refund Amount,Order Total Amount,SKU,Quantity (- Refund),Item Cost"
    run("import_feedback", header, f"7,{U},150,300,PK-M,1,150")
    assert (sold(), OrderLine.objects.revenue()) == ([("parka", "M", 2, 1)], 150)


def test_of_two_sizes_one_was_kept_and_a_later_file_may_say_which(run):
    run("import_feedback", HEADER, line(refund=150), line(sku="PK-L"))
    assert (Feedback.objects.get().bought_size, OrderLine.objects.revenue()) == ("", 150)
    rows = (f"7,{U},PK-M,150,yes", f"7,{U},PK-L,150,no")
    run("import_feedback", "order,email,sku,price,returned", *rows)
    run("import_feedback", HEADER, line(refund=150), line(sku="PK-L"))
    assert (Feedback.objects.get().bought_size, OrderLine.objects.revenue()) == ("L", 150)


def test_a_line_marked_as_returned_explains_the_orders_refund(run):
    rows = (line(status="returned", refund=150), line(sku="SH-G-M", price=40, refund=150))
    run("import_feedback", HEADER, *rows)
    assert (likes(), OrderLine.objects.revenue()) == ({"shirt"}, 40)


def test_a_refund_may_be_for_a_line_that_is_left_out(run):
    run("import_feedback", HEADER, line(refund=140), line(sku="VOUCHER", price=140))
    assert sold() == [("parka", "M", 1, 0)]


def test_a_partial_refund_with_no_amount_is_reported(run):
    rows = (f"7,{U},partially refunded,PK-M", f"7,{U},,kilt", f"8,{U},paid,SH-G-M")
    assert "Row 3: Its order was partly" in run("import_feedback", "order,email,status,sku", *rows)
    assert likes() == {"shirt"}


def test_an_orders_discount_is_shared_among_its_lines(run):
    header = (
        "Name,Email,Financial Status,Discount Amount,Refunded Amount,Lineitem sku,Lineitem price"
    )
    run("import_feedback", header, f"#7,{U},partially_refunded,19,135,PK-M,150", "#7,,,,,SH-G-M,40")
    assert (likes(), OrderLine.objects.revenue()) == ({"shirt"}, Decimal(36))


@pytest.mark.parametrize("order", [1, -1])
def test_returns_in_files_of_their_own_each_count_once(run, order):
    files = [(1, 1), (2, 1), (3, 1), (10, -1), (11, -1), (10, -1)]
    for day, qty in files[::order]:
        run("import_feedback", HEADER, line(day, qty=qty, date=f"2026-03-{day:02}"))
    assert OrderLine.objects.revenue() == 150


def test_an_order_in_two_joined_exports_counts_once(run):
    other = line(8, sku="kilt")
    said = run("import_feedback", HEADER, line(status="refunded"), other, HEADER, line(), other)
    assert counts_in(said)["Repeated rows"] == 2
    assert sold() == [("kilt", "", 1, 0), ("parka", "M", 1, 1)]


@pytest.mark.parametrize(
    ("sku", "name", "is_found"),
    [
        ("SH-K-M", "Field Shirt - Black / M", False),
        ("", "Field Shirt - Moss / M", False),
        ("SH-K-M", "Field Shirt", False),
        ("OLD", '"Field Shirt - Green, M"', True),
        ("", "Field Shirt - XL", True),
    ],
)
def test_another_colour_is_never_credited(run, sku, name, is_found):
    run("import_feedback", "email,sku,item name", f"{U},{sku},{name}", f"{U},kilt,")
    assert ("shirt" in likes()) == is_found


def test_a_row_of_several_items_is_counted_once(run):
    rows = (f"{U},PK-M,MUG", f"{U},kilt,SH-G-S", f"{U},,")
    said = run("import_feedback", "email,SKU 1,SKU 2", *rows)
    assert counts_in(said) == {"Sales": 1, "Rows partly left out": 1, "Rows left out": 1}
    assert likes() == {"parka", "kilt", "shirt"}


def test_an_order_adds_its_customer_without_consent_unless_they_left(run):
    run("import_feedback", HEADER, line(status="pending"))
    assert not User.objects.exists()
    run("import_feedback", HEADER, line())
    assert not Subscription.objects.exists()
    delete_account(user=User.objects.get(email=U))
    with pytest.raises(CommandError, match="No row could be imported"):
        run("import_feedback", HEADER, line())
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("header", "cell", "field", "kept"),
    [
        ("Money refunded", "150.00", "refunded_amount", set()),
        ("Units returned", "1", "refunded_quantity", set()),
        ("Sent back?", "yes", "refunded", set()),
        ("Credit note", "yes", "refunded", set()),
        ("Stage", "cancelled", "status", set()),
        ("Bought on", "2026-03-20", "date", {"parka"}),
        ("Size (UK) chosen", "M", "size", {"parka"}),
    ],
)
def test_an_unread_column_that_may_matter_stops_the_import(run, header, cell, field, kept):
    lines = (f"email,sku,price,{header}", f"{U},PK-M,150,{cell}")
    with pytest.raises(CommandError) as refusal:
        run("import_feedback", *lines)
    assert f"{field}={header}" in str(refusal.value)
    assert not User.objects.exists()
    run("import_feedback", *lines, options=[f"--map={field}={header}"])
    assert (OrderLine.objects.count(), likes()) == (1, kept)


def test_a_person_says_whether_the_day_comes_first_and_may_correct_it(run):
    lines = (HEADER, line(date="3/4/2026 10:00"))
    with pytest.raises(CommandError, match="--day-first or --month-first"):
        run("import_feedback", *lines)
    for option, month in (("--day-first", 4), ("--month-first", 3)):
        run("import_feedback", *lines, options=[option])
        assert OrderLine.objects.get().at.month == Feedback.objects.get().bought_at.month == month
