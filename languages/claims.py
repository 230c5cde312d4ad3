"""The comment lines in which gpagents says what a program wins and how it was made."""

import re

MADE_BY = "Made by: "
_DETAILS = r"[:;].*|, a sample of .*| on seeds? \d.*| with \w+=.*"
_CLAIM = rf"(?:Wins \d+ of \d+ levels?(?:{_DETAILS})?|{MADE_BY}gpagents .*)"


def is_claim(comment: str) -> bool:
    return re.fullmatch(_CLAIM, comment.strip()) is not None


def without_claims(source: str) -> str:
    """For a program that was changed, of which they are no longer known to be true."""
    return re.sub(rf"(?m)^[;#]+ *{_CLAIM}(?:\n|\Z)", "", source)
