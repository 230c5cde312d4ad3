"""The window's frame: its bars of buttons, the divider, and the room that is left for a screen."""

import time
from collections.abc import Callable, Sequence

import pygame

from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.modes import Modes
from gpagents.editor.studio.theme import GAP, NORMAL, ROW, shortened
from gpagents.editor.studio.widgets import Toolbar
from gpagents.games.drawing.shapes import tint, write

DIVIDER = 6
_MARGIN = 6
_BAR = ROW + 2 * _MARGIN
_LABEL = pygame.Rect(GAP, _MARGIN, 108, ROW)
_HELP = 84
_FOOT = 30
_BORDER = 3
_LEAST_SIDE, _LEAST_MAIN = 220, 420
_TITLES = {Mode.PLAY: "PLAYING", Mode.WATCH: "WATCHING", Mode.EDIT: "EDITING", Mode.EVOLVE: "EVOLVING"}


class Frame:
    """Made for one screen, in a window of one size, with one width of the side panel."""

    def __init__(self, modes: Modes, commands: Sequence[Command], run: Callable[[Command], None]) -> None:
        """The first of the studio's `commands` is the help, which stands apart."""
        self._modes, self._desk, screen = modes, modes.desk, modes.screen
        self._made_for = self._circumstances
        ui, (width, height) = self._desk.ui, self._desk.host.surface.size
        ui.set_window_resolution((width, height))
        tabs = Toolbar(ui, commands[1:], _LABEL.right + GAP, _MARGIN, run)
        self._tools = Toolbar(ui, screen.commands, GAP, _BAR + _MARGIN, run)
        self.toolbars = [tabs, Toolbar(ui, commands[:1], width - _HELP, _MARGIN, run), self._tools]
        top = self._tools.top + ROW + _MARGIN
        body = pygame.Rect(0, top, width, height - top - _FOOT)
        side_width = min(max(screen.side_width, _LEAST_SIDE), width - _LEAST_MAIN)
        side = body.move_to(left=width - side_width, width=side_width)
        self.divider = body.move_to(left=side.left - DIVIDER, width=DIVIDER)
        self._main = body.move_to(width=self.divider.left)
        screen.lay_out(self._main.inflate(-2 * _BORDER, -2 * _BORDER), side)

    @property
    def _circumstances(self) -> object:
        return self._modes.screen, self._desk.host.surface.size, self._modes.screen.side_width

    @property
    def outdated(self) -> bool:
        return self._made_for != self._circumstances

    def kill(self) -> None:
        for toolbar in self.toolbars:
            toolbar.kill()

    def draw(self, surface: pygame.Surface, dividing: bool) -> None:
        desk, screen = self._desk, self._modes.screen
        desk.hover = next((bar.hovered.explanation for bar in self.toolbars if bar.hovered), "")
        screen.draw(surface)
        pygame.draw.rect(surface, self._modes.mode.value, self._main, _BORDER)
        near = dividing or self.divider.collidepoint(desk.ui.pointer)
        surface.fill(theme.LINE if near else theme.BACK, self.divider)
        surface.fill(theme.FAINT, self.divider.inflate(-4, 36 - self.divider.height))
        self._draw_bars(surface)
        if desk.errand:
            chrome.draw_waiting(surface, screen.area, desk.errand.excuse, desk.errand.seconds)
        if desk.notice.text and time.monotonic() < desk.notice.until:
            chrome.draw_notice(surface, screen.area, desk.notice)
        foot = pygame.Rect(0, surface.height - _FOOT, surface.width, _FOOT)
        hints = [("F1", "all keys"), *screen.hints]
        chrome.draw_hints(surface, foot, hints, "" if desk.dialog else desk.hover)
        if desk.dialog:
            tint(surface, chrome.VEIL, surface.get_rect())
        desk.ui.draw_ui(surface)

    def _draw_bars(self, surface: pygame.Surface) -> None:
        desk, mode, width = self._desk, self._modes.mode, surface.width
        surface.fill(theme.BACK, (0, 0, width, _BAR))
        surface.fill(theme.PANEL, (0, _BAR, width, self._main.top - _BAR))
        pygame.draw.rect(surface, mode.value, _LABEL, border_radius=4)
        write(surface, _TITLES[mode], _LABEL.center, NORMAL, theme.BACK, "center", "DejaVuSans-Bold")
        left, right = self.toolbars[0].right + 2 * GAP, width - _HELP - 2 * GAP
        if desk.evolution:
            bar = pygame.Rect(left, _BAR // 2 - 4, min(120, right - left), 8)
            spent = desk.evolution.latest.spent if desk.evolution.latest else 0
            pygame.draw.rect(surface, theme.RAISED, bar, border_radius=4)
            done = bar.move_to(width=bar.height + (bar.width - bar.height) * spent)
            pygame.draw.rect(surface, theme.VIOLET, done, border_radius=4)
            left = bar.right + 2 * GAP
        name = f"{desk.editor.level.name}{' •' * desk.editor.unsaved}   {desk.game.name}"
        named = write(
            surface, shortened(name, right - left), (right, _BAR // 2), NORMAL, theme.TEXT, "midright"
        )
        # The status goes into the bar that has more room left.
        room, at = max(
            (width - self._tools.right - 2 * GAP, (width - GAP, self._tools.top + ROW // 2)),
            (named.left - left - 3 * GAP, (named.left - 3 * GAP, _BAR // 2)),
        )
        write(surface, shortened(self._modes.screen.status, room), at, NORMAL, theme.DIM, "midright")
