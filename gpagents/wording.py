"""How figures are worded for people."""


def percent(share: float) -> str:
    """A share in whole percent. Only all is 100% and only none is 0%: 0.996 is >99%, and 0.004 is <1%."""
    # Sums of shares miss 0 and 1 by rounding errors.
    share = round(share, 12)
    whole = round(100 * share)
    if whole == 100 and share < 1:
        return ">99%"
    return "<1%" if whole == 0 and share > 0 else f"{whole}%"
