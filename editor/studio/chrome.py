"""What surrounds every mode: the line of keys, notices, and the page of help."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Notice
from gpagents.editor.studio.theme import GAP, NORMAL, SMALL, keycap, shortened
from gpagents.games.drawing.shapes import Colour, font, tint, write

COMPILING = "A game is compiled when it is first used."
VEIL = (0, 0, 0, 150)

_PATIENCE_SECONDS = 0.15
_HELP_ROW = 24


def draw_hints(
    surface: pygame.Surface, area: pygame.Rect, hints: Sequence[tuple[str, str]], hover: str
) -> None:
    """As many keys as fit, or else what the pointer rests on."""
    surface.fill(theme.BACK, area)
    left = area.left + GAP
    if hover:
        write(
            surface,
            shortened(hover, area.width - 2 * GAP),
            (left, area.centery),
            NORMAL,
            theme.TEXT,
            "midleft",
        )
        return
    for key, meaning in hints:
        if left + font(SMALL).size(key + meaning)[0] + 24 > area.right:
            break
        left = keycap(surface, key, (left, area.centery)).right + 5
        left = write(surface, meaning, (left, area.centery), SMALL, theme.DIM, "midleft").right + 14


def draw_notice(surface: pygame.Surface, area: pygame.Rect, notice: Notice) -> None:
    text = theme.paragraph(notice.text, area.width - 8 * GAP, notice.colour)
    plate = text.get_bounding_rect().move_to(height=text.height).inflate(3 * GAP, 2 * GAP)
    plate.midbottom = area.centerx, area.bottom - 2 * GAP
    _draw_plate(surface, plate)
    surface.blit(text, plate.move(3 * GAP // 2, GAP))


def draw_waiting(surface: pygame.Surface, area: pygame.Rect, excuse: str, seconds: float) -> None:
    """A plate with a turning wheel, unless the wait is still too short to notice."""
    if seconds > _PATIENCE_SECONDS:
        text = theme.paragraph(excuse, area.width - 12 * GAP)
        plate = text.get_bounding_rect().move_to(height=text.height).inflate(8 * GAP, 3 * GAP)
        _draw_plate(surface, plate := plate.move_to(center=area.center))
        surface.blit(text, plate.move(6 * GAP, 3 * GAP // 2))
        for spoke in range(8):
            dot = pygame.Vector2(plate.left + 3 * GAP, plate.centery) + pygame.Vector2(9, 0).rotate(
                45 * spoke
            )
            colour = pygame.Color(theme.TEXT).lerp(theme.RAISED, (seconds - spoke / 8) % 1)
            pygame.draw.aacircle(surface, colour, dot, 2.5)


def _draw_plate(surface: pygame.Surface, plate: pygame.Rect, colour: Colour = theme.BACK) -> None:
    pygame.draw.rect(surface, colour, plate, border_radius=GAP)
    pygame.draw.rect(surface, theme.LINE, plate, 1, GAP)


def _widest(texts: Iterable[str]) -> int:
    return max(font(SMALL).size(text)[0] for text in texts)


class _Column(NamedTuple):
    title: str
    commands: Sequence[Command]

    @property
    def key_width(self) -> int:
        return _widest(command.key_name for command in self.commands) + 2 * GAP + 2

    @property
    def width(self) -> int:
        return self.key_width + _widest(command.description for command in self.commands) + 2 * GAP


def draw_help(surface: pygame.Surface, sections: dict[str, Sequence[Command]], number: int) -> int:
    """Each section in one column or more. Draws the page with this number, and returns how many there are."""
    most_rows, columns = (surface.height - 100) // _HELP_ROW, list[_Column]()
    for title, commands in sections.items():
        listed = [command for command in commands if command.keys and command.description]
        rows = math.ceil(len(listed) / math.ceil(len(listed) / most_rows))
        columns += [_Column(title, listed[at : at + rows]) for at in range(0, len(listed), rows)]
    pages: list[list[_Column]] = []
    for column in columns:
        if not pages or sum(each.width for each in [*pages[-1], column]) + 2 * GAP > surface.width:
            pages.append([])
        pages[-1].append(column)
    shown = pages[min(number, len(pages)) - 1]
    height = _HELP_ROW * (max(len(each.commands) for each in shown) + (len(pages) > 1)) + 64
    page = pygame.Rect(0, 0, sum(each.width for each in shown) + 2 * GAP, height)
    page.center = surface.get_rect().center
    tint(surface, VEIL, surface.get_rect())
    _draw_plate(surface, page, theme.PANEL)
    left = page.left + 2 * GAP
    for column in shown:
        write(surface, column.title, (left, page.top + 16), 16, theme.TEXT, face="DejaVuSans-Bold")
        text_left = left + column.key_width
        for row, command in enumerate(column.commands):
            middle = page.top + 60 + row * _HELP_ROW
            keycap(surface, command.key_name, (left, middle))
            write(surface, command.description, (text_left, middle), SMALL, theme.TEXT, "midleft")
        left += column.width
    if number < len(pages):
        write(
            surface,
            "F1 shows more",
            page.inflate(-4 * GAP, -2 * GAP).bottomright,
            SMALL,
            theme.AMBER,
            "bottomright",
        )
    return len(pages)
