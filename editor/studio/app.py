"""The studio: its keys, and the loop that keeps its window going."""

from collections.abc import Callable
from typing import TypeVar

import pygame

from gpagents.editor.studio import chrome
from gpagents.editor.studio.background import quick_turns
from gpagents.editor.studio.commands import Command, chord_of, is_shortcut
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.frame import DIVIDER, Frame
from gpagents.editor.studio.keyboard import Keyboard
from gpagents.editor.studio.modes import Modes
from gpagents.editor.studio.theme import shortened
from gpagents.errors import InputError

T = TypeVar("T")

FRAME_RATE = 60
_LONGEST_FRAME = 0.1
"""Seconds. After a longer pause, games go on from where they were and don't catch up."""


class Studio:
    def __init__(self, desk: Desk, mode: Mode) -> None:
        self.desk, self.modes = desk, Modes(desk, mode)
        self.open = True
        self.help_page = 0
        """Counted from 1, while the keys are shown."""
        self._help_pages = 1
        self.touched = False
        """Whether the user has pressed anything."""
        self._keyboard = Keyboard()
        self._dividing = False
        self._wanted_side: int | None = None
        self.commands = self._commands()
        self.frame = Frame(self.modes, self.commands, self._carry_out)

    def _commands(self) -> list[Command]:
        modes = self.modes

        def tab(key: str, mode: Mode, description: str, action: Callable[[], None]) -> Command:
            face = f"{mode.name.title()}  {key.upper()}"
            return Command(key, description, action, face, lit=lambda: modes.mode == mode)

        return [
            Command("f1", "Show or hide the keys", self._toggle_help, "Help  F1", "all keys"),
            tab("f2", Mode.PLAY, "Play the level yourself", modes.play),
            tab("f3", Mode.WATCH, "Watch and debug the agent", modes.watch),
            tab("f4", Mode.EDIT, "Edit the level", modes.edit),
            tab("f5", Mode.EVOLVE, "Evolve an agent for this level", modes.evolve),
            Command("shift+f5", "Choose what to evolve, and how", modes.choose_and_evolve, "Choices…"),
            Command("tab", "Go to the level editor, and back", modes.toggle_editing),
            Command("ctrl+q", "Close the studio", self.close),
        ]

    def run(self, done: Callable[[], bool] = lambda: False) -> None:
        """Until the window is closed or `done` says so."""
        clock = pygame.Clock()
        with quick_turns():
            while self.open and not (self.desk.successor or done()):
                self.tick(min(clock.tick(FRAME_RATE) / 1000, _LONGEST_FRAME))

    def tick(self, seconds: float) -> None:
        """One frame of the window."""
        desk = self.desk
        for event in self._keyboard.with_repeats(desk.host.events()):
            self._attempt(self._handle, event)
        self._attempt(self._update, seconds)
        desk.ui.update(seconds)
        self.frame.draw(desk.host.surface, self._dividing)
        if self.help_page:
            sections = {self.modes.mode.name.title(): self.modes.screen.commands, "Everywhere": self.commands}
            self._help_pages = chrome.draw_help(desk.host.surface, sections, self.help_page)
        changed = " *" * (desk.editor.unsaved or bool(desk.source and desk.source.unsaved))
        name = shortened(desk.editor.level.name, 500)
        desk.host.present(f"{name}{changed} - {self.modes.mode.name.lower()} - gpagents")

    def close(self) -> None:
        """Close, once the user has settled what becomes of unsaved work."""

        def shut() -> None:
            self.open = False

        self.modes.screen.settle()
        self.desk.before_dropping_level(lambda: self.desk.before_dropping_source(shut))

    def _attempt(self, action: Callable[[T], None], argument: T) -> None:
        try:
            action(argument)
        except InputError as error:
            self.desk.complain(error)
        if self.desk.dialog and not self.desk.dialog.open:
            self.desk.dialog = None
        self._lay_out()

    def _toggle_help(self) -> None:
        self.help_page = 0 if self.help_page else 1

    def _carry_out(self, command: Command) -> None:
        if command.action and command.enabled():
            self.modes.screen.settle()
            command.action()
            if self.desk.dialog or self.help_page:
                self.modes.screen.let_go()

    def _handle(self, event: pygame.Event) -> None:
        desk, screen = self.desk, self.modes.screen
        pressed = event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN) and not getattr(
            event, "repeat", False
        )
        self.touched |= pressed
        if hasattr(event, "pos") and not desk.host.captured:
            desk.ui.pointer = event.pos
        if event.type == pygame.WINDOWFOCUSLOST:
            screen.let_go()
        elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            if desk.dialog:
                desk.dialog.answer("Cancel")
            screen.let_go()
            self.close()
        elif desk.dialog:
            desk.dialog.handle(event)
        elif self.help_page:
            if pressed:
                goes_on = getattr(event, "key", None) == pygame.K_F1 and self.help_page < self._help_pages
                self.help_page = self.help_page + 1 if goes_on else 0
        elif not (self._used_by_widgets(event) or screen.handle(event)) and event.type == pygame.KEYDOWN:
            self._press(event)

    def _press(self, event: pygame.Event) -> None:
        chord = chord_of(event)
        for command in (*self.modes.screen.commands, *self.commands):
            if command.action and chord in command.keys.split(","):
                if command.repeats or not event.repeat:
                    self._carry_out(command)
                return

    def _used_by_widgets(self, event: pygame.Event) -> bool:
        desk = self.desk
        if desk.host.captured:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._dividing = self.frame.divider.collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dividing = False
        elif event.type == pygame.MOUSEMOTION and self._dividing:
            self._wanted_side = desk.host.surface.width - event.pos[0] - DIVIDER // 2
        used = desk.ui.process_events(event) or self._dividing
        if event.type != pygame.KEYDOWN or not desk.ui.typing:
            return used
        if chord_of(event) in ("return", "escape", "tab"):
            self.modes.screen.settle()
            return True
        return used or not is_shortcut(event)

    def _update(self, seconds: float) -> None:
        # Making widgets is too slow to do for every move of the mouse.
        if self._wanted_side is not None:
            self.modes.screen.side_width, self._wanted_side = self._wanted_side, None
        had_dialog = self.desk.dialog
        self.modes.update(seconds)
        if self.desk.dialog and not had_dialog:
            self.modes.screen.let_go()
        self._lay_out()
        if not (self.desk.dialog or self.help_page):
            self.modes.screen.update(seconds)
        for toolbar in self.frame.toolbars:
            toolbar.update()

    def _lay_out(self) -> None:
        if self.frame.outdated:
            self.frame.kill()
            self.frame = Frame(self.modes, self.commands, self._carry_out)
