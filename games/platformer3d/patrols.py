"""Laying out enemies' patrols, and noting the cells, spots and districts that they come near."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d.enemies import DISTRICT
from gpagents.games.platformer3d.world import LOW_MARGIN, PATROLLED, SIDE_MARGIN, WATCHED, World, coordinates
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.games.shared.zones import list_by_zone

Cells = NDArray[np.int64]


def _reach(w: World, homes: Cells, stride: int, patrol: int) -> Cells:
    """Cubes of level ground in one direction, stopping short of the start so that nobody begins dead."""
    spots, start = cast(NDArray[Any], w.spots), w.spots[w.rules.start]
    walked = np.zeros(len(homes), np.int64)
    for _ in range(patrol):
        ahead = homes + (walked + 1) * stride
        spot = spots[np.maximum(w.ground[ahead], 0)]
        by_the_start = (spot["z"] == start.z) & (abs(spot["x"] - start.x) + abs(spot["y"] - start.y) <= 1)
        goes_on = (spot["cell"] == ahead) & ~by_the_start
        if not goes_on.any():
            break
        walked += goes_on
    return walked


def _tracks(w: World, cubes: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first and the last [z, y, x] index of the cells within some cubes of each enemy's track."""
    enemies = cast(NDArray[Any], w.enemies)
    margins = np.array([LOW_MARGIN, SIDE_MARGIN, SIDE_MARGIN])
    first = (np.column_stack([enemies[axis] for axis in "zyx"]) >> SHIFT) + margins
    way = np.where(enemies["along_x"][:, None], (0, 0, 1), (0, 1, 0))
    return first - cubes, first + way * (enemies["length"][:, None] >> SHIFT) + cubes


def _blocks(w: World, cubes: int) -> list[tuple[slice, ...]]:
    first, last = _tracks(w, cubes)
    return [tuple(map(slice, *ends)) for ends in zip(first.tolist(), (last + 1).tolist(), strict=True)]


def _note_surroundings(w: World) -> None:
    cells = w.cells.reshape(-1, w.rules.layer // w.rules.row, w.rules.row)
    for cubes, bit in ((2, WATCHED), (1, PATROLLED)):
        for block in _blocks(w, cubes):
            cells[block] |= bit
    ground, on_track = w.ground.reshape(cells.shape), np.zeros(len(w.spots) + 1, bool)
    for block in _blocks(w, 0):
        on_track[ground[block][ground[block] >= 0]] = True
    spots = cast(NDArray[Any], w.spots)
    spots["by_a_patrol"] = on_track[spots["exits"]].any(axis=1)


def lay_patrols(w: World, homes: Cells, patrol: int) -> None:
    """Fill in `w.enemies`. Each takes the longer stretch of level ground through the spot under its home."""
    if not len(homes):
        return
    enemies, below, row = cast(NDArray[Any], w.enemies), w.ground[homes], w.rules.row
    homes = np.where(below >= 0, cast(NDArray[Any], w.spots)["cell"][np.maximum(below, 0)], homes)
    west, east, north, south = (_reach(w, homes, stride, patrol) for stride in (-1, 1, -row, row))
    enemies["along_x"] = along_x = west + east >= north + south
    back, on = np.where(along_x, (west, east), (north, south))
    x, y, z = coordinates(w.rules, homes - back * np.where(along_x, 1, row))
    enemies["x"], enemies["y"], enemies["z"] = x * TILE + TILE // 2, y * TILE + TILE // 2, z * TILE
    enemies["length"], enemies["head_start"] = (back + on) * TILE, back * TILE
    _note_surroundings(w)


def list_districts(w: World) -> NDArray[np.int32]:
    across, down = int(w.rules.districts_a_row), int(w.rules.layer // w.rules.row // DISTRICT + 1)
    # An enemy at the end of a jump counts too, so it is listed further off than it can be sensed.
    first, last = (np.clip(edge[:, 1:] // DISTRICT, 0, (down - 1, across - 1)) for edge in _tracks(w, 3))
    return list_by_zone((first[:, 1], last[:, 1]), (first[:, 0], last[:, 0]), across, down)
