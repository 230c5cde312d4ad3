"""A level that is being generated."""

import random
from collections.abc import Callable, Mapping
from math import ceil
from typing import Any

from gpagents.levels.model import Grid, grid_of

HEIGHT = 18
ROOF = "*"
"""Ends a column that is solid from there to the top."""
_LOWEST, _HIGHEST = 2, 9
"""Of the ground, in tiles."""
_HEADROOM = 5
# In tiles, under the default physics.
JUMP_HEIGHT, _JUMP_LENGTH, _AIR_JUMP_LENGTH, _DASH_HANG = 4.4, 9.4, 8.1, 1.8


class Course:
    """Columns of tiles, each written from the bottom up."""

    def __init__(self, seed: int, difficulty: float, mechanics: Mapping[str, Any]) -> None:
        self.random = random.Random(seed)
        self.difficulty, self.mechanics = difficulty, mechanics
        self.body = ceil(mechanics.get("tall_body", 1))
        """The rows that the player needs."""
        self.columns: list[str] = []
        self.ground = self.random.randint(_LOWEST, 4)

    def size(self, least: int, easy: int, hard: int) -> int:
        """From `least` up to a most that grows with the difficulty from `easy` to `hard`."""
        return self.random.randint(least, round(easy + (hard - easy) * self.difficulty))

    def land(self, above: str = "", width: int = 1) -> None:
        self.columns += ["#" * self.ground + above] * width

    def air(self, level_with_ground: str = "", width: int = 1) -> None:
        self.columns += ["." * (self.ground - 1) + level_with_ground] * width

    def shift(self, most_up: int, most_down: int) -> None:
        change = self.random.randint(-most_down, most_up)
        self.ground = min(max(self.ground + change, _LOWEST), _HIGHEST)

    def walker(self) -> str:
        return self.random.choices("eywY", [1, *(max(0, self.difficulty - at) for at in (0.25, 0.4, 0.7))])[0]

    def reach(self, **fewer: float) -> int:
        """The widest gap that the player can cross, or could with `fewer` of its mechanics."""
        jumps, dash = ({**self.mechanics, **fewer}.get(name, 0) for name in ("air_jumps", "dash"))
        return int(_JUMP_LENGTH + jumps * _AIR_JUMP_LENGTH + dash + _DASH_HANG * bool(dash))

    def has_vantage(self) -> bool:
        """Whether something above the ground is so near that a leap from it might skip what comes next."""
        heights = (len(column.rstrip("o.").replace(ROOF, "#" * HEIGHT)) for column in reversed(self.columns))
        reach = self.reach()
        return any(
            height > self.ground and back < reach + (height - self.ground) / 2
            for back, height in enumerate(heights)
        )

    def grid(self) -> Grid:
        height = max(HEIGHT, max(map(len, self.columns)) + _HEADROOM * bool(self.mechanics) + self.body - 1)
        columns = [
            column.rstrip(ROOF).ljust(height, "#" if column.endswith(ROOF) else ".")
            for column in self.columns
        ]
        return grid_of(columns).T[::-1].copy()


Stretch = Callable[[Course], None]
