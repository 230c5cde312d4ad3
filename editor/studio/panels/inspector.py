"""The panel of live values: held controls, lights, the wait counter and every sensor."""

from collections.abc import Collection

import pygame

from gpagents.agents import Agent
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.theme import GAP, SMALL, shortened
from gpagents.engine.episode import Episode
from gpagents.games.drawing.shapes import SENSE_ON, font, write
from gpagents.games.vocabulary import Word
from gpagents.languages.machine import Machine
from gpagents.languages.program import Program
from gpagents.languages.tokens import sensors_in

_LINE = 20
_COLUMN = 190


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

    def height_for(self, width: int, most: int, agent: Agent) -> int:
        words = self._vocabulary
        has_chips = bool(words.controls or (isinstance(agent, Program) and (words.waits or words.lights)))
        rows = -(-len(self._vocabulary.sensors) // _columns(width))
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
    ) -> None:
        """Sensors that are `used` come first, and the others are dimmed."""
        room = theme.heading(surface, "LIVE VALUES", self.area, f"score {episode.world.s.score:.10g}")
        surface.set_clip(room)
        self._scrolled = max(0, min(self._scrolled, self._height - room.height))
        first = room.top - self._scrolled
        self._at = pygame.Vector2(room.left + GAP + 2, first + _LINE // 2)
        for index, word in enumerate(self._vocabulary.controls):
            self._chip(surface, word.name, bool(held >> index & 1), word.description)
        if machine is not None and self._vocabulary.waits:
            self._chip(surface, f"wait {machine.waiting}", machine.waiting > 0, "Frames still to idle.")
        if machine is not None and self._vocabulary.lights:
            self._at.x = (
                write(surface, "lights", (self._at.x + GAP, self._at.y), SMALL, theme.DIM, "midleft").right
                + 6
            )
            for light in range(self._vocabulary.lights):
                self._chip(surface, str(light), bool(machine.lights >> light & 1), f"light{light}", SENSE_ON)
        top = first if self._at.x == room.left + GAP + 2 else round(self._at.y) + _LINE
        self._height = self._draw_sensors(surface, room, top, episode, used) - first
        theme.scroll_bar(surface, room, self._scrolled, room.height, self._height)
        surface.set_clip(None)

    def _chip(
        self,
        surface: pygame.Surface,
        text: str,
        on: bool,
        meaning: str,
        colour: tuple[int, int, int] = theme.GREEN,
    ) -> None:
        width = max(_LINE, font(SMALL).size(text)[0] + 12)
        if self._at.x + width > self.area.right - GAP:
            self._at.update(self.area.left + GAP + 2, self._at.y + _LINE + 4)
        box = pygame.Rect(self._at.x, self._at.y - _LINE // 2, width, _LINE)
        pygame.draw.rect(surface, colour if on else theme.RAISED, box, border_radius=_LINE // 2)
        write(surface, text, box.center, SMALL, theme.BACK if on else theme.DIM, "center")
        self._at.x += width + 4
        if box.clip(self.area).collidepoint(self._desk.ui.pointer):
            self._desk.hover = meaning

    def _draw_sensors(
        self, surface: pygame.Surface, room: pygame.Rect, top: int, episode: Episode, used: Collection[int]
    ) -> int:
        """Returns the bottom of the last row."""
        sensors, readings = self._vocabulary.sensors, episode.sensors().tolist()
        order = sorted(range(len(sensors)), key=lambda index: (index not in used, bool(sensors[index].group)))
        columns = _columns(room.width)
        width = (room.width - GAP - 4) // columns
        for place, index in enumerate(order):
            row, column = divmod(place, columns)
            cell = pygame.Rect(room.left + GAP + column * width, top + row * _LINE, width - GAP, _LINE - 2)
            if cell.colliderect(room):
                self._draw_sensor(surface, cell, sensors[index], readings[index], index in used or not used)
        return top + _LINE * -(-len(order) // columns)

    def _draw_sensor(
        self, surface: pygame.Surface, cell: pygame.Rect, word: Word, reading: float, bright: bool
    ) -> None:
        low, high = word.bounds
        share = min(1, max(0, (reading - low) / ((high - low) or 1)))
        surface.fill(theme.BACK, cell)
        surface.fill(
            theme.SELECTED if bright else theme.RAISED, (cell.topleft, (cell.width * share, cell.height))
        )
        value = f"{reading:.0f}" if reading.is_integer() else f"{reading:.2f}"
        ink = theme.TEXT if bright else theme.DIM
        shown = value if word.numeric else "yes" if reading else "no"
        write(surface, shown, (cell.right - 4, cell.centery), SMALL, ink, "midright")
        write(
            surface,
            shortened(word.name, cell.width - 46, SMALL),
            (cell.left + 4, cell.centery),
            SMALL,
            ink,
            "midleft",
        )
        if cell.clip(self.area).collidepoint(self._desk.ui.pointer):
            self._desk.hover = f"{word.name}: {word.description}"
