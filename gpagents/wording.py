"""How figures are worded for people."""

from collections.abc import Sequence


def percent(share: float) -> str:
    """A share in whole percent. Only all is 100% and only none is 0%: 0.996 is >99%, and 0.004 is <1%."""
    # Sums of shares miss 0 and 1 by rounding errors.
    share = round(share, 12)
    whole = round(100 * share)
    if whole == 100 and share < 1:
        return ">99%"
    return "<1%" if whole == 0 and share > 0 else f"{whole}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def with_slip(slip: float) -> str:
    """The end of a phrase about episodes, if they were played with slips."""
    return f" with --slip {slip:g}" if slip else ""


def help_taken(who: str, looks_ahead: bool, assists: Sequence[str]) -> list[str]:
    """A sentence for each kind of help that an agent gets from the game."""
    ahead = f"{who} looks ahead: it imagines moves under the game's own rules."
    assisted = f"{who} uses assists, which plan or aim for it: {', '.join(assists)}."
    return [ahead] * looks_ahead + [assisted] * bool(assists)
