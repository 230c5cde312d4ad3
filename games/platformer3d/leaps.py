"""How far and how high a jump carries, as tables for measuring routes."""

from functools import lru_cache
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d.world import HEIGHT, RADIUS, Rules
from gpagents.games.shared.platforming import SHIFT, TILE

OUT_OF_REACH = -100
DEEPEST = 4
"""Cubes below its start to which a jump is followed. From there on it counts as a straight drop."""
_LONGEST = 24
_AXES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_OBLIQUES = tuple(
    (x * east, y * south)
    for x, y in ((5, 2), (6, 5), (5, 6), (2, 5))
    for east in (1, -1)
    for south in (1, -1)
)


class Physics(NamedTuple):
    speed: int
    jump_speed: int
    gravity: int
    fall_speed: int

    @classmethod
    def of(cls, rules: Rules) -> "Physics":
        return cls(int(rules.speed), int(rules.jump_speed), int(rules.gravity), int(rules.fall_speed))

    def arc(self, depth: int, ceiling: int = 100 * TILE) -> NDArray[np.int64]:
        """For each frame of a jump down to `depth` cubes, the greatest height that is still to come."""
        heights, rise = [0], self.jump_speed
        while heights[-1] >= -depth * TILE:
            heights.append(min(heights[-1] + rise, ceiling))
            rise = max((0 if heights[-1] == ceiling else rise) - self.gravity, -self.fall_speed)
        return np.maximum.accumulate(heights[::-1])[::-1]

    @property
    def climb(self) -> int:
        """The highest step, in whole cubes."""
        return int(self.arc(0)[0] >> SHIFT)


def _line(east: int, south: int) -> list[tuple[int, int]]:
    """The columns along a direction, each sharing a side with the one before."""
    columns = [(0, 0)]
    for _ in range(_LONGEST):
        x, y = columns[-1]
        if (2 * abs(x) + 1) * abs(south) < (2 * abs(y) + 1) * abs(east):
            columns.append((x + (1 if east > 0 else -1), y))
        else:
            columns.append((x, y + (1 if south > 0 else -1)))
    return columns[1:]


def gap_to(x: int, y: int, slack: int) -> int:
    """The flight to a column, of which `slack` is saved along each axis by leaving and landing at edges."""
    return isqrt(sum(max(abs(offset) * TILE - slack, 0) ** 2 for offset in (x, y)))


WIDEST_SLACK = TILE + 2 * RADIUS
"""From hanging over one edge to just catching the other."""
_EASY_SLACK = TILE // 2 + RADIUS
"""From the middle of a cube."""
EASY_RAYS = 4
"""The rays are four easy jumps by quarter turn, the same four at full stretch, then oblique ones."""


@lru_cache(16)
def rays(physics: Physics, oblique: bool) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """`columns[ray, step]` is an (x, y) offset, and `lifts[headroom, ray, step]` the most z offset."""
    lines = [_line(*direction) for direction in _AXES * 2 + _OBLIQUES * oblique]
    slacks = [_EASY_SLACK if ray < EASY_RAYS else WIDEST_SLACK for ray in range(len(lines))]
    gaps = np.array([[gap_to(*at, slack) for at in line] for line, slack in zip(lines, slacks, strict=True)])
    lifts = []
    for headroom in range(physics.climb + 2):
        arc = physics.arc(DEEPEST, (headroom + 1) * TILE - HEIGHT) >> SHIFT
        lifts.append(np.append(arc, OUT_OF_REACH).take(-(-gaps // physics.speed), mode="clip"))
    return np.array(lines), np.array(lifts)
