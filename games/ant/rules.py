"""The ant's rules: walking a wrapping grid, eating, and the one sensor."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.ant.legend import FOOD, LEGEND
from gpagents.games.compiling import by_reference, compiled
from gpagents.games.legend import check_mark
from gpagents.games.marks import Marks, new_marks, set_mark
from gpagents.games.records import record
from gpagents.games.settings import Settings, time_limit
from gpagents.games.shared.walking import (
    FRAMES_A_MOVE,
    Action,
    Walker,
    WalkRules,
    spend_move,
    step_x,
    step_y,
    turn,
)
from gpagents.games.state import Controls, Outcome
from gpagents.games.vocabulary import Word, Words
from gpagents.levels.model import Level, Point

_STANDING = 100
"""Search gives up on an ant that stays on one cell for this many frames."""


class Sensor(Words):
    FOOD_AHEAD = Word("Food is ahead.")


class Rules(WalkRules):
    width: int
    height: int
    start_x: int
    start_y: int
    pellets: int
    fasting: int
    """The moves without food after which search gives up on an ant."""


class State(Walker):
    ahead_x: int
    ahead_y: int
    food_ahead: bool
    """Worked out once a frame, as programs ask several times."""
    eaten: int
    last_meal: int


@by_reference
class World(NamedTuple):
    s: State
    rules: Rules
    marks: Marks
    """How often the ant has stood on each cell, row by row. Food is gone wherever it has."""
    tiles: NDArray[np.uint8]


def prepare(level: Level, settings: Settings) -> World:
    start = level.start or Point(0, 0)
    check_mark(LEGEND, level, "start", start)
    height, width = level.grids[0].shape
    tiles = level.grids[0].flatten()
    pellets = np.count_nonzero(tiles == FOOD)
    rules = record(
        Rules,
        time_limit=time_limit(settings, FRAMES_A_MOVE * settings["max_moves"]),
        max_moves=settings["max_moves"],
        width=width,
        height=height,
        start_x=start.x,
        start_y=start.y,
        pellets=pellets,
        fasting=width + height + 4 * settings["max_moves"] // max(1, pellets),
    )
    return World(record(State), rules, new_marks(len(tiles)), tiles)


@compiled
def _wrap(coordinate: int, size: int) -> int:
    return coordinate + size * ((coordinate < 0) - (coordinate == size))


@compiled
def _has_food(w: World, x: int, y: int) -> bool:
    cell = np.uint64(y * w.rules.width + x)
    return bool((w.tiles[cell] == FOOD) & (w.marks.values[cell] == 0))


@compiled
def _look_ahead(w: World) -> None:
    s = w.s
    s.ahead_x = _wrap(s.x + step_x(s.heading), w.rules.width)
    s.ahead_y = _wrap(s.y + step_y(s.heading), w.rules.height)
    s.food_ahead = _has_food(w, s.ahead_x, s.ahead_y)


@compiled
def _walk(w: World) -> None:
    s = w.s
    s.x, s.y = s.ahead_x, s.ahead_y
    s.deadline = s.frame + (_STANDING if s.food_ahead or s.moves - s.last_meal < w.rules.fasting else -1)
    cell = s.y * w.rules.width + s.x
    set_mark(w.marks, cell, w.marks.values[cell] + 1)
    if s.food_ahead:
        s.eaten, s.last_meal = s.eaten + 1, s.moves
        s.score, s.place, s.progress = s.eaten, s.eaten, s.eaten / w.rules.pellets
    if s.eaten == w.rules.pellets:
        s.outcome = Outcome.WON


@compiled
def reset(w: World) -> None:
    s = w.s
    s.ahead_x, s.ahead_y = w.rules.start_x, w.rules.start_y
    s.food_ahead = _has_food(w, s.ahead_x, s.ahead_y)
    _walk(w)
    _look_ahead(w)


@compiled
def step(w: World, controls: Controls) -> None:
    if controls.action == Action.MOVE_FORWARD:
        _walk(w)
    else:
        turn(w.s, controls.action)
    _look_ahead(w)
    spend_move(w.s, w.rules, controls.action)


@compiled
def sense(w: World, sensor: int) -> float:
    return w.s.food_ahead
