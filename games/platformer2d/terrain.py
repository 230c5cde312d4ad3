"""A level's fixed cells as bits, and the tables that let each sensor answer with one look-up."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer2d.world import (
    BREAKABLE,
    BUSY,
    COIN,
    CRUMBLING,
    DOOR,
    FLOOR,
    GOAL,
    HAZARD,
    KEY,
    LADDER,
    OUT_OF_SIGHT,
    SIGHT,
    SOLID,
    SPRING,
    TELEPORT,
    Column,
    Sight,
)
from gpagents.games.records import dtype_of
from gpagents.levels.model import Grid, Mask

Steps = NDArray[np.int32]
Tiles = NDArray[np.uint16]

PIT_ROWS = 2
"""Of margin below the level. There is also a column of wall on either side."""

_BITS = np.zeros(256, np.uint16)
_BITS[list(b"#TC")] = SOLID | FLOOR
_BITS[list(b"-H^o")] = FLOOR, LADDER, HAZARD, COIN
_BITS[list(b"sBc")] = SPRING, SOLID | FLOOR | BREAKABLE, SOLID | FLOOR | CRUMBLING
_BITS[list(b"klm")] = KEY
_BITS[list(b"KLM")] = SOLID | FLOOR | DOOR
_BITS[list(b"123456789")] = TELEPORT


def steps_right(mask: Mask) -> Steps:
    """From each cell to the first true one at or after it in its row; a great many if there is none."""
    index = np.arange(mask.shape[1], dtype=np.int32)
    found = np.where(mask, index, np.int32(1 << 20))
    return cast(Steps, np.minimum.accumulate(found[:, ::-1], axis=1)[:, ::-1] - index)


def steps_left(mask: Mask) -> Steps:
    return steps_right(mask[:, ::-1])[:, ::-1]


def steps_down(mask: Mask) -> Steps:
    return steps_right(mask.T).T


def steps_up(mask: Mask) -> Steps:
    return steps_left(mask.T).T


def has(tiles: Tiles, bits: int) -> Mask:
    return cast(Mask, tiles & bits != 0)


def over(mask: Mask) -> Mask:
    """The cells just above the true ones."""
    return np.roll(mask, -1, axis=0)


def with_margin(grid: Grid, sky: int) -> Grid:
    chars = np.full((sky + len(grid) + PIT_ROWS, grid.shape[1] + 2), ord("."), np.uint8)
    chars[sky:-PIT_ROWS, 1:-1] = grid
    chars[:, 0] = chars[:, -1] = ord("#")
    return chars


def tiles_of(chars: Grid, goal: tuple[int | slice, int] | None) -> Tiles:
    tiles: Tiles = _BITS[chars]
    ladder = has(tiles, LADDER)
    tiles[ladder & ~np.roll(ladder, 1, axis=0)] |= FLOOR
    if goal:
        tiles[goal] |= GOAL
    busy = has(tiles, HAZARD | COIN | GOAL)
    for axis in (0, 1):
        busy = busy | np.roll(busy, 1, axis) | np.roll(busy, -1, axis)
    tiles[busy] |= BUSY
    return tiles


def columns_of(tiles: Tiles) -> NDArray[Any]:
    solid = has(tiles, SOLID)
    floor = steps_down(over(has(tiles, FLOOR)))
    columns = np.zeros(tiles.shape, dtype_of(Column))
    columns["floor"] = np.where(solid, -1, np.minimum(floor, OUT_OF_SIGHT))
    columns["safe"] = (floor < np.minimum(steps_down(has(tiles, HAZARD)), len(tiles))) & ~solid
    columns["ceiling"] = np.minimum(steps_up(solid | (np.arange(len(tiles)) == 0)[:, None]), OUT_OF_SIGHT)
    return columns


def _look_right(tiles: Tiles, columns: NDArray[Any], jump: int, sights: NDArray[Any]) -> None:
    def there(values: NDArray[Any], steps: Steps) -> NDArray[Any]:
        index = np.minimum(steps + np.arange(tiles.shape[1]), tiles.shape[1] - 1)
        return np.take_along_axis(values, index, axis=1)

    solid, safe = has(tiles, SOLID), columns["safe"]
    wall = steps_right(solid)
    standing = safe & (columns["floor"] == 0)
    ledge = steps_up(standing)
    gap = steps_right(~safe & ~solid)
    landing = gap + there(steps_right(safe | (ledge <= jump)), gap)
    height = np.where(safe, -columns["floor"], np.minimum(ledge, SIGHT))
    for name, steps in (
        ("edge", steps_right(~standing & ~solid)),
        ("gap", gap),
        ("hazard", steps_right(has(tiles, HAZARD) | over(has(tiles, HAZARD)))),
    ):
        sights[name] = np.where(steps < wall, np.minimum(steps, OUT_OF_SIGHT), OUT_OF_SIGHT)
    in_sight = sights["gap"] <= SIGHT
    sights["wall"] = np.minimum(wall, OUT_OF_SIGHT)
    sights["wall_height"] = np.minimum(there(steps_up(~solid), wall), SIGHT) * (wall <= SIGHT)
    sights["landing"] = np.where(in_sight, np.minimum(landing, OUT_OF_SIGHT), 0)
    sights["landing_height"] = np.maximum(there(height, landing), -SIGHT) * (
        in_sight & (landing <= 2 * SIGHT)
    )


def sights_of(tiles: Tiles, columns: NDArray[Any], jump: int) -> NDArray[Any]:
    """`jump` is the number of whole tiles that a jump rises."""
    sights = np.zeros((*tiles.shape, 2), dtype_of(Sight))
    _look_right(tiles[:, ::-1], columns[:, ::-1], jump, sights[:, ::-1, 0])
    _look_right(tiles, columns, jump, sights[:, :, 1])
    return sights
