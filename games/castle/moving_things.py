"""Enemies from above, for replays on the map."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gpagents.games.castle import sprites
from gpagents.games.castle.legend import RECRUITS, Breed, Mode
from gpagents.games.castle.world import UNIT, World
from gpagents.games.drawing.moving_things import MovingThings, Thing


def _near(w: World, reach: int) -> Iterator[Thing]:
    enemies = np.asarray(w.s.enemies)[: w.rules.enemy_count]
    for index, (x, y, breed, mode) in enumerate(enemies[["x", "y", "breed", "mode"]].tolist()):
        if max(abs(x - w.s.x), abs(y - w.s.y)) <= reach * UNIT:
            look = sprites.enemy(
                Breed(breed), sprites.Pose.DEAD if mode == Mode.DEAD else sprites.Pose.AIMING
            )
            yield Thing(index, look, x / UNIT - 0.5, y / UNIT - 0.5, 1, 1)


MOVING_THINGS = MovingThings(bytes([*RECRUITS]), lambda w, reach: partial(_near, w, reach))
