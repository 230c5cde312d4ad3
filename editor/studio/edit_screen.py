"""The level editor: a canvas, its palette and the settings."""

import pygame

from gpagents.editor.background import Job
from gpagents.editor.level_editor import LevelEditor, blank_level
from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.playtest_overlay import PlaytestOverlay
from gpagents.editor.studio.screen import Screen, split_off_bottom
from gpagents.editor.studio.settings_panel import SettingsPanel
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.drawing.shapes import Colour, tint
from gpagents.levels.model import Level

_ALARM = (110, 34, 44, 225)
_REST_SECONDS = 0.3
"""A level is checked once it has stayed the same for this long."""


def _begin(level: Level) -> Episode | InputError:
    """Checks the level, and on first use compiles what playing it needs."""
    try:
        episode = Episode(level)
        episode.sensors()
    except InputError as error:
        return error
    return episode


class EditScreen(Screen):
    side_width = 310

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.canvas = desk.host.canvas(desk) if desk.game.legend else None
        self.playtest = PlaytestOverlay(desk, self.canvas) if self.canvas and desk.game.has_goal else None
        self.settings = SettingsPanel(desk)
        self.problem: InputError | None = None
        self._preview: Episode | None = None
        self._check: Job[Episode | InputError] | None = None
        self._seen: Level = desk.editor.level
        self._rested: float | None = _REST_SECONDS
        """For how long the level has been the same, or None once its check has begun."""
        self.commands = [
            *(self.canvas.commands if self.canvas else ()),
            Command(
                "ctrl+z",
                "Undo",
                lambda: desk.editor.undo(),
                "Undo",
                "undo",
                enabled=lambda: desk.editor.history.can_undo,
                repeats=True,
            ),
            Command(
                "ctrl+y,ctrl+shift+z",
                "Redo",
                lambda: desk.editor.redo(),
                "Redo",
                enabled=lambda: desk.editor.history.can_redo,
                repeats=True,
            ),
            Command("ctrl+n", "Begin a new level", lambda: desk.before_dropping_level(self._new), "New"),
            Command("ctrl+s", "Save the level", self._save, "Save", "save"),
            Command("ctrl+shift+s", "Save the level under another name", lambda: self._save(rename=True)),
            *(self.playtest.commands if self.playtest else ()),
        ]

    @property
    def status(self) -> str:
        return self.canvas.status if self.canvas else ""

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        self.area = self.desk.stage.area = main
        if self.canvas:
            palette = self.canvas.palette
            self.canvas.area = main
            palette.area, side = split_off_bottom(
                side, max(3 * theme.ROW, side.height - palette.height_for(side.width))
            )
        self.settings.lay_out(side)

    def leave(self) -> None:
        self.settings.kill()
        super().leave()

    def let_go(self) -> None:
        if self.canvas:
            self.canvas.let_go()

    def settle(self) -> None:
        self.settings.settle()

    def handle(self, event: pygame.Event) -> bool:
        return bool(self.canvas and (self.canvas.palette.handle(event) or self.canvas.handle(event)))

    def update(self, seconds: float) -> None:
        self.settings.update()
        if self.canvas:
            self.canvas.update(seconds)
        if self.playtest:
            self.playtest.update()
        level = self.desk.editor.level
        if level is not self._seen:
            self._seen, self._rested = level, 0
        if self._check and self._check.done:
            found, self._check = self._check.result(), None
            self.problem = found if isinstance(found, InputError) else None
            self._preview = self._preview if isinstance(found, InputError) else found
        if self._rested is not None:
            self._rested += seconds
            if self._rested >= _REST_SECONDS and self._check is None:
                self._check, self._rested = Job(lambda _: _begin(level)), None

    def draw(self, surface: pygame.Surface) -> None:
        if self.canvas:
            self.canvas.draw(surface)
            self.canvas.palette.draw(surface)
        elif self._preview:
            self.desk.stage.draw(surface, self._preview.level, self._preview.world)
        else:
            surface.fill(theme.BACK, self.area)
        self.settings.draw(surface)
        if self.problem:
            # A remedy that names an option is for the command line.
            remedy = "" if "--" in self.problem.remedy else f" {self.problem.remedy}"
            self._draw_strip(surface, f"Not playable yet: {self.problem.cause}.{remedy}", theme.TEXT, _ALARM)
        elif self.playtest and (caption := self.playtest.caption):
            self._draw_strip(surface, *caption, (*theme.BACK, 225))

    def _draw_strip(self, surface: pygame.Surface, text: str, ink: Colour, paper: Colour) -> None:
        image = theme.paragraph(text, self.area.width - 24, ink)
        strip = pygame.Rect(self.area.topleft, (self.area.width, image.height + 14))
        tint(surface, paper, strip)
        surface.blit(image, strip.move(12, 8))

    def _new(self) -> None:
        self.desk.editor = LevelEditor(blank_level(self.desk.game))
        if self.canvas:
            self.canvas.go_home()
        if self.playtest:
            self.playtest.clear()

    def _save(self, rename: bool = False) -> None:
        self.desk.save("level", self.desk.editor.home, self.desk.editor.save, rename)
