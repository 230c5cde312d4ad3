"""The panel of live values: held controls, lights, the wait counter, axes, variables and every sensor."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pygame

from gpagents.agents import Agent
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP, SMALL, shortened
from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import SENSE_ON, Colour, font, write
from gpagents.games.vocabulary import Word
from gpagents.languages.machine import Machine
from gpagents.languages.program import Program
from gpagents.languages.tokens import sensors_in

_LINE = 20
_COLUMN = 190
_AXIS_BAR = (34, 68, 56)


class _Value(NamedTuple):
    name: str
    about: str
    text: str
    share: float
    """Of its range, for the bar behind it."""
    ink: Colour
    bar: Colour = theme.SELECTED


def _shown(number: float) -> str:
    if abs(number) >= 1e7 or 0 < abs(number) < 0.005:
        return f"{number:.2g}"
    return f"{number + 0.0:.0f}" if number.is_integer() else f"{number:.2f}"


def _value_of(word: Word, number: float, ink: Colour, bar: Colour = theme.SELECTED) -> _Value:
    low, high = word.bounds
    text = _shown(number) if word.numeric else "yes" if number else "no"
    return _Value(
        word.name, word.description, text, min(1, max(0, (number - low) / ((high - low) or 1))), ink, bar
    )


def sensors_of(agent: Agent) -> set[int]:
    """The sensors that an agent reads."""
    if not isinstance(agent, Program):
        return set(agent.sensors_read)
    return sensors_in(agent.tokens)


def _columns(width: int) -> int:
    return max(1, (width - GAP) // _COLUMN)


class Inspector:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._vocabulary = desk, desk.game.vocabulary
        self.area = pygame.Rect(0, 0, 1, 1)
        self._scrolled = self._height = 0
        """In pixels: how far it is scrolled, and all that it holds."""
        self._at = pygame.Vector2()
        """Where the next chip goes."""

    def height_for(self, width: int, most: int, agent: Agent, variables: int = 0) -> int:
        words = self._vocabulary
        has_chips = bool(words.controls or (isinstance(agent, Program) and (words.waits or words.lights)))
        rows = -(-(len(words.sensors) + len(words.axes) + variables) // _columns(width))
        return min(most, theme.ROW + has_chips * (theme.ROW + 4) + GAP + rows * _LINE)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and self.area.collidepoint(self._desk.ui.pointer):
            self._scrolled -= event.y * _LINE

    def draw(
        self,
        surface: pygame.Surface,
        episode: Episode,
        held: int,
        machine: Machine | None = None,
        used: Collection[int] = (),
        variables: Mapping[str, float] | None = None,
    ) -> None:
        """Sensors that are `used` come first, and the others are dimmed."""
        room = theme.heading(surface, "LIVE VALUES", self.area, f"score {episode.world.s.score:.10g}")
        surface.set_clip(room)
        self._scrolled = max(0, min(self._scrolled, self._height - room.height))
        first = room.top - self._scrolled
        self._at = pygame.Vector2(room.left + GAP + 2, first + _LINE // 2)
        slipped = episode.world.s.held ^ episode.world.s.held_meant if episode.slip else 0
        for index, word in enumerate(self._vocabulary.controls):
            box = self._chip(surface, word.name, bool(held >> index & 1), word.description)
            if slipped >> index & 1:
                pygame.draw.rect(surface, theme.RED, box, 2, _LINE // 2)
        if episode.slip and self._vocabulary.controls:
            meaning = "In the latest frame, the controls with a red ring didn't change as they were meant to."
            self._chip(surface, "slipped", bool(slipped), meaning, theme.RED)
        if machine is not None and self._vocabulary.waits:
            self._chip(surface, f"wait {machine.waiting}", machine.waiting > 0, "Frames still to idle.")
        if machine is not None and self._vocabulary.lights:
            self._wrap_for(GAP + font(SMALL).size("lights")[0] + 6 + _LINE)
            self._at.x = (
                write(surface, "lights", (self._at.x + GAP, self._at.y), SMALL, theme.DIM, "midleft").right
                + 6
            )
            for light in range(self._vocabulary.lights):
                self._chip(surface, str(light), bool(machine.lights >> light & 1), f"light{light}", SENSE_ON)
        top = first if self._at.x == room.left + GAP + 2 else round(self._at.y) + _LINE
        self._height = (
            self._draw_values(surface, room, top, self._values(episode, used, variables or {})) - first
        )
        theme.scroll_bar(surface, room, self._scrolled, room.height, self._height)
        surface.set_clip(None)

    def _wrap_for(self, width: int) -> None:
        if self._at.x + width > self.area.right - GAP:
            self._at.update(self.area.left + GAP + 2, self._at.y + _LINE + 4)

    def _chip(
        self,
        surface: pygame.Surface,
        text: str,
        on: bool,
        meaning: str,
        colour: tuple[int, int, int] = theme.GREEN,
    ) -> pygame.Rect:
        width = max(_LINE, font(SMALL).size(text)[0] + 12)
        self._wrap_for(width)
        box = pygame.Rect(self._at.x, self._at.y - _LINE // 2, width, _LINE)
        pygame.draw.rect(surface, colour if on else theme.RAISED, box, border_radius=_LINE // 2)
        write(surface, text, box.center, SMALL, theme.BACK if on else theme.DIM, "center")
        self._at.x += width + 4
        if box.clip(self.area).collidepoint(self._desk.ui.pointer):
            self._desk.hover = meaning
        return box

    def _values(
        self, episode: Episode, used: Collection[int], variables: Mapping[str, float]
    ) -> list[_Value]:
        sensors, readings = self._vocabulary.sensors, episode.sensors().tolist()
        axes = zip(self._vocabulary.axes, episode.axes().values(), strict=True)
        values = [_value_of(word, number, theme.GREEN, _AXIS_BAR) for word, number in axes]
        values += [_Value(name, "a variable.", _shown(n), 0, theme.AMBER) for name, n in variables.items()]
        for index in sorted(range(len(sensors)), key=lambda at: (at not in used, bool(sensors[at].group))):
            colours = (theme.TEXT, theme.SELECTED) if index in used or not used else (theme.DIM, theme.RAISED)
            values.append(_value_of(sensors[index], readings[index], *colours))
        return values

    def _draw_values(
        self, surface: pygame.Surface, room: pygame.Rect, top: int, values: Sequence[_Value]
    ) -> int:
        """Returns the bottom of the last row."""
        columns = _columns(room.width)
        width = (room.width - GAP - 4) // columns
        for place, value in enumerate(values):
            row, column = divmod(place, columns)
            cell = pygame.Rect(room.left + GAP + column * width, top + row * _LINE, width - GAP, _LINE - 2)
            if cell.colliderect(room):
                self._draw_value(surface, cell, value)
        return top + _LINE * -(-len(values) // columns)

    def _draw_value(self, surface: pygame.Surface, cell: pygame.Rect, value: _Value) -> None:
        surface.fill(theme.BACK, cell)
        surface.fill(value.bar, (cell.topleft, (cell.width * value.share, cell.height)))
        number = write(surface, value.text, (cell.right - 4, cell.centery), SMALL, value.ink, "midright")
        name = shortened(value.name, cell.width - max(46, number.width + 12), SMALL)
        write(surface, name, (cell.left + 4, cell.centery), SMALL, value.ink, "midleft")
        if cell.clip(self.area).collidepoint(self._desk.ui.pointer):
            self._desk.hover = f"{value.name}: {value.about}"
