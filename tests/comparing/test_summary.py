import pytest

from gpagents.comparing.summary import interval, rank_tests


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ([1.0] * 10, (0.7225, 1)),
        ([1.0] * 8 + [0.0] * 2, (0.4902, 0.9433)),
        ([0.4, 0.5, 0.6], (0.2516, 0.7484)),
        ([0.9, 1.0], (0.3147, 1)),
        ([0.5], (0, 1)),
    ],
)
def test_intervals_match_the_tables(rates, expected):
    assert interval(rates) == pytest.approx(expected, abs=1e-4)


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
