"""What lies ahead of a cell and below it.

`terrain.py` has the answers in tables. Where those don't hold, the same is read from the cells as they are.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.platformer2d.cells import tile_now
from gpagents.games.platformer2d.world import (
    FLOOR,
    HAZARD,
    OUT_OF_SIGHT,
    SIGHT,
    SOLID,
    Column,
    Sight,
    World,
    by_world,
)
from gpagents.games.shared.platforming import SHIFT, TILE

_REACH = SIGHT + 3
"""Cells. Anything further is out of sight even from the front of the widest body."""
_HEADROOM = 4


class SightNow(NamedTuple):
    """See `Sight`."""

    wall: int
    wall_height: int
    edge: int
    gap: int
    landing: int
    landing_height: int
    hazard: int


class ColumnNow(NamedTuple):
    """See `Column`."""

    floor: int
    safe: bool
    ceiling: int


@out_of_line
def _fall_from(w: World, cell: int) -> tuple[int, bool]:
    """`Column.floor` and `Column.safe`."""
    if tile_now(w, cell) & SOLID:
        return -1, False
    safe, width = True, w.rules.width
    for fall in range((len(w.tiles) - 1 - cell) // width):
        safe &= not w.tiles[np.uint64(cell + fall * width)] & HAZARD
        if tile_now(w, cell + (fall + 1) * width) & FLOOR:
            return min(fall, OUT_OF_SIGHT), safe
    return OUT_OF_SIGHT, False


@compiled
def _body_bits(w: World, cell: int, rows: int) -> int:
    """Of a cell and those above it, `rows` in all."""
    bits = 0
    while rows:
        rows -= 1
        bits |= tile_now(w, max(cell - rows * w.rules.width, 0))
    return bits


@compiled
def _landing(w: World, cell: int, gap: int) -> tuple[int, int]:
    """`Sight.landing` and `Sight.landing_height`."""
    rules, way = w.rules, w.s.facing
    to_the_side = rules.width - 1 - cell % rules.width if way > 0 else cell % rules.width
    for cells in range(gap, min(2 * SIGHT + 1, to_the_side)):
        there = cell + cells * way
        floor, safe = _fall_from(w, there)
        if safe:
            return cells, max(-floor, -SIGHT)
        for up in range(1, min(rules.jump_tiles, there // rules.width) + 1):
            ledge = there - up * rules.width
            if tile_now(w, ledge + rules.width) & FLOOR and not tile_now(w, ledge) & (SOLID | HAZARD):
                return cells, min(up, SIGHT)
    return OUT_OF_SIGHT, 0


@compiled
def _look_ahead(w: World, cell: int) -> SightNow:
    s, rules = w.s, w.rules
    rows = ((s.y + rules.foot) >> SHIFT) - ((s.y - rules.half_height) >> SHIFT) + 1 if rules.foot else 1
    wall = edge = gap = hazard = OUT_OF_SIGHT
    wall_height = 0
    for cells in range(_REACH):
        there = cell + cells * s.facing
        bits = _body_bits(w, there, rows)
        if bits & SOLID:
            wall = cells
            while cells <= SIGHT and wall_height < SIGHT and bits & SOLID:
                wall_height += 1
                bits = _body_bits(w, there - wall_height * rules.width, rows)
            break
        if (bits | w.tiles[np.uint64(min(there + rules.width, len(w.tiles) - 1))]) & HAZARD:
            hazard = min(hazard, cells)
        if gap == OUT_OF_SIGHT:
            floor, safe = _fall_from(w, there)
            edge = edge if safe and floor == 0 else min(edge, cells)
            gap = gap if safe else cells
    landing, landing_height = _landing(w, cell, gap) if gap <= SIGHT else (0, 0)
    return SightNow(wall, wall_height, edge, gap, landing, landing_height, hazard)


@compiled
def _tabled_sight(w: World, cell: int) -> Sight:
    return w.sights[np.uint64(2 * cell + (w.s.facing > 0))]


@out_of_line
def _sight_now(w: World, cell: int) -> SightNow:
    if not w.rules.tables_hold:
        return _look_ahead(w, cell)
    seen = _tabled_sight(w, cell)
    return SightNow(
        as_int(seen.wall),
        as_int(seen.wall_height),
        as_int(seen.edge),
        as_int(seen.gap),
        as_int(seen.landing),
        as_int(seen.landing_height),
        as_int(seen.hazard),
    )


@compiled
def _tabled_column(w: World, cell: int) -> Column:
    return w.columns[np.uint64(cell)]


@out_of_line
def _column_now(w: World, cell: int) -> ColumnNow:
    if w.rules.tables_hold:
        column = _tabled_column(w, cell)
        return ColumnNow(as_int(column.floor), column.safe, as_int(column.ceiling))
    floor, safe = _fall_from(w, cell)
    ceiling = 0
    while ceiling < _HEADROOM and not tile_now(w, cell - ceiling * w.rules.width) & SOLID:
        ceiling += 1
    return ColumnNow(floor, safe, ceiling)


sight_at: Callable[[World, int], Sight | SightNow] = by_world(
    _tabled_sight, lambda w, cell: _sight_now(w, cell)
)
"""The way that the player faces."""
column_at: Callable[[World, int], Column | ColumnNow] = by_world(
    _tabled_column, lambda w, cell: _column_now(w, cell)
)


@compiled
def sight_of(w: World) -> Sight | SightNow:
    return sight_at(w, w.s.cell)


@compiled
def floor_below(w: World) -> int:
    """Where the feet would be after a straight fall."""
    return ((w.s.y + w.rules.foot) & -TILE) + (int(column_at(w, w.s.cell).floor) + 1) * TILE


@compiled
def distance_to(w: World, cells: int) -> int:
    """From the player's middle to the near side of the cell that is `cells` ahead."""
    within = w.s.x & (TILE - 1)
    return int(cells) * TILE - (within if w.s.facing > 0 else TILE - 1 - within)
