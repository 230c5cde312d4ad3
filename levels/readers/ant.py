"""Trails for the artificial ant, as DEAP (a bare grid) and ECJ (`.trl`) write them."""

import re
from collections.abc import Sequence

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.lines import Line, find_mark, read_grid, skip_title
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point, check_size, translate
from gpagents.levels.readers import Reader, Source

_SIZE = re.compile(r"\s*([1-9][0-9]{0,8})\s+([1-9][0-9]{0,8})")
_FOOD = {"#": "f"}
_GOALS = ("#G", ".G", "G#", "G.")
_CORNER = Point(0, 0)


def _read(source: Source) -> list[Level]:
    if not (lines := skip_title(source.lines)):
        raise InputError(source.path, "is empty", "Draw a trail with `#` for food and `.` for empty cells.")
    if size := _SIZE.fullmatch(lines[0].text):
        drawn, start = _sized_trail(lines, int(size[1]), int(size[2])), _CORNER
    else:
        # A space isn't a cell here: DEAP's own Santa Fe trail has a stray one.
        rows = [line._replace(text="".join(line.text.split())) for line in lines]
        drawn = read_grid(
            rows, "#.S", "Draw a trail with `#`, `.` and `S`, or start it with its width and height."
        )
        start = find_mark([rows], "S", "start") or _CORNER
    guessed = "" if source.path.suffix.lower() == ".trl" else "an ant trail"
    origin = Origin(imported=True, notes=("Read as an ant trail, with `#` as food.",), guessed_format=guessed)
    return [Level("ant", source.path.stem, (translate(drawn, _FOOD),), start, origin=origin)]


def _sized_trail(lines: Sequence[Line], width: int, height: int) -> Grid:
    """Short and missing rows are empty, and a space is a cell."""
    check_size(lines[0].place(), width, height)
    drawn = np.full((height, width), EMPTY, np.uint8)
    for y, row in enumerate(lines[1:]):
        if stranger := re.search(r"[^#. ]", row.text):
            raise InputError(
                row.place(stranger.start() + 1),
                f"{stranger[0]!r} isn't a tile",
                "Draw the trail with `#` for food, and `.` or a space for each empty cell.",
            )
        if y >= height or len(row.text) > width:
            raise InputError(
                row.place(width + 1 if y < height else 1),
                f"this is outside the trail, which line {lines[0].number} says is {width} x {height}",
                "Correct the size, or remove what lies outside.",
            )
        drawn[y, : len(row.text)] = np.frombuffer(row.text.encode(), np.uint8)
    return drawn


def _recognises(source: Source) -> bool:
    """A trail has no goal: with one, the same characters draw a maze."""
    is_grid = source.share_of("#.S") > 0.8
    return source.game in (None, "ant") and is_grid and not any(pair in source.text for pair in _GOALS)


READER = Reader("ant trails (DEAP, ECJ)", _read, ("*.trl",), _recognises)
