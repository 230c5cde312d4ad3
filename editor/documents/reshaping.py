"""Levels of another size, with their marks, required places and importer's caveats taken along."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.caveats import Cells
from gpagents.levels.model import EMPTY, MAX_GRIDS, Grid, Level, Point, check_size
from gpagents.levels.required import places_moved

MARKS = {"S": "start", "G": "goal"}


def holds(level: Level, cell: Sequence[int]) -> bool:
    x, y, z = Point(*cell)
    grids = level.grids
    return 0 <= z < len(grids) and 0 <= y < grids[z].shape[0] and 0 <= x < grids[z].shape[1]


def marks_of(level: Level) -> dict[str, Point]:
    return {name: cell for name in MARKS.values() if (cell := getattr(level, name))}


def rebuilt(
    level: Level,
    grids: Sequence[Grid],
    marks: Mapping[str, Point],
    move: Callable[[Cells], Cells] | None = None,
) -> Level:
    """With these grids, and those of the marks that lie inside them.

    `move` takes the caveats' cells and the required places along.
    """
    if move:
        level = replace(level, required_places=places_moved(level, grids, move))
        caveats = level.origin.caveats
        moved = (each if each.cells is None else replace(each, cells=move(each.cells)) for each in caveats)
        level = level.with_origin(caveats=tuple(moved))
    level = replace(level, grids=tuple(grids))
    inside = {name: cell for name, cell in marks.items() if holds(level, cell)}
    return replace(level, start=inside.get("start"), goal=inside.get("goal"))


def resized(
    level: Level, width: int, height: int, z: int, shift: tuple[int, int], layers: int | None = None
) -> Level:
    count = len(level.grids) if layers is None else layers
    chosen = [z] if get_game(level.game).grids_are == "maps" else range(count)
    others = [grid for index, grid in enumerate(level.grids[:count]) if index not in chosen]
    _check_size(level, width, height, count, others)
    grids = [*level.grids, *[np.zeros((0, 0), np.uint8)] * count][:count]
    for index in chosen:
        kept = grids[index][max(0, -shift[1]) :, max(0, -shift[0]) :]
        grids[index] = np.full((height, width), EMPTY, np.uint8)
        room = grids[index][max(0, shift[1]) :, max(0, shift[0]) :]
        rows, columns = map(min, kept.shape, room.shape)
        room[:rows, :columns] = kept[:rows, :columns]
    moved = {
        name: cell._replace(x=cell.x + shift[0], y=cell.y + shift[1]) if cell.z in chosen else cell
        for name, cell in marks_of(level).items()
    }

    def move(cells: Cells) -> Cells:
        steps = np.isin(cells[:, 2:], chosen) * np.array([*shift, 0])
        # What lay above a map still does.
        steps[cells[:, 1] < 0, 1] = 0
        return np.asarray((cells + steps)[(cells[:, 1] < 0) | (cells[:, 1] + steps[:, 1] >= 0)])

    return rebuilt(level, grids, moved, move)


def grown(level: Level, *cells: Sequence[int]) -> tuple[Level, Point]:
    """A level of cubes that is large enough to hold these cells, and how far what it held had to shift."""
    size = [*level.grids[0].shape[::-1], len(level.grids)]
    right, down, _ = (-np.min(cells, axis=0)).clip(0).tolist()
    width, height, layers = np.maximum(size, np.max(cells, axis=0) + 1).tolist()
    if [width + right, height + down, layers] != size:
        level = resized(level, width + right, height + down, 0, (right, down), layers)
    return level, Point(right, down, 0)


def with_another_grid(level: Level) -> Level:
    last = level.grids[-1]
    _check_size(level, last.shape[1], last.shape[0], len(level.grids) + 1, level.grids)
    return replace(level, grids=(*level.grids, np.full_like(last, EMPTY)))


def without_grid(level: Level, z: int) -> Level:
    grids = [*level.grids[:z], *level.grids[z + 1 :]]
    _check_size(level, 1, 1, len(grids))
    kept = {name: cell for name, cell in marks_of(level).items() if cell.z != z}
    marks = {name: cell._replace(z=cell.z - (cell.z > z)) for name, cell in kept.items()}
    return rebuilt(
        level, grids, marks, lambda cells: (cells - (cells[:, 2:] > z) * [0, 0, 1])[cells[:, 2] != z]
    )


def _check_size(level: Level, width: int, height: int, depth: int, kept: Sequence[Grid] = ()) -> None:
    """Of the `depth` grids, the `kept` ones have sizes of their own, and the rest have this one."""
    game = get_game(level.game)
    check_size("size", width, height, depth - len(kept), sum(grid.size for grid in kept))
    if min(width, height, depth) < 1:
        raise InputError("size", "a level can't be smaller than one cell", "Give 1 or more.")
    if depth > (most := min(game.max_grids, MAX_GRIDS)):
        raise InputError("size", f"{game.name} allows {most} grids", "Use fewer.")
