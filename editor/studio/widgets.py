"""pygame_gui's widgets as the studio uses them: a manager, rows of buttons, and questions."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import pygame
from pygame_gui import UIManager
from pygame_gui.elements import UIButton, UILabel, UIPanel, UITextBox, UITextEntryLine

from gpagents.editor.studio.commands import Command, chord_of
from gpagents.editor.studio.theme import GAP, NORMAL, ROW, paragraph, widget_theme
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
            button = UIButton(area, command.button, manager, command=_thunk(run, command))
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


def _thunk(call: Callable[[T], None], argument: T) -> Callable[[], None]:
    """pygame_gui counts a callback's parameters, so neither a default nor `partial` will do."""
    return lambda: call(argument)


Answer = Callable[[Mapping[str, str]], object]
"""Is given the text of each field."""


class Dialog:
    """A question. Enter gives the first answer, Esc cancels, and without fields so does an initial."""

    WIDTH = 480

    def __init__(
        self,
        manager: Manager,
        title: str,
        message: str,
        answers: Mapping[str, Answer],
        fields: Mapping[str, str],
    ) -> None:
        self.title, self._manager, self._answers = title, manager, answers
        edge, inner = 2 * GAP, self.WIDTH - 4 * GAP
        text_height = paragraph(message, inner - 20).height * 5 // 4 + GAP
        area = pygame.Rect(0, 0, self.WIDTH, 2 * edge + text_height + (2 + len(fields)) * (ROW + GAP))
        area.center = pygame.Rect((0, 0), manager.window_resolution).center
        self.panel = panel = UIPanel(area, 20, manager)
        UILabel(pygame.Rect(edge, edge, inner, ROW), title, manager, panel, object_id="#heading")
        top = edge + ROW + GAP
        text = html.escape(message, quote=False).replace("\n", "<br>")
        UITextBox(text, pygame.Rect(edge, top, inner, text_height), manager, container=panel)
        top += text_height
        self._fields: dict[str, UITextEntryLine] = {}
        for name, value in fields.items():
            UILabel(pygame.Rect(edge, top, 110, ROW), name, manager, panel)
            place = pygame.Rect(edge + 110, top, inner - 110, ROW)
            self._fields[name] = UITextEntryLine(place, manager, panel, initial_text=value)
            top += ROW + GAP
        right = edge + inner
        for name in reversed([*answers, "Cancel"]):
            place = pygame.Rect(0, top + GAP // 2, max(84, button_width(name)), ROW)
            place.right, right = right, right - place.width - GAP
            button = UIButton(place, name, manager, panel, command=_thunk(self.answer, name))
        button.select()
        self._focus(0)

    @property
    def open(self) -> bool:
        return bool(self.panel.alive())

    def answer(self, name: str) -> None:
        values = {label: field.get_text().strip() for label, field in self._fields.items()}
        self._manager.blur()
        self.panel.kill()
        if name in self._answers:
            self._answers[name](values)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and not event.repeat:
            chord = chord_of(event)
            by_key = {} if self._fields else {name[0].lower(): name for name in self._answers}
            by_key |= {"return": next(iter(self._answers)), "escape": "Cancel"}
            if chord in by_key:
                self.answer(by_key[chord])
                return
            if chord in ("tab", "shift+tab"):
                focused = [field.is_focused for field in self._fields.values()]
                self._focus([*focused, True].index(True) + (1 if chord == "tab" else -1))
        if event.type != pygame.MOUSEBUTTONDOWN or self.panel.rect.collidepoint(event.pos):
            self._manager.process_events(event)

    def _focus(self, index: int) -> None:
        self._manager.blur()
        if fields := list(self._fields.values()):
            field = fields[index % len(fields)]
            self._manager.set_focus_set({field})
            field.select_range, field.edit_position = [0, len(field.get_text())], len(field.get_text())
