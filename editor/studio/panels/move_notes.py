"""Beside each move of the latest `choose` in the source: why it was taken or dropped."""

from collections.abc import Sequence

import pygame

from gpagents.editor.debugging.choices import ImaginedMove
from gpagents.editor.studio import theme
from gpagents.editor.studio.panels.code_view import CodeView
from gpagents.editor.studio.panels.imagined_paths import colour_of
from gpagents.games.drawing.shapes import font, write

NOTE_WIDTH = 130
_SIZE = 11


def _underline(surface: pygame.Surface, code: CodeView, move: ImaginedMove) -> None:
    span, row = move.span, move.span.line - 1
    last = span.end_column - 1 if span.end_line == span.line else len(code.lines[row])
    left = code.x_of(span.column - 1)
    line = pygame.Rect(left, code.row_area(row).bottom - 2, code.x_of(last) - left, 1 + move.is_chosen)
    surface.fill(colour_of(move), line.clip(code.text_area))


def draw_move_notes(surface: pygame.Surface, code: CodeView, moves: Sequence[ImaginedMove]) -> None:
    """Notes stand at the right edge, those of one line side by side."""
    rows, area, rights = code.rows, code.text_area, dict[int, int]()
    for move in moves:
        if move.span.line - 1 in rows:
            _underline(surface, code, move)
    for move in reversed(moves):
        if move.line - 1 in rows:
            plate = code.row_area(move.line - 1).inflate(0, -2)
            plate.width = font(_SIZE).size(str(move))[0] + theme.GAP
            plate.right = rights.get(move.line, area.right)
            if plate.left >= area.left:
                pygame.draw.rect(surface, theme.BACK, plate, border_radius=4)
                write(surface, str(move), plate.center, _SIZE, colour_of(move), "center")
            rights[move.line] = plate.left - 2
