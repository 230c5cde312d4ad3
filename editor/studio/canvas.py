"""The part of the level editor that shows the level and changes its cells."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

import pygame

from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.panels.palette import Palette
from gpagents.errors import Place
from gpagents.games.drawing.view import Position
from gpagents.games.settings import Setting
from gpagents.levels.model import MAX_SIDE, Point


class Canvas(ABC):
    commands: Sequence[Command] = ()
    area = pygame.Rect(0, 0, 1, 1)
    heat: Mapping[Point, float] = {}
    """For cells where agents died: how often, from 0 to 1."""
    route: Sequence[Position] = ()
    """Of a playtest's best agent, in cells."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.palette = desk, Palette(desk)

    @property
    @abstractmethod
    def status(self) -> str: ...

    @abstractmethod
    def handle(self, event: pygame.Event) -> bool: ...

    @abstractmethod
    def update(self, seconds: float) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...

    @abstractmethod
    def go_home(self) -> None:
        """Look at the level from a good place."""

    @abstractmethod
    def let_go(self) -> None:
        """Forget keys and buttons that are down."""

    def ask_size(self, message: str, fields: Mapping[str, int], resize: Callable[..., None]) -> None:
        """`resize` is given a whole number for each field."""

        def answer(typed: Mapping[str, str]) -> None:
            sizes = {Setting(name.lower(), 0, "", -MAX_SIDE, MAX_SIDE): text for name, text in typed.items()}
            resize(*(size.read(text, Place("size")) for size, text in sizes.items()))

        self.desk.ask("Resize", message, {"Resize": answer}, {name: str(n) for name, n in fields.items()})


def heat_colour(heat: float) -> tuple[int, int, int, int]:
    """From a faint yellow to a strong red."""
    return 255, round(210 * (1 - heat)), 30, round(110 + 110 * heat)
