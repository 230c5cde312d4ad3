"""Levels for a game that has none, and damaged ones, which reach corners that sensible ones never do."""

from dataclasses import replace
from random import Random

import numpy as np

from gpagents.games.contract import Game
from gpagents.games.custom.probing import ROOM_HEIGHT, ROOM_WIDTH, room
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.settings import Setting
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point
from gpagents.testing.failure import made_up


def plain_level(game: Game) -> Level:
    """For a game on grids, a walk along the floor of an empty room."""
    if not game.legend:
        return Level(game.name, "default")
    return made_up(
        room(game, Point(2, ROOM_HEIGHT - 2), Point(ROOM_WIDTH - 3, ROOM_HEIGHT - 2)), "an empty room"
    )


def scrambled(game: Game, level: Level, random: Random) -> Level:
    """A corner of `level` with no border, stray tiles, moved marks and extreme settings.

    A game may refuse it with an `InputError`, but must otherwise play it safely.
    """
    share = random.choice([0, 0.2, 1])
    changed = {
        setting.name: _extreme(setting, random) for setting in game.settings if random.random() < share
    }
    level = replace(level, name=f"{level.name}, scrambled", settings={**level.settings, **changed})
    if not level.grids:
        return level
    height, width = (random.choice([1, 2, 6, 24]) for _ in range(2))
    top, left = (random.randint(0, max(0, side - 6)) for side in level.grids[0].shape)
    stray = [ord(tile.char) for tile in random.choices(game.legend, k=random.randint(1, 5))]
    noise = np.random.default_rng(random.getrandbits(32))
    grids = [grid[top : top + height, left : left + width].copy() for grid in level.grids]
    grids = [grid for grid in grids if grid.size]
    for grid in grids:
        spots = noise.random(grid.shape) < random.choice([0.05, 0.3, 0.9])
        grid[spots] = noise.choice(stray, np.count_nonzero(spots))
    start, goal = (mark and _open_cell(game, grids, random) for mark in (level.start, level.goal))
    return replace(level, grids=tuple(grids), start=start, goal=goal, origin=Origin())


def _extreme(setting: Setting, random: Random) -> str:
    if isinstance(setting.default, bool):
        return random.choice(["yes", "no"])
    if isinstance(setting.default, str):
        return random.choice(setting.choices or [setting.default])
    return str(type(setting.default)(random.choice([setting.low, setting.high])))


def _open_cell(game: Game, grids: list[Grid], random: Random) -> Point:
    z = random.randrange(len(grids))
    y, x = map(random.randrange, grids[z].shape)
    if any(ord(tile.char) == grids[z][y, x] and tile.role == BLOCKING_ROLE for tile in game.legend):
        grids[z][y, x] = EMPTY
    return Point(x, y, z)
