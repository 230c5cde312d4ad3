"""pygame_gui's widgets as the studio uses them: a manager, and rows of buttons."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pygame
from pygame_gui import UIManager
from pygame_gui.elements import UIButton, UITextEntryLine

from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.theme import GAP, NORMAL, ROW, widget_theme
from gpagents.games.drawing.shapes import font

T = TypeVar("T")


class Manager(UIManager):
    """Learns where the mouse is from events, since in 3D the window isn't pygame's."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.pointer = (-1, -1)
        super().__init__(size, widget_theme(), enable_live_theme_updates=False)

    def _update_mouse_position(self) -> None:
        self.mouse_position = self.pointer

    @property
    def typing(self) -> bool:
        return any(isinstance(widget, UITextEntryLine) for widget in self.focused_set or ())

    def blur(self) -> None:
        self.set_focus_set(None)


def button_width(text: str) -> int:
    return max(ROW + 2, font(NORMAL).size(text)[0] + 20)


class Toolbar:
    """A button for each command that has a face, lit and enabled as the command says. It wraps."""

    def __init__(
        self,
        manager: Manager,
        commands: Sequence[Command],
        left: int,
        top: int,
        run: Callable[[Command], None],
    ) -> None:
        self.buttons: list[tuple[UIButton, Command]] = []
        self.right, self.top = left, top
        """Of the last button."""
        for command in filter(lambda command: command.button, commands):
            area = pygame.Rect(self.right, self.top, button_width(command.button), ROW)
            if self.buttons and area.right > manager.window_resolution[0] - GAP:
                area.topleft = left, area.bottom + GAP // 2
            button = UIButton(area, command.button, manager, command=thunk(run, command))
            self.buttons.append((button, command))
            self.right, self.top = area.right + GAP // 2, area.top

    @property
    def hovered(self) -> Command | None:
        return next((command for button, command in self.buttons if button.hovered), None)

    def update(self) -> None:
        for button, command in self.buttons:
            if not command.enabled():
                button.disable()
                continue
            button.enable()
            if command.lit() and not button.is_selected:
                button.select()
            elif button.is_selected and not command.lit():
                button.unselect()

    def kill(self) -> None:
        for button, _ in self.buttons:
            button.kill()


def thunk(call: Callable[[T], None], argument: T) -> Callable[[], None]:
    """pygame_gui counts a callback's parameters, so neither a default nor `partial` will do."""
    return lambda: call(argument)
