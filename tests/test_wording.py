import pytest

from gpagents.wording import percent


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (0.004, "<1%"),
        (0.006, "1%"),
        (0.5, "50%"),
        (0.996, ">99%"),
        (1 - 1e-15, "100%"),
        (-0.0, "0%"),
    ],
)
def test_only_all_is_100_percent_and_only_none_is_0(share, text):
    assert percent(share) == text
