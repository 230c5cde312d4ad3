"""Required places: cells and boxes that a designer means every winning route to touch."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gpagents.errors import InputError, Place
from gpagents.levels.caveats import Cells
from gpagents.levels.model import Box, Grid, Level, Point
from gpagents.levels.options import read_point

REQUIRED_KEY = "required_places"
MAX_PLACES = 100

_CELL = r"[0-9]++(?: ?, ?[0-9]++){1,2}+"
_PLACE = re.compile(rf"({_CELL})(?: ?(?:to|-|\.\.) ?({_CELL}))?+(?: and | |$)", re.IGNORECASE)
_BRACKET = re.compile(r"[(\[]|[)\]] ?,?")


def _as_typed(value: object, depth: int = 0) -> str:
    """A list of numbers is a cell. Within a list of places, a list of two cells is a box."""
    if isinstance(value, str) or not isinstance(value, Sequence) or depth > 2:
        return str(value)
    separator = "," if all(isinstance(part, int) for part in value) else " to " if depth else " "
    return separator.join(_as_typed(part, depth + 1) for part in value)


def read_places(value: object, place: Place) -> tuple[Box, ...]:
    """From text such as `5,1 7,0 to 9,2`, or from a list of cells, boxes and such texts."""
    text = " ".join(_BRACKET.sub(" ", " ".join(_as_typed(value).split())).split())
    boxes, at = list[Box](), 0
    while at < len(text):
        if not (found := _PLACE.match(text, at)):
            remedy = "Give cells such as 5,1 and boxes such as 7,0 to 9,2, with only spaces between places."
            raise InputError(place, f"`{text[at : at + 40]}` isn't a cell or a box", remedy)
        if len(boxes) == MAX_PLACES:
            raise InputError(place, f"there are over {MAX_PLACES} required places", "Keep fewer.")
        corners = [read_point(corner, place) for corner in (found[1], found[2] or found[1])]
        boxes.append(Box(Point(*map(min, *corners)), Point(*map(max, *corners))))
        at = found.end()
    return tuple(dict.fromkeys(boxes))


def spelt_place(level: Level, box: Box) -> str:
    axes = max(len(level.coordinates(corner)) for corner in box)
    return " to ".join(",".join(map(str, corner[:axes])) for corner in dict.fromkeys(box))


def cells_of_box(level: Level, box: Box) -> Cells:
    """Those that lie in the level."""
    parts = [np.zeros((0, 3), np.int64)]
    for z in range(len(level.grids))[box.low.z : box.high.z + 1]:
        height, width = level.grids[z].shape
        xs, ys = (
            np.arange(size)[box.low[axis] : box.high[axis] + 1] for axis, size in enumerate((width, height))
        )
        parts.append(np.stack(np.meshgrid(xs, ys, [z], indexing="ij"), axis=-1).reshape(-1, 3))
    return np.concatenate(parts)


def places_moved(level: Level, grids: Sequence[Grid], move: Callable[[Cells], Cells]) -> tuple[Box, ...]:
    """The level's places once an editor has given it these grids. What is cut off is dropped."""

    def around(cells: Cells) -> list[Box]:
        return [Box(Point(*cells.min(0).tolist()), Point(*cells.max(0).tolist()))] if len(cells) else []

    reshaped = replace(level, grids=tuple(grids))
    moved = (box for old in level.required_places for box in around(move(cells_of_box(level, old))))
    cut = (box._replace(low=Point(*np.maximum(box.low, 0).tolist())) for box in moved if min(box.high) >= 0)
    return tuple(kept for box in cut for kept in around(cells_of_box(reshaped, box)))
