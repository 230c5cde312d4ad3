"""Enemies from above, for replays on the map."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gpagents.games.drawing.moving_things import MovingThings, Thing
from gpagents.games.platformer3d.enemies import ENEMY_RADIUS, enemy_position, is_alive
from gpagents.games.platformer3d.legend import ENEMY
from gpagents.games.platformer3d.world import World
from gpagents.games.shared.platforming import TILE

_RADIUS = ENEMY_RADIUS / TILE


def _near(w: World, reach: int) -> Iterator[Thing]:
    enemies = np.asarray(w.enemies)
    away = np.maximum(abs(enemies["x"] - w.s.x), abs(enemies["y"] - w.s.y)) - enemies["length"]
    for index in np.flatnonzero(away <= reach * TILE).tolist():
        if is_alive(w, index):
            x, y = enemy_position(w, index, w.s.frame)
            yield Thing(index, chr(ENEMY), x / TILE - _RADIUS, y / TILE - _RADIUS, 2 * _RADIUS, 2 * _RADIUS)


MOVING_THINGS = MovingThings(bytes([ENEMY]), lambda w, reach: partial(_near, w, reach))
