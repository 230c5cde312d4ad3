"""What a map doesn't hold: the void between its rooms, and rooms that weren't picked.

Only the game knows what happens there, so each becomes a caveat.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpagents.levels.advice import listed, suggest_marks
from gpagents.levels.caveats import Caveat, Cells, cells_where
from gpagents.levels.model import EMPTY, Grid, Level, Mask
from gpagents.levels.readers.ldtk.layers import Layout
from gpagents.levels.readers.maps.customs import SOLID
from gpagents.levels.readers.maps.palette import Palette


def with_surroundings(level: Level, layout: Layout, palette: Palette) -> Level:
    grid, origin, notes, caveats = level.grids[0], level.origin, [], list[Caveat]()
    has_gravity, solid = palette.from_side, palette.code(SOLID)
    if len(layout.rooms) > 1:
        spans = {room.name: layout.span(room) for room in layout.rooms}
        places = listed([f"{name[:60]!r} at {x.start},{y.start}" for name, (y, x) in spans.items()])
        notes.append(f"Levels that touch are joined: {places}. FILE#NAME reads one alone.")
        caveats += _overlaps(layout)
        void = np.ones(grid.shape, bool)
        for room in layout.rooms:
            void[layout.span(room)] = False
        if void.any():
            grid = grid.copy()
            caveats += _close_void(grid, void, palette)
            if origin.mark_advice:  # It may have named cells of the void.
                is_free = grid == EMPTY
                if has_gravity:
                    is_free = is_free[:-1] & (grid[1:] == solid)
                origin = replace(origin, mark_advice=suggest_marks(is_free, connected=not has_gravity))
    elif neighbours := layout.project.neighbours(layout.rooms[0]):
        notes.append(
            f"Left out: the levels that it touches, {listed([repr(n.name[:60]) for n in neighbours])}."
        )
        caveats += _ways_out(grid != solid, layout, has_gravity)
    origin = replace(origin, notes=(*origin.notes, *notes), caveats=(*origin.caveats, *caveats))
    return replace(level, grids=(grid,), origin=origin)


def _cells(mask: Mask, left: int = 0, top: int = 0) -> Cells:
    return cells_where(mask) + np.array([left, top, 0], np.int64)


def _close_void(grid: Grid, void: Mask, palette: Palette) -> Iterator[Caveat]:
    """Walls off the void in `grid`. Under an opening it is deadly instead, so that nobody stands on it."""
    solid = palette.code(SOLID)
    grid[void] = solid or EMPTY
    is_open = np.pad(grid != solid, 1)
    if palette.from_side:
        grid[void & is_open[:-2, 1:-1]] = palette.code("hazard") or solid or EMPTY
        is_open[0] = is_open[1].any()  # A player who jumps out at the top can come down anywhere.
    edge = void & (is_open[:-2, 1:-1] | is_open[2:, 1:-1] | is_open[1:-1, :-2] | is_open[1:-1, 2:])
    if edge.any():
        condition = "the game treats the space between its levels as the route needs"
        remedy = "Close the levels' open edges in LDtk."
        yield Caveat("guessed", "the space between levels", _cells(edge), True, True, condition, remedy)


def _ways_out(is_free: Mask, layout: Layout, has_gravity: bool) -> Iterator[Caveat]:
    """The open cells along each edge that a room shares with one that wasn't read."""
    room = layout.rooms[0]
    for other in layout.project.neighbours(room):
        (left, top, right, bottom), (rows, columns) = other.box, layout.span(other)
        rows = _near(rows, top >= room.box[3], bottom <= room.box[1], len(is_free))
        columns = _near(columns, left >= room.box[2], right <= room.box[0], is_free.shape[1])
        # In a room that is read alone, there is open sky where the room above would be.
        is_above = has_gravity and top < room.box[1] and rows.start == 0
        if (is_open := is_free[rows, columns]).any():
            cells = _cells(is_open, columns.start, rows.start)
            condition = f"the level {other.name!r} beside it lets the player through"
            remedy = "Name the project without #NAME, which joins the levels that touch."
            yield Caveat("left out", other.name, cells, is_above, True, condition, remedy)


def _near(span: slice, is_after: bool, is_before: bool, length: int) -> slice:
    """Along one axis, the cells of a room that lie next to another room's span."""
    if is_after or is_before:
        return slice(length - 1, length) if is_after else slice(0, 1)
    return slice(max(span.start, 0), span.stop)


def _overlaps(layout: Layout) -> Iterator[Caveat]:
    """Rooms that lie over others: the game shows one at a time, and the map has the walls of both."""
    rooms = np.zeros(layout.size[::-1], np.uint16)
    for room in layout.rooms:
        (left, top, right, bottom), (y, x) = room.box, layout.span(room)
        height, width = (int(length // layout.cell) for length in (bottom - top, right - left))
        rooms[y.start : y.start + height, x.start : x.start + width] += 1
    if (shared := rooms > 1).any():
        condition = "the levels that overlap there are both as drawn"
        remedy = "Move them apart in LDtk, or pick one with FILE#NAME."
        yield Caveat("guessed", "overlapping levels", _cells(shared), True, True, condition, remedy)
