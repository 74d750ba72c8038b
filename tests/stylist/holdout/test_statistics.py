import numpy as np
import pytest
from scipy import stats

from benchmarks.holdout import covers, finds_what_was_foreseen, simulate
from stylist.holdout.statistics import estimate_effect, smallest_effect


@pytest.mark.parametrize(
    ("customers", "share", "skew", "more_orders"),
    [(500, 0.1, 1.3, 0), (500, 0.1, 1.3, 0.2), (600, 0.5, 0.6, 0.2)],
)
def test_the_range_holds_the_truth_19_times_in_20(customers, share, skew, more_orders):
    rng = np.random.default_rng(1)
    held = [covers(simulate(rng, customers, share, skew, more_orders)) for _ in range(1500)]
    assert 0.93 <= np.mean([one for one in held if one is not None]) <= 0.97


def test_equal_groups_get_the_textbook_interval():
    spent, is_mailed = np.random.default_rng(1).gamma(2, 30, 4000), np.arange(4000) % 2 == 0
    effect = estimate_effect(spent=spent, earlier=np.zeros(4000), is_mailed=is_mailed)
    textbook = stats.ttest_ind(spent[is_mailed], spent[~is_mailed]).confidence_interval()
    assert effect[1:] == pytest.approx(textbook, abs=0.01)


def test_a_group_that_always_spent_more_is_not_credited_to_the_mail():
    is_mailed = np.arange(200) < 150
    earlier = np.random.default_rng(1).gamma(2, 100, 200) + 300 * is_mailed
    effect = estimate_effect(
        spent=earlier / 4 + 5 * is_mailed, earlier=earlier, is_mailed=is_mailed
    )
    assert effect == pytest.approx((5, 5, 5))
    assert effect.times(150).estimate == pytest.approx(750)


@pytest.mark.parametrize(("customers", "buyers"), [(0, 0), (1000, 0), (1000, 24)])
def test_a_handful_of_buyers_tells_nothing(customers, buyers):
    spent, earlier = 50.0 * (np.arange(customers) < buyers), np.zeros(customers)
    is_mailed = np.arange(customers) % 5 > 0
    assert estimate_effect(spent=spent, earlier=earlier, is_mailed=is_mailed) is None
    assert smallest_effect(spent=spent, earlier=earlier, share=0.2) is None


def test_the_smallest_effect_is_2_8_standard_errors_where_it_is_slight():
    spent = np.tile([1000.0, 1020.0], 5000)  # a deviation of 10
    effect = smallest_effect(spent=spent, earlier=np.zeros(10_000), share=0.2)
    assert effect == pytest.approx(2.8 * 10 * (1 / 2000 + 1 / 8000) ** 0.5, rel=0.001)


def test_the_smallest_effect_is_found_about_four_times_in_five():
    rng = np.random.default_rng(1)
    assert 0.72 < np.mean([finds_what_was_foreseen(rng, 1000, 0.2, 0.6) for _ in range(300)]) < 0.88
