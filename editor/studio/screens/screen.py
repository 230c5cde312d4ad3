"""One mode of the studio."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import pygame

from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk


class Screen(ABC):
    """The hooks that do nothing are for modes to fill in as they need."""

    commands: Sequence[Command] = ()
    side_width = 440
    """Of the panel on the right. The user drags it."""
    area = pygame.Rect(0, 0, 1, 1)
    """Where the game or the level is shown."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    @abstractmethod
    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...

    @abstractmethod
    def update(self, seconds: float) -> None: ...

    def enter(self) -> None:  # noqa: B027
        """Catch up with the desk. An `InputError` keeps the studio in the mode that it was in."""

    def leave(self) -> None:
        self.let_go()

    def let_go(self) -> None:  # noqa: B027
        """Forget keys that are down and free the mouse: their release won't be seen here."""

    def settle(self) -> None:  # noqa: B027
        """Take in what has been typed, before a command acts on it."""

    def handle(self, event: pygame.Event) -> bool:
        """Returns whether the event is used up, and so is no command."""
        return False

    @property
    def hints(self) -> list[tuple[str, str]]:
        """Keys and what they do, for the line at the bottom."""
        return [(command.key_name, command.hint) for command in self.commands if command.hint]

    @property
    def status(self) -> str:
        """For the bars at the top."""
        return ""


def split_off_bottom(area: pygame.Rect, height: int) -> tuple[pygame.Rect, pygame.Rect]:
    upper = pygame.Rect(area.topleft, (area.width, area.height - height))
    return upper, pygame.Rect(upper.bottomleft, (area.width, height))
