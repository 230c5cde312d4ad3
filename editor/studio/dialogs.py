"""Questions to the user, with fields to fill in."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pygame
from pygame_gui import UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION, UI_SELECTION_LIST_NEW_SELECTION
from pygame_gui.elements import UIButton, UILabel, UIPanel, UISelectionList, UITextBox, UITextEntryLine

from gpagents.editor.studio.commands import chord_of
from gpagents.editor.studio.theme import GAP, ROW, paragraph
from gpagents.editor.studio.widgets import Manager, button_width, thunk

Answer = Callable[[Mapping[str, str]], object]
"""Is given the text of each field."""

_WIDTH, _LABEL_WIDTH, _LIST_HEIGHT = 480, 110, 190


class Choice(NamedTuple):
    """A field with few values."""

    value: str
    values: Sequence[str]


Fields = Mapping[str, str | Choice]


class _ChoiceButton(UIButton):
    """A click or Space gives the next value."""

    def __init__(self, place: pygame.Rect, choice: Choice, manager: Manager, panel: UIPanel) -> None:
        self._values = choice.values
        super().__init__(place, choice.value, manager, panel, command=self.turn)

    def focus(self) -> None:
        self.is_focused = True
        self.select()  # type: ignore[no-untyped-call]

    def unfocus(self) -> None:
        self.is_focused = False
        self.unselect()  # type: ignore[no-untyped-call]

    def turn(self) -> None:
        self.set_text(self._values[(self._values.index(self.text) + 1) % len(self._values)])

    def get_text(self) -> str:
        return self.text


class Dialog:
    """A question. Enter gives the first answer, Esc cancels, and without fields so does an initial."""

    def __init__(
        self,
        manager: Manager,
        title: str,
        message: str,
        answers: Mapping[str, Answer],
        fields: Fields,
        offers: Mapping[str, str],
    ) -> None:
        """`offers` are listed below the fields by name. A click on one puts its text in the first field."""
        self.title, self.message, self._manager, self._answers = title, message, manager, answers
        self._offered = offers
        edge, inner = 2 * GAP, _WIDTH - 4 * GAP
        text_height = paragraph(message, inner - 20).height * 5 // 4 + GAP
        height = 2 * edge + text_height + (2 + len(fields)) * (ROW + GAP)
        list_height = max(2 * ROW, min(_LIST_HEIGHT, manager.window_resolution[1] - height)) * bool(offers)
        area = pygame.Rect(0, 0, _WIDTH, height + list_height)
        area.center = pygame.Rect((0, 0), manager.window_resolution).center
        self.panel = panel = UIPanel(area, 20, manager)
        UILabel(pygame.Rect(edge, edge, inner, ROW), title, manager, panel, object_id="#heading")
        top = edge + ROW + GAP
        text = html.escape(message, quote=False).replace("\n", "<br>")
        UITextBox(text, pygame.Rect(edge, top, inner, text_height), manager, container=panel)
        top += text_height
        self.fields: dict[str, UITextEntryLine | _ChoiceButton] = {}
        for name, value in fields.items():
            UILabel(pygame.Rect(edge, top, _LABEL_WIDTH, ROW), name, manager, panel)
            place = pygame.Rect(edge + _LABEL_WIDTH, top, inner - _LABEL_WIDTH, ROW)
            self.fields[name] = (
                _ChoiceButton(place, value, manager, panel)
                if isinstance(value, Choice)
                else UITextEntryLine(place, manager, panel, initial_text=value)
            )
            top += ROW + GAP
        if offers:
            place = pygame.Rect(edge, top, inner, list_height - GAP)
            self.offers = UISelectionList(place, list(offers), manager, container=panel)
            top += list_height
        right = edge + inner
        for name in reversed([*answers, "Cancel"]):
            place = pygame.Rect(0, top + GAP // 2, max(84, button_width(name)), ROW)
            place.right, right = right, right - place.width - GAP
            button = UIButton(place, name, manager, panel, command=thunk(self.answer, name))
        button.select()
        self._focus(0)

    @property
    def open(self) -> bool:
        return bool(self.panel.alive())

    def answer(self, name: str) -> None:
        values = {label: field.get_text().strip() for label, field in self.fields.items()}
        self._manager.blur()
        self.panel.kill()
        if name in self._answers:
            self._answers[name](values)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and not event.repeat and self._press(chord_of(event)):
            return
        if event.type in (UI_SELECTION_LIST_NEW_SELECTION, UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION):
            next(iter(self.fields.values())).set_text(self._offered[event.text])
        if event.type == UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION:
            self._press("return")
        elif event.type != pygame.MOUSEBUTTONDOWN or self.panel.rect.collidepoint(event.pos):
            self._manager.process_events(event)

    def _press(self, chord: str) -> bool:
        """Returns whether the key is used up."""
        by_key = {} if self.fields else {name[0].lower(): name for name in self._answers}
        by_key |= {"return": next(iter(self._answers)), "escape": "Cancel"}
        fields = list(self.fields.values())
        at = [*(field.is_focused for field in fields), True].index(True)
        if chord in by_key:
            self.answer(by_key[chord])
        elif chord in ("tab", "shift+tab"):
            self._focus(at + (1 if chord == "tab" else -1))
        elif chord == "space" and at < len(fields) and isinstance(field := fields[at], _ChoiceButton):
            field.turn()
        else:
            return False
        return True

    def _focus(self, index: int) -> None:
        self._manager.blur()
        if fields := list(self.fields.values()):
            field = fields[index % len(fields)]
            self._manager.set_focus_set({field})
            if isinstance(field, UITextEntryLine):
                field.select_range, field.edit_position = [0, len(field.get_text())], len(field.get_text())
