"""A level's name and settings, as a form made from the game's declarations."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import pygame
from pygame_gui.elements import UIButton, UILabel, UIScrollingContainer, UITextEntryLine

from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP, ROW, shortened
from gpagents.errors import InputError, Place
from gpagents.games.settings import Setting

_SCROLL_BAR = 20
_NAME = Setting("name", "", "What the level is called.")


class _Row(NamedTuple):
    setting: Setting
    label: UILabel
    field: UIButton | UITextEntryLine


def _choices(setting: Setting) -> tuple[str, ...]:
    return ("yes", "no") if isinstance(setting.default, bool) else setting.choices


def _spelt(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


class SettingsPanel:
    """A field is taken in when the focus leaves it. A setting with few values is a button that cycles."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.area = pygame.Rect(0, 0, 1, 1)
        self.rows: list[_Row] = []
        self._container: UIScrollingContainer | None = None
        self._shown: dict[str, str] = {}

    def lay_out(self, area: pygame.Rect) -> None:
        self.kill()
        self.area, ui = area, self._desk.ui
        room = pygame.Rect(area.left + GAP, area.top + ROW, area.width - GAP, area.height - ROW - GAP // 2)
        self._container = container = UIScrollingContainer(room, ui, allow_scroll_x=False)
        settings, width = (_NAME, *self._desk.game.settings), room.width - _SCROLL_BAR - 4
        container.set_scrollable_area_dimensions((width, len(settings) * (ROW + 2)))
        for index, setting in enumerate(settings):
            left = pygame.Rect(2, index * (ROW + 2), 60 if setting is _NAME else width * 3 // 5, ROW)
            right = pygame.Rect(left.topright, (width - left.right, ROW))
            label = UILabel(left, shortened(setting.name, left.width - 4), ui, container)
            field = (
                UIButton(right, "", ui, container, command=self._cycler(setting))
                if _choices(setting)
                else UITextEntryLine(right, ui, container)
            )
            self.rows.append(_Row(setting, label, field))

    def kill(self) -> None:
        self.settle()
        if self._container is not None:
            self._container.kill()
        self._container, self.rows, self._shown = None, [], {}

    def settle(self) -> None:
        if self._desk.ui.typing and any(row.field.is_focused for row in self.rows):
            self._desk.ui.blur()
        self.update()

    def update(self) -> None:
        for setting, _, field in self.rows:
            if isinstance(field, UITextEntryLine):
                if field.is_focused:
                    continue
                if field.get_text() != self._shown.get(setting.name, ""):
                    self._shown[setting.name] = field.get_text()
                    self._set(setting, field.get_text())
            if (text := self._value(setting)) != self._shown.get(setting.name):
                self._shown[setting.name] = text
                field.set_text(text)

    def draw(self, surface: pygame.Surface) -> None:
        theme.heading(surface, "SETTINGS", self.area)
        pointer = self._desk.ui.pointer
        for setting, label, field in self.rows if self.area.collidepoint(pointer) else ():
            if label.rect.union(field.rect).collidepoint(pointer):
                default = f" Give {setting.expects}; the default is {_spelt(setting.default)}."
                self._desk.hover = setting.description + default * (setting is not _NAME)

    def _value(self, setting: Setting) -> str:
        level = self._desk.editor.level
        text = level.name if setting is _NAME else level.settings.get(setting.name, _spelt(setting.default))
        with suppress(InputError):
            text = _spelt(setting.read(text, Place(""))) if _choices(setting) else text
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
            choices, text = _choices(setting), self._value(setting)
            self._set(setting, choices[([*choices, text].index(text) + 1) % len(choices)])

        return cycle
