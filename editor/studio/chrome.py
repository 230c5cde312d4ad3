"""What surrounds every mode: the line of keys, notices, and the page of help."""

from collections.abc import Sequence

import pygame

from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Notice
from gpagents.editor.studio.theme import GAP, NORMAL, SMALL, keycap, shortened
from gpagents.games.drawing.shapes import font, tint, write

_HELP_ROW = 24
_HELP_COLUMN = 460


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
    pygame.draw.rect(surface, theme.BACK, plate, border_radius=GAP)
    pygame.draw.rect(surface, theme.LINE, plate, 1, GAP)
    surface.blit(text, plate.move(3 * GAP // 2, GAP))


def draw_help(surface: pygame.Surface, sections: dict[str, Sequence[Command]]) -> None:
    """A column for each section."""
    listed = [[c for c in commands if c.keys and c.description] for commands in sections.values()]
    longest = max(map(len, listed))
    width = min(_HELP_COLUMN, (surface.width - 4 * GAP) // len(listed))
    pitch = min(_HELP_ROW, (surface.height - 64) // longest)
    page = pygame.Rect(0, 0, width * len(listed) + 2 * GAP, pitch * longest + 64)
    page.center = surface.get_rect().center
    tint(surface, (0, 0, 0, 150), surface.get_rect())
    pygame.draw.rect(surface, theme.PANEL, page, border_radius=GAP)
    pygame.draw.rect(surface, theme.LINE, page, 1, GAP)
    for column, (title, commands) in enumerate(zip(sections, listed, strict=True)):
        left = page.left + 2 * GAP + column * width
        write(surface, title, (left, page.top + 16), 16, theme.TEXT, face="DejaVuSans-Bold")
        for row, command in enumerate(commands):
            middle = page.top + 60 + row * pitch
            keycap(surface, command.key_name, (left, middle))
            text = shortened(command.description, width - 104, SMALL)
            write(surface, text, (left + 96, middle), SMALL, theme.TEXT, "midleft")
