import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.variant_history.timeline import Timeline, back_since, reduction_in

START, HOUR, DAY = 2e9, 3600, 24


def after(first, *changes):
    """Each change is the hours since the one before, and the new value."""
    timeline, now = Timeline(), START
    for hours, value in changes:
        now += hours * HOUR
        timeline = timeline.changed(first, value, now)
    return timeline


@pytest.mark.parametrize(
    ("changes", "former_price"),
    [
        ([(0, 60)], 100),
        ([(0, 90)], 100),
        ([(0, 91)], None),
        ([(0, 0)], None),
        ([(0, 60), (5 * DAY, 100)], None),
        ([(0, 150), (10 * DAY, 100)], None),  # raised first, so as to seem reduced
        ([(0, 150), (10 * DAY, 80)], 100),
        ([(0, 150), (31 * DAY, 100)], 150),
        ([(0, 80), (7 * DAY, 60)], 80),
        ([(0, 60), (7 * DAY, 59)], 100),
        ([(0, 60), (7 * DAY, 65)], 100),
        ([(0, 6), (1, 60)], 100),  # a slip, put right
        ([(0, 60), (2 * DAY, 100), (5 * DAY, 60)], None),  # on sale every weekend
        ([(0, 60), (7 * DAY, 100), (1, 60)], 100),
        ([(0, 60), (7 * DAY, 100), (7 * DAY, 80)], None),
    ],
)
def test_a_cut_is_measured_from_the_lowest_recent_price(changes, former_price):
    reduction = reduction_in(after(100, *changes))
    assert (reduction and reduction.former_price) == former_price


def test_only_what_was_gone_for_a_day_comes_back():
    assert back_since(after(1, (0, 0), (5, 1))) is None
    assert back_since(after(1, (0, 0), (DAY, 1))) == START + DAY * HOUR
    assert back_since(after(0, (0, 1))) == START
    assert back_since(after(0, (0, 1), (3 * DAY, 0), (1, 1))) == START


def test_a_value_that_turns_back_must_hold_before_it_is_believed():
    assert after(100, (0, 95), (1, 60)).steady_at == 0
    assert after(100, (0, 60), (1, 100), (1, 60), (1, 59)).steady_at == START + 22 * HOUR


@given(st.lists(st.tuples(st.sampled_from([0.001, 19, 20, 300]), st.integers(1, 4)), max_size=9))
def test_a_timeline_stays_small_and_ends_with_the_present_value(pattern):
    changes = [(1, 5), *pattern * 40]
    timeline = after(9, *changes)
    assert len(timeline.periods) < 80
    assert timeline.periods[-1].value == changes[-1][1]
