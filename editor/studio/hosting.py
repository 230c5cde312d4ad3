"""What the studio needs from a window, and from whatever draws the game in it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pygame

from gpagents.editor.debugging.choices import ImaginedMove
from gpagents.editor.studio.commands import Command
from gpagents.games.drawing.view import Position
from gpagents.levels.model import Level

if TYPE_CHECKING:
    from gpagents.editor.studio.canvas import Canvas
    from gpagents.editor.studio.desk import Desk

FIRST_SIZE = (1280, 760)
LEAST_SIZE = (720, 480)


def layout_size(window: Sequence[int]) -> tuple[int, int]:
    """A window that is smaller than the panels can be shows a part of them."""
    return max(window[0], LEAST_SIZE[0]), max(window[1], LEAST_SIZE[1])


class Stage(ABC):
    """Shows a game in play."""

    area = pygame.Rect(0, 0, 1, 1)
    commands: Sequence[Command] = ()

    @abstractmethod
    def draw(
        self,
        surface: pygame.Surface,
        level: Level,
        w: Any,
        senses: bool = False,
        ghosts: Sequence[Position] = (),
        steered: bool = False,
        moves: Sequence[ImaginedMove] = (),
    ) -> None:
        """`steered` says that a person plays, whom the camera should obey. `moves` are drawn as paths."""

    @abstractmethod
    def handle(self, event: pygame.Event, pointer: tuple[int, int], captured: bool) -> None:
        """Let the mouse move the camera."""


class Host(ABC):
    """A window that speaks in pygame's events and shows a pygame surface."""

    captured = False
    """Whether the pointer is hidden and the mouse looks around."""

    @property
    @abstractmethod
    def surface(self) -> pygame.Surface:
        """As large as the window is now."""

    @abstractmethod
    def events(self) -> list[pygame.Event]: ...

    @abstractmethod
    def present(self, title: str) -> None: ...

    @abstractmethod
    def capture(self, captured: bool) -> None: ...

    @abstractmethod
    def copy(self, text: str) -> None: ...

    @abstractmethod
    def paste(self) -> str: ...

    @abstractmethod
    def stage(self) -> Stage: ...

    @abstractmethod
    def canvas(self, desk: "Desk") -> "Canvas":
        """The tools that edit a level's grids."""

    @abstractmethod
    def close(self) -> None: ...
