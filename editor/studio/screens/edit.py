"""The level editor: a canvas, its palette and the settings."""

from collections.abc import Callable

import pygame

from gpagents.editor.documents.level_editor import LevelEditor, blank_level
from gpagents.editor.documents.selection import Selection
from gpagents.editor.studio import chrome, theme
from gpagents.editor.studio.background import Job
from gpagents.editor.studio.canvas import SELECTION_HINTS
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.level_chooser import ask_for_level
from gpagents.editor.studio.panels.settings_panel import SettingsPanel
from gpagents.editor.studio.playtesting import panel
from gpagents.editor.studio.playtesting.review import Review, Watch
from gpagents.editor.studio.screens.screen import Screen, split_off_bottom
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.drawing.shapes import Colour, tint
from gpagents.levels.model import Level

_ALARM, _SHADE = (110, 34, 44, 235), (*theme.BACK, 240)
_REST_SECONDS = 0.3
"""A level is checked once it has stayed the same for this long."""


class EditScreen(Screen):
    side_width = 310

    def __init__(self, desk: Desk, play: Callable[[Level], None], watch: Watch) -> None:
        super().__init__(desk)
        self.canvas = canvas = desk.host.canvas(desk) if desk.game.legend else None
        self.playtest = Review(desk, canvas, watch) if canvas and desk.game.has_goal else None
        self.panel = panel.PlaytestPanel(desk, self.playtest) if self.playtest else None
        self._main = self.area
        self.settings = SettingsPanel(desk)
        self.problem: InputError | None = None
        self._preview: Episode | None = None
        self._check: Job[Episode | None] | None = None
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
            Command("ctrl+o", "Open another level", lambda: ask_for_level(desk, self._take_up), "Open"),
            Command("ctrl+s", "Save the level", self._save, "Save", "save"),
            Command("ctrl+shift+s", "Save the level under another name", lambda: self._save(rename=True)),
            *(self.playtest.commands if self.playtest else ()),
        ]
        if canvas:
            here = "Play from the cell that is pointed at"
            self.commands.append(
                Command("p,shift+f2", here, lambda: play(canvas.starting_here()), hint="play from here")
            )

    @property
    def hints(self) -> list[tuple[str, str]]:
        if self.canvas and self.canvas.is_selecting():
            return SELECTION_HINTS
        # The line is cut at the window's edge, and trying the level out matters most.
        return sorted(super().hints, key=lambda hint: not hint[1].startswith("play"))

    @property
    def status(self) -> str:
        return self.canvas.status if self.canvas else ""

    def lay_out(self, main: pygame.Rect, side: pygame.Rect) -> None:
        self._main = main
        self._share_main_area()
        if self.canvas:
            self.canvas.palette.lay_out(side.move_to(height=side.height // 2))
            _, side = split_off_bottom(side, side.height - self.canvas.palette.area.height)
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
        if self.panel and self.panel.handle(event):
            return True
        return bool(self.canvas and (self.canvas.palette.handle(event) or self.canvas.handle(event)))

    def update(self, seconds: float) -> None:
        self.settings.update()
        if self.canvas:
            self.canvas.update(seconds)
        level = self.desk.editor.level
        if level is not self._seen:
            self._seen, self._rested = level, 0
        if self._check and self._check.done:
            check, self._check = self._check, None
            try:
                self._preview, self.problem = check.outcome(), None
            except InputError as error:
                self.problem = error
        if self._rested is not None:
            self._rested += seconds
            if self._rested >= _REST_SECONDS and self._check is None:
                self._check, self._rested = Job("Checking the level", lambda _: self._begin(level)), None
        if self.playtest and self.canvas:
            is_checked = self._rested is None and self._check is None
            self.playtest.update(is_checked and not self.canvas.is_drawing, self.problem is None)
            self._share_main_area()

    def draw(self, surface: pygame.Surface) -> None:
        if self.canvas:
            self.canvas.draw(surface)
            self.canvas.palette.draw(surface)
        elif self._preview:
            self.desk.stage.draw(surface, self._preview.level, self._preview.world)
        else:
            surface.fill(theme.BACK, self.area)
            if self._check:
                chrome.draw_waiting(surface, self.area, chrome.COMPILING, self._check.seconds)
        self.settings.draw(surface)
        if self.panel and self.panel.area:
            self.panel.draw(surface)
        if error := self.desk.unreadable:
            why = f"{error.place}: {error.cause}. {error.remedy}"
            text = f"This is the level as it was. It has changed on disk, and can't be read. {why}"
            self._draw_strip(surface, text, theme.TEXT, _ALARM)
        elif self.problem:
            # A remedy that names an option is for the command line.
            remedy = "" if "--" in self.problem.remedy else f" {self.problem.remedy}"
            self._draw_strip(surface, f"Not playable yet: {self.problem.cause}.{remedy}", theme.TEXT, _ALARM)
        elif not self.canvas:
            text = (
                f"A level of {self.desk.game.name} has no tiles: change its settings, and try them with F2."
            )
            self._draw_strip(surface, text, theme.TEXT, _SHADE, "bottom")

    def _share_main_area(self) -> None:
        height = min(panel.HEIGHT, self._main.height * 2 // 5) * self.desk.playtester.active
        self.area, below = split_off_bottom(self._main, height)
        self.desk.stage.area = self.area
        if self.canvas:
            self.canvas.area = self.area
        if self.panel:
            self.panel.area = below

    def _begin(self, level: Level) -> Episode | None:
        """Checks the level. One without a canvas is shown as its first frame."""
        world = self.desk.rehearsal.run(level)
        return None if self.canvas else Episode(level, world=world)

    def _draw_strip(
        self, surface: pygame.Surface, text: str, ink: Colour, paper: Colour, edge: str = "top"
    ) -> None:
        image = theme.paragraph(text, self.area.width - 24, ink)
        strip = self.area.move_to(height=image.height + 14).move_to(**{edge: getattr(self.area, edge)})
        tint(surface, paper, strip)
        surface.blit(image, strip.move(12, 8))

    def _new(self) -> None:
        self._take_up(LevelEditor(blank_level(self.desk.game)))

    def _take_up(self, editor: LevelEditor) -> None:
        """In place of the level in hand, whose unsaved work the user has dealt with."""
        desk = self.desk
        if editor.game.name != desk.game.name:
            desk.before_dropping_source(lambda: setattr(desk, "successor", editor))
            return
        desk.editor, desk.newcomer = editor, None
        desk.playtester.put_away()
        self._share_main_area()
        if self.canvas:
            self.canvas.selection = Selection(editor)
            self.canvas.go_home()

    def _save(self, rename: bool = False) -> None:
        self.desk.save("level", self.desk.editor.home, self.desk.editor.save, rename)
