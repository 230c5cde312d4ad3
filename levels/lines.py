"""Numbered lines of a text file, and the grids made of them."""

import logging
import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from gpagents.errors import InputError, Place
from gpagents.levels.model import Grid, Point, check_size, grid_of

MAX_LINES = 1_000_000
MAX_TITLE_LENGTH = 200
MAX_TITLE_LINES = 3

log = logging.getLogger(__name__)


class Line(NamedTuple):
    file: str
    number: int
    text: str

    def place(self, column: int = 1) -> Place:
        return Place(self.file, self.number, column, self.text)


def lines_of(text: str, file: str) -> list[Line]:
    """Every line up to the last that isn't blank, without its trailing blanks."""
    if text.count("\n") > MAX_LINES:
        raise InputError(file, f"has over {MAX_LINES:,} lines", "Split it into smaller files.")
    rows = text.removeprefix("\ufeff").rstrip().split("\n")
    return [Line(file, number, row.rstrip()) for number, row in enumerate(rows, 1)]


def title_length(lines: Sequence[Line], content: re.Pattern[str] | None = None) -> int:
    """How many of the first lines are a title, with the blank lines around it. `content` matches no title."""
    written = list(islice((index for index, line in enumerate(lines) if line.text), MAX_TITLE_LINES + 1))
    for index, following in pairwise(written):
        text, below = lines[index].text.strip(), lines[following].text.strip()
        may_be_row = len(text) == len(below) and not (content and content.fullmatch(below))
        if (content and content.fullmatch(text)) or not _is_prose(text, may_be_row):
            return index
    return written[-1] if written else len(lines)


def _is_prose(text: str, may_be_row: bool) -> bool:
    """Rows of a grid can spell words too, but have no spaces, and are as wide as the next."""
    if len(text) > MAX_TITLE_LENGTH:
        return False
    words = [word for word in re.findall(r"[^\W\d_]+", text.lower()) if len(set(word)) > 2]
    return bool(words) and (" " in text or (not may_be_row and 2 * len("".join(words)) > len(text)))


def skip_title(lines: Sequence[Line], content: re.Pattern[str] | None = None) -> Sequence[Line]:
    """The lines below any title. The user is told, in case it was meant as something else."""
    length = title_length(lines, content)
    for line in lines[:length]:
        if line.text:
            log.warning("%s:%d: taken as a title: %r", line.file, line.number, line.text)
    return lines[length:]


def read_grid(rows: Sequence[Line], tiles: str, remedy: str) -> Grid:
    """The grid of rows that are equally long, follow each other, and hold only `tiles`."""
    width = len(rows[0].text)
    check_size(rows[0].place(), width, len(rows))
    stranger = re.compile(f"[^{re.escape(tiles)}]")
    allowed = tiles.encode()
    for row in rows:
        if row.text.encode(errors="surrogatepass").translate(None, allowed) and (
            found := stranger.search(row.text)
        ):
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
