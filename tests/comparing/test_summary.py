import numpy as np
import pytest

from gpagents.comparing.summary import rank_tests, rate_interval, score_interval


@pytest.mark.parametrize("levels", [1, 30])
def test_runs_that_win_all_or_nothing_get_wilsons_interval(levels):
    assert rate_interval([1.0] * 8 + [0.0] * 2, levels) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_scores_get_students_interval():
    assert score_interval([-6, -5, -4]) == pytest.approx((-7.484, -2.516), abs=1e-3)
    assert score_interval([3]) is None


@pytest.mark.parametrize("levels", [1, 3, 50])
@pytest.mark.parametrize("runs", [1, 2, 4, 10])
def test_no_wins_get_the_narrowest_interval(runs, levels):
    low, narrowest = rate_interval([0.0] * runs, levels)
    assert low == 0 < narrowest and rate_interval([1.0] * runs, levels) == pytest.approx((1 - narrowest, 1))
    for rates in ([0.005] * runs, [0.005] + [0.0] * (runs - 1), [0.5] * runs, [0.996] * runs):
        low, high = rate_interval(rates, levels)
        assert low < np.mean(rates) < high and high - low >= narrowest


@pytest.mark.parametrize(("wins", "losses"), [(1, 9), (2, 2), (40, 10)])
def test_the_interval_holds_the_true_rate_about_as_often_as_it_says(wins, losses):
    random = np.random.default_rng(0)
    samples = random.binomial(40, random.beta(wins, losses, (400, 6))) / 40
    intervals = [rate_interval(rates, 40) for rates in samples.tolist()]
    assert np.mean([low <= wins / (wins + losses) <= high for low, high in intervals]) > 0.91


def test_p_is_exact_and_corrected_for_the_number_of_pairs():
    low, high = [1, 2, 3, 4, 5], [6, 7, 8, 9, 10]
    (alone,) = rank_tests("", {"low": low, "high": high})
    assert (alone.ahead, alone.effect, alone.p) == ("high", 1, pytest.approx(2 / 252))
    first, second, third = rank_tests("", {"low": low, "high": high, "same": low})
    assert first.p == second.p == pytest.approx(3 * 2 / 252)
    assert first.significant and not third.significant


def test_runs_that_never_win_tie():
    never = [-float("inf")] * 6
    (tie,) = rank_tests("", {"a": never, "b": never})
    (clear,) = rank_tests("", {"a": never, "b": [-1, -2, -3, -4, -5, -6]})
    assert (tie.effect, tie.p, clear.ahead, clear.significant) == (0.5, 1, "b", True)
