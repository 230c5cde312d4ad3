"""Enemies: laying out their patrols, and finding the ones near the player."""

from collections import defaultdict
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled
from gpagents.games.platformer3d.world import PATROLLED, SIDE_MARGIN, Enemy, World, cell_at, middle
from gpagents.games.shared.platforming import SHIFT, TILE, shuttle, units
from gpagents.games.state import scramble
from gpagents.levels.model import Point

MAX_ENEMIES = 10_000
ENEMY_RADIUS = units(0.33)
ENEMY_HEIGHT = units(0.6)
NOTICE = 3
"""Cubes within which an enemy can be sensed."""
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


def lay_patrol(w: World, enemy: Enemy, home: Point, patrol: int) -> None:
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
    for along, across, up in product(range(-back - 1, on + 2), (-1, 0, 1), (-1, 0, 1)):
        offset = along + across * row if enemy.along_x else along * row + across
        w.cells[cell + offset + up * w.rules.layer] |= PATROLLED


def list_districts(w: World) -> NDArray[np.int32]:
    across = int(w.rules.districts_a_row)
    down = w.rules.layer // w.rules.row // DISTRICT + 1
    near: defaultdict[int, list[int]] = defaultdict(list)
    for index, enemy in enumerate(w.enemies):
        columns, rows = (
            range(district_along(first - NOTICE * TILE), district_along(first + length + NOTICE * TILE) + 1)
            for first, length in (
                (enemy.x, enemy.length * enemy.along_x),
                (enemy.y, enemy.length * (not enemy.along_x)),
            )
        )
        for row, column in product(rows, columns):
            if row < down and column < across:
                near[row * across + column].append(index)
    counts = np.zeros(across * down + 1, np.int32)
    counts[[district + 1 for district in near]] = [len(listed) for listed in near.values()]
    lists = [near[district] for district in sorted(near)]
    return np.concatenate([len(counts) + counts.cumsum(), *lists]).astype(np.int32)


@compiled
def district_along(position: int) -> int:
    return ((position >> SHIFT) + SIDE_MARGIN) // DISTRICT


@compiled
def nearby(w: World) -> range:
    """Where `w.districts` lists the enemies that may be near the player."""
    district = district_along(w.s.x) + district_along(w.s.y) * w.rules.districts_a_row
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
