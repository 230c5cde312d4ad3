"""A level's layers as one block of cubes, and where its marks really are."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games.platformer3d.legend import AIR, LAVA, SOLIDS
from gpagents.levels.model import MAX_CELLS, Level, Point

Block = NDArray[np.uint8]
"""Tiles, indexed `[z, y, x]`."""


def block_of(level: Level, low: int = 0, high: int = 0, side: int = 0) -> Block:
    """The level with margins of air. Layers smaller than the others are filled out with air too."""
    depth, width = (max(grid.shape[axis] for grid in level.grids) + 2 * side for axis in (0, 1))
    height = low + len(level.grids) + high
    if height * depth * width > 2 * MAX_CELLS:
        raise InputError(level.label, "covers too much ground", "Use smaller layers.")
    block = np.full((height, depth, width), AIR, np.uint8)
    for z, grid in enumerate(level.grids):
        block[low + z, side : side + grid.shape[0], side : side + grid.shape[1]] = grid
    return block


def _column(level: Level, mark: Point) -> bytes:
    return bytes(
        grid[mark.y, mark.x] if 0 <= mark.y < grid.shape[0] and 0 <= mark.x < grid.shape[1] else AIR
        for grid in level.grids
    )


def _lifted(level: Level, name: str, mark: Point | None) -> Point | None:
    """A mark given on the top cube of a stack means the cell above it."""
    if mark is None or not 0 <= mark.z < len(level.grids):
        return mark
    above = _column(level, mark)[mark.z :]
    buried = len(above) - len(above.lstrip(SOLIDS))
    if buried > 1:
        raise InputError(
            level.label,
            f"the {name} {mark.x},{mark.y},{mark.z} is inside solid cubes",
            f"The first empty cell above it is --{name} {mark.x},{mark.y},{mark.z + buried}.",
        )
    return mark._replace(z=mark.z + buried)


def with_marks_lifted(level: Level) -> Level:
    """The level with its marks out of the ground, and a layer of air on top if one of them needs it."""
    start, goal = _lifted(level, "start", level.start), _lifted(level, "goal", level.goal)
    grids = level.grids
    if grids and any(mark and mark.z == len(grids) for mark in (start, goal)):
        grids = (*grids, np.full_like(grids[-1], AIR))
    return replace(level, grids=grids, start=start, goal=goal)


def landed_start(level: Level) -> Point:
    """Where the player begins: on the ground below the start."""
    assert level.start
    x, y, z = level.start
    below = _column(level, level.start)[: z + 1]
    floor = max(below.rfind(solid) for solid in SOLIDS)
    if floor < 0 or LAVA in below[floor:]:
        problem = "is in or over lava" if LAVA in below[floor + 1 :] else "has no ground below it"
        raise InputError(
            level.label,
            f"the start {x},{y},{z} {problem}",
            f"Move it above a solid cube with --start X,Y,Z. {level.origin.mark_advice}".rstrip(),
        )
    return Point(x, y, floor + 1)
