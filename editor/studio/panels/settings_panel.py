"""A level's name and settings, as a form made from the game's declarations."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import pygame
from pygame_gui.core import UIElement
from pygame_gui.elements import UIButton, UILabel, UIScrollingContainer, UITextEntryLine

from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP, ROW, shortened
from gpagents.errors import InputError, Place
from gpagents.games.settings import Setting, Settings, defaults_of, spelt

_SCROLL_BAR = 20
_MARGIN = 12
"""Left of the labels, for the dots on the settings that the level states."""
_NAME = Setting("name", "", "What the level is called.")


class _Row(NamedTuple):
    setting: Setting
    label: UILabel
    field: UIButton | UITextEntryLine
    heading: str
    """That it is folded under, if any."""


def choices_of(setting: Setting) -> tuple[str, ...]:
    return ("yes", "no") if isinstance(setting.default, bool) else setting.choices


class SettingsPanel:
    """A field is taken in when the focus leaves it. A setting with few values is a button that cycles.

    A setting that the level doesn't state shows its default, which follows the preset.
    """

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.area = pygame.Rect(0, 0, 1, 1)
        self.rows: list[_Row] = []
        self.headings: dict[str, UIButton] = {}
        self._unfolded = ""
        """One heading at a time, so that the others stay near."""
        self._container: UIScrollingContainer | None = None
        self._shown: dict[str, str] = {}

    def lay_out(self, area: pygame.Rect) -> None:
        self.kill()
        self.area, ui = area, self._desk.ui
        room = pygame.Rect(area.left + GAP, area.top + ROW, area.width - GAP, area.height - ROW - GAP // 2)
        self._container = container = UIScrollingContainer(room, ui, allow_scroll_x=False)
        settings, width = (_NAME, *self._desk.game.settings), room.width - _SCROLL_BAR - 4
        heading = ""
        for setting in settings:
            if setting.heading:
                heading, place = setting.heading, pygame.Rect(2, 0, width - 2, ROW)
                self.headings[heading] = UIButton(
                    place, heading, ui, container, object_id="#fold", command=self._folder(heading)
                )
            left = pygame.Rect(_MARGIN, 0, 60 if setting is _NAME else width * 3 // 5 - _MARGIN, ROW)
            right = pygame.Rect(left.topright, (width - left.right, ROW))
            label = UILabel(left, shortened(setting.name, left.width - 4), ui, container)
            field = (
                UIButton(right, "", ui, container, command=self._cycler(setting))
                if choices_of(setting)
                else UITextEntryLine(right, ui, container)
            )
            self.rows.append(_Row(setting, label, field, heading))
        self._stack()

    def kill(self) -> None:
        self.settle()
        if self._container is not None:
            self._container.kill()
        self._container, self.rows, self.headings, self._shown = None, [], {}, {}

    def settle(self) -> None:
        if self._desk.ui.typing and any(row.field.is_focused for row in self.rows):
            self._desk.ui.blur()
        self.update()

    def update(self) -> None:
        defaults = self._defaults()
        for setting, _, field, _ in self.rows:
            if isinstance(field, UITextEntryLine):
                if field.is_focused:
                    continue
                if field.get_text() != self._shown.get(setting.name, ""):
                    self._shown[setting.name] = field.get_text()
                    self._set(setting, field.get_text())
            if (text := self._value(setting, defaults)) != self._shown.get(setting.name):
                self._shown[setting.name] = text
                field.set_text(text)
        stated = Counter(
            row.heading for row in self.rows if row.setting.name in self._desk.editor.level.settings
        )
        for heading, button in self.headings.items():
            count = f"  ({stated[heading]} set)" * bool(stated[heading])
            button.set_text(f"{'▾' if heading == self._unfolded else '▸'} {heading}{count}")

    def draw(self, surface: pygame.Surface) -> None:
        theme.heading(surface, "SETTINGS", self.area)
        pointer, room = self._desk.ui.pointer, self.area.inflate(0, -2 * ROW).move(0, ROW - GAP)
        for setting, label, field, _ in (row for row in self.rows if row.label.visible):
            dot = label.rect.left - _MARGIN // 2, label.rect.centery
            if setting.name in self._desk.editor.level.settings and room.collidepoint(dot):
                pygame.draw.aacircle(surface, theme.AMBER, dot, 2.5)
            if self.area.collidepoint(pointer) and label.rect.union(field.rect).collidepoint(pointer):
                self._desk.hover = setting.description
                if setting is not _NAME:
                    default = spelt(self._defaults()[setting.name])
                    self._desk.hover += f" Give {setting.expects}; the default is {default}."

    def _stack(self) -> None:
        """Put what isn't folded away in a column, and scroll to what has been unfolded."""
        assert self._container
        lines: list[tuple[UIElement, ...]] = []
        folded: list[UIElement] = []
        for setting, label, field, heading in self.rows:
            if setting.heading:
                lines.append((self.headings[heading],))
            if heading in ("", self._unfolded):
                lines.append((label, field))
            else:
                folded += label, field
        for widget in folded:
            widget.hide()
        for index, widgets in enumerate(lines):
            for widget in widgets:
                widget.set_relative_position((widget.relative_rect.left, index * (ROW + 2)))
                widget.show()
        window, height = self._container.rect, len(lines) * (ROW + 2)
        # A container that shrinks keeps its offset, even once it has no scroll bar to undo that.
        self._container.scrollable_container.set_relative_position((0, 0))
        self._container.set_scrollable_area_dimensions((window.width - _SCROLL_BAR - 4, height))
        if self._unfolded and height > window.height and (bar := self._container.vert_scroll_bar):
            bar.set_scroll_from_start_percentage(self.headings[self._unfolded].relative_rect.top / height)

    def _folder(self, heading: str) -> Callable[[], None]:
        def fold() -> None:
            self._unfolded = "" if heading == self._unfolded else heading
            self._stack()

        return fold

    def _defaults(self) -> Settings:
        game = self._desk.game
        return defaults_of(game.settings, self._desk.editor.level.settings, game.name)

    def _value(self, setting: Setting, defaults: Settings) -> str:
        level = self._desk.editor.level
        text = (
            level.name
            if setting is _NAME
            else level.settings.get(setting.name, spelt(defaults[setting.name]))
        )
        with suppress(InputError):
            text = spelt(setting.read(text, Place(""))) if choices_of(setting) else text
        return shortened(text, 10_000)

    def _set(self, setting: Setting, text: str) -> None:
        try:
            if setting is _NAME:
                self._desk.editor.rename(text)
            else:
                self._desk.editor.set(setting.name, text)
        except InputError as error:
            self._desk.complain(error)

    def _cycler(self, setting: Setting) -> Callable[[], None]:
        def cycle() -> None:
            defaults = self._defaults()
            choices, text = choices_of(setting), self._value(setting, defaults)
            choice = choices[([*choices, text].index(text) + 1) % len(choices)]
            # Clicking round to the default again must not leave a value that would override a later preset.
            is_new = setting.name not in self._desk.editor.saved.settings
            self._set(setting, "" if is_new and choice == spelt(defaults[setting.name]) else choice)

        return cycle
