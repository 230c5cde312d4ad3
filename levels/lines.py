"""Numbered lines of a text file, and the grids made of them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpagents.errors import InputError, Place
from gpagents.levels.model import Grid, Point, check_size, grid_of

MAX_LINES = 1_000_000


class Line(NamedTuple):
    file: str
    number: int
    text: str

    def place(self, column: int = 1) -> Place:
        return Place(self.file, self.number, column, self.text)


def lines_of(text: str, file: str) -> Iterator[Line]:
    """Every line, without its trailing blanks."""
    if text.count("\n") > MAX_LINES:
        raise InputError(file, f"has over {MAX_LINES:,} lines", "Split it into smaller files.")
    rows = text.removeprefix("\ufeff").split("\n")
    return (Line(file, number, row.rstrip()) for number, row in enumerate(rows, 1))


def read_grid(rows: Sequence[Line], tiles: str, remedy: str) -> Grid:
    """The grid of rows that are equally long, follow each other, and hold only `tiles`."""
    width = len(rows[0].text)
    check_size(rows[0].place(), width, len(rows))
    stranger = re.compile(f"[^{re.escape(tiles)}]")
    for row in rows:
        if found := stranger.search(row.text):
            raise InputError(row.place(found.start() + 1), f"{found[0]!r} isn't a tile", remedy)
        if len(row.text) != width:
            raise InputError(
                row.place(min(width, len(row.text)) + 1),
                f"this row has {len(row.text)} cells, but the first row (line {rows[0].number}) has {width}",
                "Make all rows of a grid equally long, with no blank line between them.",
            )
    return grid_of([row.text for row in rows])


def find_mark(grids: Sequence[Sequence[Line]], char: str, name: str) -> Point | None:
    """The one cell that holds `char`, if any does."""
    found = None
    for z, rows in enumerate(grids):
        for y, row in enumerate(rows):
            x = row.text.find(char)
            if x >= 0 and not found:
                found, x = Point(x, y, z), row.text.find(char, x + 1)
            if x >= 0:
                raise InputError(row.place(x + 1), f"this is a second {name}", f"Keep only one `{char}`.")
    return found
