"""The one error that users see: where, why, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike

_EXCERPT = 100


@dataclass(frozen=True)
class Place:
    """A spot in a file or an option. Lines and columns count from 1; `text` is the line itself."""

    file: str | PathLike[str]
    line: int | None = None
    column: int | None = None
    text: str | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> list[str]:
        """The offending line with a caret under the column, cut to a readable width."""
        if self.text is None:
            return []
        column = (self.column or 1) - 1
        first = max(0, column - _EXCERPT // 2)
        shown = "".join(c if c.isprintable() else " " for c in self.text[first : first + _EXCERPT])
        return [f"    {shown}", "    " + " " * (column - first) + "^"]


class InputError(Exception):
    """Something that the user gave can't be used. The command line prints it and exits with 2."""

    def __init__(self, place: Place | str | PathLike[str], cause: str, remedy: str) -> None:
        super().__init__(place, cause, remedy)
        self.place = place if isinstance(place, Place) else Place(place)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return "\n".join([f"{self.place}: {self.cause}", *self.place.excerpt(), self.remedy])


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a misspelt name: the nearest known one, or else the list of them."""
    names = list(known)
    if nearest := get_close_matches(word.lower()[:_EXCERPT], names, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else '.'}"
