"""Copies of a level with some tiles, or its time limit, changed."""

from collections.abc import Iterable
from dataclasses import replace

from gpagents.errors import InputError
from gpagents.games.settings import TIME_LIMIT
from gpagents.levels.model import Level, Point
from gpagents.playtesting.findings import Edit


def is_inside(level: Level, cell: Point) -> bool:
    height, width = level.grids[cell.z].shape if 0 <= cell.z < len(level.grids) else (0, 0)
    return 0 <= cell.x < width and 0 <= cell.y < height


def repaired(level: Level, edits: Iterable[Edit]) -> Level:
    """A copy of the level with these edits. The level itself stays as it is."""
    grids = [grid.copy() for grid in level.grids]
    for at, tile in edits:
        if not is_inside(level, at):
            cause = f"the repair at {level.spelt(at)} is outside the level"
            raise InputError(level.label, cause, "Playtest the level again for a repair that fits it.")
        grids[at.z][at.y, at.x] = ord(tile)
    return replace(level, grids=tuple(grids))


def with_time_limit(level: Level, frames: int) -> Level:
    return replace(
        level, settings={**level.settings, TIME_LIMIT.name: str(min(frames, int(TIME_LIMIT.high)))}
    )
