"""Makes levels from left to right, out of stretches that can each be crossed from a standstill.

A stretch starts and ends on level ground that no enemy enters, and asks for well under the default jump,
so every level can be won.
"""

import random
from collections.abc import Callable

from gpagents.levels.model import Level, Point, grid_of

HEIGHT = 18
_LOWEST, _HIGHEST = 2, 9
"""Of the ground, in tiles."""


class _Course:
    """Columns of tiles, each written from the bottom up."""

    def __init__(self, seed: int, difficulty: float) -> None:
        self.random = random.Random(seed)
        self.difficulty = difficulty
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


def _coins(course: _Course) -> None:
    for height in course.random.choice(((0, 0, 0), (1, 2, 2, 1), (2, 3, 3, 3, 2))):
        course.land("." * height + "o")


def _step(course: _Course) -> None:
    course.shift(course.size(1, 2, 4), 3)


def _wall(course: _Course) -> None:
    course.land("#" * course.size(1, 2, 4) + "o", course.random.randint(1, 2))


def _gap(course: _Course) -> None:
    course.air(width=course.size(2, 2, 6))
    course.shift(course.size(0, 0, 2), 2)


def _spikes(course: _Course) -> None:
    course.columns += ["#" * (course.ground - 1) + "^"] * course.size(1, 2, 5)


def _yard(course: _Course) -> None:
    """Enemies in a dip, which keeps them in."""
    width = course.random.randint(7, 11)
    homes = course.random.sample(range(2, width), course.size(1, 1, 3))
    for x in range(width):
        course.columns.append("#" * (course.ground - 1) + (course.walker() if x in homes else ""))


def _islands(course: _Course) -> None:
    for _ in range(course.size(1, 1, 3)):
        course.air(width=course.size(2, 2, 4))
        course.shift(2, 2)
        course.air("-.o", 5 - course.size(0, 1, 3))
    course.air(width=course.size(2, 2, 4))


def _plant(course: _Course) -> None:
    height = course.random.randint(1, 2)
    course.land("#" * height + "T")
    course.land("#" * (height + 1))


def _cliff(course: _Course) -> None:
    """Too high to jump, with a ladder."""
    height = min(course.random.randint(5, 6), HEIGHT - 3 - course.ground)
    course.land("H" * height)
    course.land("#" * height + "o", 3)


def _cannon(course: _Course) -> None:
    """Its shots end at the walls of its dip."""
    floor = "#" * (course.ground - 1)
    course.columns += [floor] * course.random.randint(6, 9) + [floor + "C"]


def _ferry(course: _Course) -> None:
    course.air("=", 3)
    course.air("~", course.size(8, 8, 11))


_STRETCHES: tuple[tuple[Callable[[_Course], None], float, float], ...] = (
    (_coins, 0, 2),
    (_step, 0, 3),
    (_wall, 0, 2),
    (_gap, 0, 4),
    (_yard, 0.15, 4),
    (_spikes, 0.2, 2),
    (_islands, 0.3, 2),
    (_plant, 0.45, 1),
    (_cannon, 0.55, 1),
    (_cliff, 0.65, 1),
    (_ferry, 0.75, 1),
)
"""Each with the difficulty from which it appears, and how common it then is."""


def generate(seed: int, difficulty: float) -> Level:
    course = _Course(seed, difficulty)
    stretches, weights = zip(
        *((s, weight) for s, least, weight in _STRETCHES if difficulty >= least), strict=True
    )
    start = Point(1, HEIGHT - 1 - course.ground)
    course.land(width=6)
    while len(course.columns) < 40 + 140 * difficulty:
        course.random.choices(stretches, weights)[0](course)
        course.land(width=7 - course.size(1, 2, 4))
    course.land(width=3)
    goal = Point(len(course.columns) - 2, HEIGHT - 1 - course.ground)
    grid = grid_of([column.ljust(HEIGHT, ".") for column in course.columns]).T[::-1].copy()
    return Level("platformer2d", f"course-{seed}", (grid,), start, goal, {"finish": "column"})
