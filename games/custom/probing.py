"""What a user's game shows of itself in an empty room, so that its author needn't declare it.

The rules run as plain Python here, for a few hundred frames, so nothing has to be compiled.
"""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.records import dtype_of
from gpagents.games.state import NO_ACTION, BaseState, Controls, Outcome
from gpagents.levels.model import EMPTY, Level, Point

ROOM_WIDTH, ROOM_HEIGHT = 16, 12
_START, _OTHER_START, _GOAL = Point(4, 6), Point(7, 4), Point(ROOM_WIDTH - 2, 1)
_FURTHEST_FROM_START = 3
"""In cells. The position may be that of the player's feet, or of a corner of its body."""
_FALL_FRAMES, _PLAY_FRAMES, _FRAMES_A_PRESS, _ACTIONS_TRIED = 90, 150, 5, 8
_MOST_LINES = 500_000


@dataclass
class Traits:
    scale: int = 0
    """Units of `s.x` and `s.y` in a cell, or 0 if they don't follow the start mark."""
    to_middle: tuple[float, float] = (0, 0)
    falls: bool = False
    landmarks: tuple[str, ...] = ()
    """The yes/no sensors that a landing turns on."""
    lasting: list[str] = field(default_factory=list)
    """The game's own whole numbers and flags that moving about leaves alone, such as the keys held."""


def room(game: Game, start: Point = _START, goal: Point = _GOAL) -> Level:
    """It has walls all round, if the game has any."""
    wall = next((ord(tile.char) for tile in game.legend if tile.role == BLOCKING_ROLE), EMPTY)
    grid = np.pad(np.full((ROOM_HEIGHT - 2, ROOM_WIDTH - 2), EMPTY, np.uint8), 1, constant_values=wall)
    marks = {name: cell for name, cell in (("start", start), ("goal", goal)) if name in game.marks}
    return Level(game.name, "room", (grid,), marks.get("start"), marks.get("goal"))


@contextmanager
def _quietly() -> Iterator[None]:
    """Rules may fail in such a room, or look for ever for a tile. Real play reports their faults."""
    lines, earlier = iter(range(_MOST_LINES)), sys.gettrace()

    def count_line(*_: object) -> Any:
        if next(lines, None) is None:
            raise TimeoutError
        return count_line

    with suppress(Exception), warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        sys.settrace(count_line)
        try:
            yield
        finally:
            sys.settrace(earlier)


def _begin(game: Game, start: Point = _START) -> Any:
    world = game.build(room(game, start))
    game.reset(world)
    return world


def _step(game: Game, world: Any, controls: Controls) -> None:
    if world.s.outcome == Outcome.PLAYING:
        world.s.frame += 1
        game.step(world, controls)
        world.s.held = controls.held


def _find_position(game: Game, traits: Traits) -> None:
    """A game on a single row or column may keep only one of `x` and `y`."""
    here, there = (np.array([w.s.x, w.s.y], float) for w in (_begin(game), _begin(game, _OTHER_START)))
    start = np.array(_START[:2])
    scales = (there - here) / (_OTHER_START[:2] - start)
    scale = round(scales.max())
    offsets = np.where(scales == 0, 0.5, start + 0.5 - here / scale)
    follows = (np.isclose(scales, scale) | (scales == 0)).all()
    if scale >= 1 and follows and abs(offsets).max() <= _FURTHEST_FROM_START:
        traits.scale, traits.to_middle = scale, (float(offsets[0]), float(offsets[1]))


def _drops(game: Game, scale: int, controls: Controls, frames: int) -> bool:
    world = _begin(game)
    top = world.s.y
    for _ in range(frames):
        _step(game, world, controls)
        if world.s.y - top >= scale:
            return True
    return False


def _find_gravity(game: Game, traits: Traits) -> None:
    """A game of turns may stand still until there is an action."""
    actions = [Controls(0, action) for action in range(len(game.vocabulary.actions))][:_ACTIONS_TRIED]
    traits.falls = _drops(game, traits.scale, Controls(), _FALL_FRAMES) or (
        len(actions) > 1 and all(_drops(game, traits.scale, one, _ACTIONS_TRIED) for one in actions)
    )


def _find_landmarks(game: Game, traits: Traits) -> None:
    world, sensors = _begin(game), game.vocabulary.sensors
    top, signs = world.s.y, [index for index, word in enumerate(sensors) if not word.numeric]
    for _ in range(_FALL_FRAMES if traits.falls else 0):
        _step(game, world, Controls())
        if 0 < world.s.y - top <= 2 * traits.scale:
            signs = [index for index in signs if not game.sense(world, index)]
    if world.s.y - top > 2 * traits.scale:
        traits.landmarks = tuple(sensors[index].name for index in signs if game.sense(world, index))


def _find_lasting(game: Game, traits: Traits) -> None:
    world, words, random, held = _begin(game), game.vocabulary, Random(0), 0
    kinds, common = world.s.dtype, dtype_of(BaseState).names or ()
    first = {name: world.s[name] for name in kinds.names if name not in common and kinds[name].kind in "bi"}
    for frame in range(_PLAY_FRAMES):
        held = held if frame % _FRAMES_A_PRESS else random.getrandbits(len(words.controls))
        action = random.randrange(NO_ACTION, len(words.actions))
        argument = int(words.actions[action].high or 0) if action != NO_ACTION else 0
        _step(game, world, Controls(held, action, argument))
        first = {name: value for name, value in first.items() if world.s[name] == value}
    traits.lasting = list(first)


def probe(game: Game) -> Traits:
    traits = Traits()
    with _quietly():
        _find_position(game, traits)
    for find in (_find_gravity, _find_landmarks, _find_lasting) if traits.scale else ():
        with _quietly():
            find(game, traits)
    return traits
