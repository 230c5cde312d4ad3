"""What moves besides the player, as boxes on a level's map: for replays that are drawn outside pygame.

A game declares them in its module `moving_things`, which holds a `MovingThings` as `MOVING_THINGS`.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import pygame

from gpagents.games import game_names
from gpagents.games.contract import Game


class Thing(NamedTuple):
    number: int
    """The same in every frame."""
    look: str | pygame.Surface
    """The character of a tile, or a picture that is the same object each time."""
    left: float
    top: float
    width: float
    height: float
    """These four are in cells."""


class MovingThings(NamedTuple):
    tiles: bytes = b""
    """Those that only say where a thing begins."""
    watch: Callable[[Any, int], Callable[[], Iterable[Thing]]] = lambda w, reach: tuple
    """Given a world and a reach in cells, a function that lists the things then in reach of the player."""


def moving_things_of(game: Game) -> MovingThings:
    module = f"gpagents.games.{game.name}.moving_things"
    if game.name not in game_names() or not find_spec(module):
        return MovingThings()
    things: MovingThings = import_module(module).MOVING_THINGS
    return things
