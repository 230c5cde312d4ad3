"""Series of 2D levels, each of which is harder than the one before in one way."""

from gpagents.engine.clock import Deadline, Schedule, now
from gpagents.games import get_game
from gpagents.levels.model import Level, Point, grid_of
from gpagents.playtesting.findings import Survey
from gpagents.playtesting.survey import survey
from gpagents.playtesting.verdicts import judge


def course(floor: str, standing: str = "", **settings: object) -> Level:
    """From left to right, over a floor with these things standing on it."""
    rows = ["." * len(floor)] * 7 + [standing.ljust(len(floor), "."), floor, floor]
    typed = {name: str(value) for name, value in settings.items()}
    return Level("platformer2d", "course", (grid_of(rows),), Point(2, 7), Point(len(floor) - 1, 7), typed)


def gap(width: int, **settings: object) -> Level:
    return course("#" * 10 + "." * width + "#" * 10, **settings)


SERIES = {
    "wider gaps": [gap(width) for width in range(2, 10)],
    "smaller landings": [
        course("#" * 10 + "." * 6 + "#" * size + "." * 6 + "#" * 10) for size in range(5, 0, -1)
    ],
    "more enemies": [course("#" * 90, "." * 14 + "e..........." * count) for count in range(7)],
    "tighter timers": [gap(4, time_limit=frames) for frames in (1000, 500, 300, 220, 170, 140, 120)],
}


def surveyed(level: Level, seconds: float = 5) -> Survey:
    """An empty survey if the level is shown to be impossible."""
    world = get_game(level.game).build(level)
    agent = judge(level, world, None, seconds, 0, 1, Schedule(seconds, now())).agent
    return survey(level, world, agent, 0, Deadline()) if agent else Survey()
