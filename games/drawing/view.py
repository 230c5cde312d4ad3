"""What every game's drawing offers to windows and GIFs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import pygame

from gpagents.games.contract import Game
from gpagents.levels.model import Level

Position = tuple[float, float, float]
"""In the units of `s.x`, `s.y` and `s.z`."""


class View(ABC):
    """Draws one level. The module that `Game.view` names holds a subclass as `VIEW`."""

    size: tuple[int, int] = (640, 360)
    """A good size in pixels for a picture of this level. `draw` fills a surface of any size."""

    def __init__(self, level: Level) -> None:
        self.level = level

    @abstractmethod
    def draw(
        self, surface: pygame.Surface, w: Any, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        """Draw the world `w`; with `senses`, what the sensors touch; and other players as faint `ghosts`."""


def view_of(game: Game, level: Level) -> View:
    view: View = import_module(game.view).VIEW(level)
    return view
