"""The comment lines in which gpagents says what a program wins and how it was made."""

import re

MADE_BY = "Made by: "
LOOKS_AHEAD = "Looks ahead: it imagines moves under the game's own rules"
USES_ASSISTS = "Uses assists: "
_STEADINESS = r"Wins [\d,]+ of [\d,]+ episodes with --slip \S+"
_DETAILS = r"[:;].*|, a sample of .*| on seeds? \d.*| with \w+=.*"
_WINS = rf"Wins \d+ of \d+ levels?(?:{_DETAILS})?"
_CLAIM = rf"(?:{_WINS}|{MADE_BY}gpagents .*|{_STEADINESS}|{LOOKS_AHEAD}|{USES_ASSISTS}.*)"


def is_claim(comment: str) -> bool:
    return re.fullmatch(_CLAIM, comment.strip()) is not None


def without_claims(source: str) -> str:
    """For a program that was changed, of which they are no longer known to be true."""
    return re.sub(rf"(?m)^[;#]+ *{_CLAIM}(?:\n|\Z)", "", source)
