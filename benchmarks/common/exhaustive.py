"""Exhaustive search of small levels, as the truth that traps and windows are held to.

It shares only the rules with the survey: it presses every control in every frame, from every state.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from gpagents.engine.episode import Episode
from gpagents.games.state import Outcome
from gpagents.levels.model import Level, Point, grid_of

LEFT, RIGHT, JUMP = 1, 2, 4
COARSE_PHYSICS = {
    "run_speed": "15",
    "acceleration": "2000",
    "air_acceleration": "2000",
    "gravity": "400",
    "jump_height": "2.4",
    "hop_height": "2.4",
    "ledge_frames": "0",
    "early_frames": "0",
    "ceiling": "open",
}
"""Under these a small level has a few thousand states, and not millions."""


class Rules(NamedTuple):
    presses: Sequence[tuple[int, ...]]
    state: Callable[[Episode], Hashable]
    """All that decides what can still happen, but for the clock."""
    cell: Callable[[Any], Point | None]
    """Where a state stands, if it does."""


def _food_left(episode: Episode) -> Hashable:
    s, world = episode.world.s, episode.world
    eaten = world.marks.values[np.flatnonzero(world.tiles == ord("f"))] > 0
    return int(s.cell), int(s.heading), int(s.stamina), eaten.tobytes()


def _motion(episode: Episode) -> Hashable:
    s = episode.world.s
    return s.x, s.y, s.rise, s.on_ground, s.held & JUMP


def _standing_cell(s: Any) -> Point | None:
    return Point(int(s.x) >> 16, int(s.y) >> 16) if s.on_ground else None


RULES = {
    "pathfinder": Rules(
        [(0, action) for action in range(3)], _food_left, lambda s: Point(int(s.x), int(s.y))
    ),
    "platformer2d": Rules(
        [(way | jump,) for way in (0, LEFT, RIGHT) for jump in (0, JUMP)],
        _motion,
        _standing_cell,
    ),
}


def winning_and_lost_cells(level: Level) -> tuple[set[Point], set[Point]]:
    """The cells in which some state stands that can win, and the others in which a player stands."""
    rules, episode = RULES[level.game], Episode(level)
    first = rules.state(episode)
    cells, sources, waiting = (
        {first: rules.cell(episode.world.s)},
        defaultdict(list),
        [(first, episode.save())],
    )
    for state, bookmark in waiting:
        for press in rules.presses:
            episode.restore(bookmark)
            episode.press(*press)
            if episode.outcome == Outcome.WON:
                sources["won"].append(state)
            elif not episode.over:
                sources[after := rules.state(episode)].append(state)
                if after not in cells:
                    cells[after] = rules.cell(episode.world.s)
                    waiting.append((after, episode.save()))
    can_win = ["won"]
    for state in can_win:
        can_win += sources.pop(state, [])
    winning = {cells.get(state) for state in can_win} - {None}
    return winning, set(cells.values()) - winning - {None}


def random_levels(game: str, seed: int) -> Iterator[Level]:
    """Small ones, many of which can't be won."""
    random = Random(seed)
    while True:
        if game == "pathfinder":
            rows = [random.choices(".....##f", k=7) for _ in range(5)]
            start, goal = Point(random.randrange(3), 2), Point(6, random.randrange(5))
            settings = {"stamina": str(random.randint(7, 11)), "food_value": "3"}
        else:
            rows = [random.choices("." * 9 + "####-" * (y > 0) + "^" * (y > 3), k=9) for y in range(9)]
            rows[-1] = random.choices("####.", k=9)
            start, goal, settings = Point(0, 2), Point(8, random.randint(1, 4)), COARSE_PHYSICS
            rows[start.y + 1][start.x] = "#"
        rows[start.y][start.x] = rows[goal.y][goal.x] = "."
        yield Level(game, "random", (grid_of(list(map("".join, rows))),), start, goal, settings)


def window_by_brute_force(level: Level, latest: int = 120) -> int:
    """In how many frames a player who runs right can jump, and win."""
    episode, wins = Episode(level), 0
    for frame in range(latest):
        episode.restart()
        while not episode.over and episode.frame < 3 * latest:
            episode.press(RIGHT | JUMP * (episode.frame >= frame))
        wins += episode.outcome == Outcome.WON
    return wins
