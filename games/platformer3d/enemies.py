"""Enemies: laying out their patrols, and finding the ones near the player."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled
from gpagents.games.platformer3d.world import (
    LOW_MARGIN,
    PATROLLED,
    SIDE_MARGIN,
    WATCHED,
    Enemy,
    World,
    cell_at,
    middle,
)
from gpagents.games.shared.platforming import SHIFT, TILE, shuttle, units
from gpagents.games.state import scramble
from gpagents.levels.model import Point

MAX_ENEMIES = 10_000
ENEMY_RADIUS = units(0.33)
ENEMY_HEIGHT = units(0.6)
NOTICE = units(2.5)
"""Within this an enemy can be sensed."""
DISTRICT = 4
"""The side of the squares of columns by which enemies are listed."""


def _reach(w: World, cell: int, stride: int, patrol: int) -> int:
    """Cubes of level ground in one direction, stopping short of the start so that nobody begins dead."""
    start = w.spots[w.rules.start]
    for walked in range(patrol):
        cell += stride
        if w.ground[cell] < 0 or (spot := w.spots[w.ground[cell]]).cell != cell:
            return walked
        if spot.z == start.z and abs(spot.x - start.x) + abs(spot.y - start.y) <= 1:
            return walked
    return patrol


def _lay_patrol(w: World, enemy: Enemy, home: Point, patrol: int) -> None:
    """Along the longer stretch of level ground through `home`, or through the spot below it."""
    x, y, z = home
    if (spot := w.ground[cell_at(w.rules, x * TILE, y * TILE, z * TILE)]) >= 0:
        z = int(w.spots[spot].z)
    cell, row = cell_at(w.rules, x * TILE, y * TILE, z * TILE), w.rules.row
    west, east, north, south = (_reach(w, cell, stride, patrol) for stride in (-1, 1, -row, row))
    enemy.along_x = west + east >= north + south
    back, on = (west, east) if enemy.along_x else (north, south)
    enemy.x, enemy.y = (middle(x - back), middle(y)) if enemy.along_x else (middle(x), middle(y - back))
    enemy.z, enemy.length, enemy.head_start = z * TILE, (back + on) * TILE, back * TILE


def lay_patrols(w: World, homes: Sequence[Point], patrol: int) -> None:
    """Fill in `w.enemies`, and note the cells and spots that they come near."""
    cells = w.cells.reshape(-1, w.rules.layer // w.rules.row, w.rules.row)
    ground, on_track = w.ground.reshape(cells.shape), np.zeros(len(w.spots) + 1, bool)
    for enemy, home in zip(w.enemies, homes, strict=True):
        _lay_patrol(w, enemy, home, patrol)
        cells[_around(enemy, 2)] |= WATCHED
        cells[_around(enemy, 1)] |= PATROLLED
        track = ground[_around(enemy, 0)]
        on_track[track[track >= 0]] = True
    if homes:
        spots = cast(NDArray[Any], w.spots)
        spots["by_a_patrol"] = on_track[spots["exits"]].any(axis=1)


def _around(enemy: Enemy, cubes: int) -> tuple[slice, ...]:
    """The block of cells within some cubes of its track."""
    first = (
        (enemy.z >> SHIFT) + LOW_MARGIN,
        (enemy.y >> SHIFT) + SIDE_MARGIN,
        (enemy.x >> SHIFT) + SIDE_MARGIN,
    )
    lengths = (0, 0, enemy.length >> SHIFT) if enemy.along_x else (0, enemy.length >> SHIFT, 0)
    return tuple(
        slice(at - cubes, at + length + cubes + 1) for at, length in zip(first, lengths, strict=True)
    )


def list_districts(w: World) -> NDArray[np.int32]:
    across = int(w.rules.districts_a_row)
    down = w.rules.layer // w.rules.row // DISTRICT + 1
    near: defaultdict[int, list[int]] = defaultdict(list)
    for index, enemy in enumerate(w.enemies):
        # An enemy at the end of a jump counts too, so it is listed further off than it can be sensed.
        _, rows, columns = (
            range(max(span.start, 0) // DISTRICT, min((span.stop - 1) // DISTRICT + 1, most))
            for span, most in zip(_around(enemy, 3), (0, down, across), strict=True)
        )
        for row, column in product(rows, columns):
            near[row * across + column].append(index)
    counts = np.zeros(across * down + 1, np.int32)
    counts[[district + 1 for district in near]] = [len(listed) for listed in near.values()]
    lists = [near[district] for district in sorted(near)]
    return np.concatenate([len(counts) + counts.cumsum(), *lists]).astype(np.int32)


@compiled
def _district_along(position: int) -> int:
    return ((position >> SHIFT) + SIDE_MARGIN) // DISTRICT


@compiled
def nearby(w: World) -> range:
    """Where `w.districts` lists the enemies that may be near the player."""
    district = _district_along(w.s.x) + _district_along(w.s.y) * w.rules.districts_a_row
    return range(w.districts[district], w.districts[district + 1])


@compiled
def is_alive(w: World, index: int) -> bool:
    return bool(w.marks.values[w.rules.first_enemy_mark + index] == 0)


@compiled
def enemy_position(w: World, index: int, frame: int) -> tuple[int, int]:
    enemy = w.enemies[index]
    head_start = scramble(w.s.random + index) if w.rules.varies else enemy.head_start
    along = shuttle(head_start + frame * w.rules.enemy_speed, enemy.length)
    return (enemy.x + along, enemy.y) if enemy.along_x else (enemy.x, enemy.y + along)
