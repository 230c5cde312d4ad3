"""Makes levels from left to right, out of stretches that can each be crossed from a standstill.

A stretch starts and ends on level ground that no enemy enters, and asks for well under the default jump,
so every level can be won. Those of `challenges.py` come only on request.
"""

from typing import Any

from gpagents.games.platformer2d.challenges import CHALLENGES, MECHANICS
from gpagents.games.platformer2d.course import HEIGHT, Course, Stretch
from gpagents.levels.model import Level, Point

_CHALLENGE_WEIGHT = 4


def _coins(course: Course) -> None:
    for height in course.random.choice(((0, 0, 0), (1, 2, 2, 1), (2, 3, 3, 3, 2))):
        course.land("." * height + "o")


def _step(course: Course) -> None:
    course.shift(course.size(1, 2, 4), 3)


def _wall(course: Course) -> None:
    course.land("#" * course.size(1, 2, 4) + "o", course.random.randint(1, 2))


def _gap(course: Course) -> None:
    course.air(width=course.size(2, 2, 6))
    course.shift(course.size(0, 0, 2), 2)


def _spikes(course: Course) -> None:
    course.columns += ["#" * (course.ground - 1) + "^"] * course.size(1, 2, 5)


def _yard(course: Course) -> None:
    """Enemies in a dip, which keeps them in."""
    width = course.random.randint(7, 11)
    homes = course.random.sample(range(2, width), course.size(1, 1, 3))
    for x in range(width):
        course.columns.append("#" * (course.ground - 1) + (course.walker() if x in homes else ""))


def _islands(course: Course) -> None:
    for _ in range(course.size(1, 1, 3)):
        course.air(width=course.size(2, 2, 4))
        course.shift(2, 2)
        course.air("-.o", 5 - course.size(0, 1, 3))
    course.air(width=course.size(2, 2, 4))


def _plant(course: Course) -> None:
    height = course.random.randint(1, 2)
    course.land("#" * height + "T")
    course.land("#" * (height + 1))


def _cliff(course: Course) -> None:
    """Too high to jump, with a ladder."""
    height = min(course.random.randint(5, 6), HEIGHT - 3 - course.ground)
    course.land("H" * height)
    course.land("#" * height + "o", 3)


def _cannon(course: Course) -> None:
    """Its shots end at the walls of its dip."""
    floor = "#" * (course.ground - 1)
    course.columns += [floor] * course.random.randint(6, 9) + [floor + "C"]


def _ferry(course: Course) -> None:
    course.air("=", 3)
    course.air("~", course.size(8, 8, 11))


_STRETCHES: tuple[tuple[Stretch, float, float], ...] = (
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
_LOW = (_coins, _yard, _spikes, _cannon)
"""Those with nothing to stand on above the ground."""


def _next_stretch(course: Course, owed: list[str], is_due: bool) -> Stretch:
    """`owed` are the mechanics that the level doesn't need yet."""
    choices = [(stretch, weight) for stretch, least, weight in _STRETCHES if course.difficulty >= least]
    if not is_due:
        for name in course.mechanics:
            kinds = CHALLENGES[name].stretches
            choices += [(stretch, _CHALLENGE_WEIGHT / len(kinds)) for stretch in kinds]
    elif CHALLENGES[owed[-1]].is_leap and course.has_vantage():
        choices = [(stretch, weight) for stretch, weight in choices if stretch in _LOW]
    else:
        return CHALLENGES[owed.pop()].stretches[0]
    return course.random.choices([stretch for stretch, _ in choices], [weight for _, weight in choices])[0]


def _settings(mechanics: dict[str, Any]) -> dict[str, str]:
    settings = {"finish": "column"}
    for mechanic in MECHANICS:
        if mechanic.name in mechanics:
            settings |= mechanic.settings(mechanics[mechanic.name])
            if CHALLENGES[mechanic.name].is_roofed:
                settings["ceiling"] = "closed"
    return settings


def generate(seed: int, difficulty: float, **mechanics: Any) -> Level:
    course = Course(seed, difficulty, dict(sorted(mechanics.items())))
    owed = [name for name in course.mechanics if CHALLENGES[name].stretches]
    course.random.shuffle(owed)
    length, first_ground = 40 + 140 * difficulty, course.ground
    spacing = length / (len(owed) + 1)
    course.land(width=6)
    while owed or len(course.columns) < length:
        is_due = bool(owed) and len(course.columns) >= length - spacing * (len(owed) + 0.5)
        _next_stretch(course, owed, is_due)(course)
        course.land(width=7 - course.size(1, 2, 4))
    course.land()
    course.land("o" * ("coins" in mechanics))
    course.land()
    grid = course.grid()
    start, goal = (
        Point(1, len(grid) - 1 - first_ground),
        Point(grid.shape[1] - 2, len(grid) - 1 - course.ground),
    )
    marks = start, None if "coins" in mechanics else goal
    return Level("platformer2d", f"course-{seed}", (grid,), *marks, _settings(mechanics))
