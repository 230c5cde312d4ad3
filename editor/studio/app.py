"""The studio: its frame, its keys, and the loop that keeps its window going."""

import time
from collections.abc import Callable
from typing import TypeVar

import pygame
from pygame_gui import UI_DROP_DOWN_MENU_CHANGED
from pygame_gui.elements import UIDropDownMenu

from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.background import quick_turns
from gpagents.editor.studio.commands import Command, chord_of, is_shortcut
from gpagents.editor.studio.desk import Desk, Mode
from gpagents.editor.studio.keyboard import Keyboard
from gpagents.editor.studio.modes import AGENT_KINDS, Modes
from gpagents.editor.studio.screens.screen import Screen
from gpagents.editor.studio.theme import GAP, NORMAL, ROW, shortened
from gpagents.editor.studio.widgets import Toolbar
from gpagents.errors import InputError
from gpagents.games.drawing.shapes import tint, write

T = TypeVar("T")

FRAME_RATE = 60
_BAR = ROW + 12
_FOOT = 30
_DIVIDER = 6
_BORDER = 3
_LEAST_SIDE, _LEAST_MAIN = 220, 420
_LONGEST_FRAME = 0.1
"""Seconds. After a longer pause, games go on from where they were and don't catch up."""
_TITLES = {Mode.PLAY: "PLAYING", Mode.WATCH: "WATCHING", Mode.EDIT: "EDITING", Mode.EVOLVE: "EVOLVING"}


class Studio:
    def __init__(self, desk: Desk, mode: Mode) -> None:
        self.desk, self.modes = desk, Modes(desk, mode)
        self.open = True
        self.helping = False
        self.touched = False
        """Whether the user has pressed anything."""
        self.toolbars: list[Toolbar] = []
        self._keyboard = Keyboard()
        self._menu: UIDropDownMenu | None = None
        self._laid_out: tuple[Screen, tuple[int, int], int] | None = None
        self._dividing = False
        self._wanted_side: int | None = None
        self.commands = self._commands()
        self._lay_out()

    def _commands(self) -> list[Command]:
        modes = self.modes

        def tab(key: str, mode: Mode, description: str, action: Callable[[], None]) -> Command:
            face = f"{mode.name.title()}  {key.upper()}"
            return Command(key, description, action, face, lit=lambda: modes.mode == mode)

        return [
            Command("f1", "Show or hide the keys", self._toggle_help, "Help  F1", "all keys"),
            tab("f2", Mode.PLAY, "Play the level yourself", modes.play),
            tab("f3", Mode.WATCH, "Watch the agent in the debugger", modes.watch),
            tab("f4", Mode.EDIT, "Edit the level", modes.edit),
            tab("f5", Mode.EVOLVE, "Evolve an agent for this level", modes.evolve),
            Command("tab", "Go to the level editor, and back", modes.toggle_editing),
            Command("ctrl+q", "Close the studio", self.close),
        ]

    def run(self, done: Callable[[], bool] = lambda: False) -> None:
        """Until the window is closed or `done` says so."""
        clock = pygame.Clock()
        with quick_turns():
            while self.open and not done():
                self.tick(min(clock.tick(FRAME_RATE) / 1000, _LONGEST_FRAME))

    def tick(self, seconds: float) -> None:
        """One frame of the window."""
        desk = self.desk
        for event in self._keyboard.with_repeats(desk.host.events()):
            self._attempt(self._handle, event)
        self._attempt(self._update, seconds)
        desk.ui.update(seconds)
        self._draw(desk.host.surface)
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
        self.helping = not self.helping

    def _carry_out(self, command: Command) -> None:
        if command.action and command.enabled():
            self.modes.screen.settle()
            command.action()
            if self.desk.dialog or self.helping:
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
        elif self.helping:
            self.helping = not pressed
        elif event.type == UI_DROP_DOWN_MENU_CHANGED:
            self.modes.kind = event.text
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
            self._dividing = self._divider.collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dividing = False
        elif event.type == pygame.MOUSEMOTION and self._dividing:
            self._wanted_side = desk.host.surface.width - event.pos[0] - _DIVIDER // 2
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
        self.modes.update()
        self._lay_out()
        if not (self.desk.dialog or self.helping):
            self.modes.screen.update(seconds)
        for toolbar in self.toolbars:
            toolbar.update()

    def _lay_out(self) -> None:
        desk, screen = self.desk, self.modes.screen
        width, height = size = desk.host.surface.size
        if self._laid_out == (screen, size, screen.side_width):
            return
        self._laid_out = screen, size, screen.side_width
        desk.ui.set_window_resolution(size)
        for widget in (*self.toolbars, self._menu):
            if widget is not None:
                widget.kill()
        tabs = Toolbar(desk.ui, self.commands[1:], 124, 6, self._carry_out)
        menu_area = pygame.Rect(tabs.right, 6, 84, ROW)
        self._menu = UIDropDownMenu(list(AGENT_KINDS), self.modes.kind, menu_area, desk.ui)
        self.toolbars = [
            tabs,
            Toolbar(desk.ui, self.commands[:1], width - 84, 6, self._carry_out),
            Toolbar(desk.ui, screen.commands, GAP, _BAR + 6, self._carry_out),
        ]
        side_width = min(max(screen.side_width, _LEAST_SIDE), width - _LEAST_MAIN)
        top = self.toolbars[-1].top + _BAR - 6
        body = pygame.Rect(0, top, width, height - top - _FOOT)
        side = body.move_to(left=width - side_width, width=side_width)
        self._divider = body.move_to(left=side.left - _DIVIDER, width=_DIVIDER)
        self._main = body.move_to(width=self._divider.left)
        screen.lay_out(self._main.inflate(-2 * _BORDER, -2 * _BORDER), side)

    def _draw(self, surface: pygame.Surface) -> None:
        desk, screen, mode = self.desk, self.modes.screen, self.modes.mode
        desk.hover = next((bar.hovered.explanation for bar in self.toolbars if bar.hovered), "")
        if self._menu is not None and self._menu.rect.collidepoint(desk.ui.pointer):
            desk.hover = "What F5 evolves: a Lisp-like or a BASIC-like program, or a network"
        screen.draw(surface)
        pygame.draw.rect(surface, mode.value, self._main, _BORDER)
        near = self._dividing or self._divider.collidepoint(desk.ui.pointer)
        surface.fill(theme.LINE if near else theme.BACK, self._divider)
        surface.fill(theme.FAINT, self._divider.inflate(-4, 36 - self._divider.height))
        self._draw_bars(surface)
        if desk.errand:
            chrome.draw_waiting(surface, screen.area, desk.errand.excuse, desk.errand.seconds)
        if desk.notice.text and time.monotonic() < desk.notice.until:
            chrome.draw_notice(surface, screen.area, desk.notice)
        foot = pygame.Rect(0, surface.height - _FOOT, surface.width, _FOOT)
        chrome.draw_hints(
            surface, foot, [("F1", "all keys"), *screen.hints], "" if desk.dialog else desk.hover
        )
        if desk.dialog:
            tint(surface, chrome.VEIL, surface.get_rect())
        desk.ui.draw_ui(surface)
        if self.helping:
            chrome.draw_help(surface, {mode.name.title(): screen.commands, "Everywhere": self.commands})

    def _draw_bars(self, surface: pygame.Surface) -> None:
        desk, mode, width = self.desk, self.modes.mode, surface.width
        surface.fill(theme.BACK, (0, 0, width, _BAR))
        surface.fill(theme.PANEL, (0, _BAR, width, self._main.top - _BAR))
        label = pygame.Rect(GAP, 6, 108, ROW)
        pygame.draw.rect(surface, mode.value, label, border_radius=4)
        write(surface, _TITLES[mode], label.center, NORMAL, theme.BACK, "center", "DejaVuSans-Bold")
        left, right = self.toolbars[0].right + 84 + 2 * GAP, width - 84 - 2 * GAP
        if desk.evolution:
            bar = pygame.Rect(left, _BAR // 2 - 4, min(120, right - left), 8)
            spent = desk.evolution.latest.spent if desk.evolution.latest else 0
            pygame.draw.rect(surface, theme.RAISED, bar, border_radius=4)
            pygame.draw.rect(
                surface, theme.VIOLET, bar.move_to(width=8 + (bar.width - 8) * spent), border_radius=4
            )
            left = bar.right + 2 * GAP
        name = f"{desk.editor.level.name}{' •' * desk.editor.unsaved}   {desk.game.name}"
        write(surface, shortened(name, right - left), (right, _BAR // 2), NORMAL, theme.TEXT, "midright")
        status = shortened(self.modes.screen.status, width - self.toolbars[-1].right - 2 * GAP)
        write(surface, status, (width - GAP, self._main.top - _BAR // 2), NORMAL, theme.DIM, "midright")
