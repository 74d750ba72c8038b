import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylist.customers.files.refunds import Item, share_refund

orders = st.lists(st.tuples(st.integers(1, 3), st.integers(5, 300)), min_size=1, max_size=4).map(
    lambda lines: [Item(n, count, count * price) for n, (count, price) in enumerate(lines)]
)


@given(orders, st.data())
def test_no_piece_that_was_refunded_in_full_counts_as_kept(items, data):
    returned = [data.draw(st.integers(0, item.quantity)) for item in items]
    refund = sum(count * item.price for count, item in zip(returned, items, strict=True))
    shared = share_refund(items, refund)
    assert sum(item.refunded_amount for item in shared) == pytest.approx(refund)
    for count, item in zip(returned, shared, strict=True):
        assert item.refunded_quantity >= count
        assert item.refunded_quantity == count or item.refund_is_guessed


@pytest.mark.parametrize(
    ("refund", "pieces"), [(4, [0, 0]), (27, [1, 0]), (104, [0, 1]), (55, [1, 0]), (140, [1, 1])]
)
def test_an_amount_that_fits_no_line_exactly(refund, pieces):
    shared = share_refund([Item(1, 1, 30), Item(2, 1, 100)], refund)
    assert [item.refunded_quantity for item in shared] == pieces


def test_a_very_long_order_is_still_worked_out():
    shared = share_refund([Item(n, 1, 100 + n) for n in range(60)], 107)
    assert [item.garment for item in shared if item.refunded_quantity] == [7]
