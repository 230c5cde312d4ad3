"""Enemies: which ones are near the player, and where on their patrols."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer3d.world import (
    SIDE_MARGIN,
    World,
)
from gpagents.games.shared.platforming import SHIFT, shuttle, units
from gpagents.games.state import scramble

MAX_ENEMIES = 10_000
ENEMY_RADIUS = units(0.33)
ENEMY_HEIGHT = units(0.6)
NOTICE = units(2.5)
"""Within this an enemy can be sensed."""
DISTRICT = 4
"""The side of the squares of columns by which enemies are listed."""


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
