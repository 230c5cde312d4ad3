"""Lines of source in colour, with their numbers, in a panel that scrolls."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import pygame

from gpagents.editor.documents.text_buffer import Spot
from gpagents.editor.studio import theme
from gpagents.games.drawing.shapes import Colour, Face, font, lettering, write
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.highlighting import pieces_of, word_kinds

LINE = 19
SIZE = 13
_MONO: Face = "DejaVuSansMono"
_COLOURS = {
    "comment": (122, 134, 160),
    "number": theme.AMBER,
    "keyword": theme.VIOLET,
    "action": theme.GREEN,
    "sensor": theme.BLUE,
    "word": theme.TEXT,
    "plain": theme.DIM,
}
_THUMB = 10
_LONGEST = 1000
"""Columns past this aren't drawn."""


class CodeView:
    def __init__(self, vocabulary: Vocabulary, gutter: int = 0) -> None:
        """`gutter` is the room in pixels between the numbers and the text. With 0 there are no numbers."""
        self._kinds = word_kinds(vocabulary)
        self._image = lru_cache(512)(self._coloured)
        self._gutter, self._advance = gutter, font(SIZE, _MONO).size("0")[0]
        self.area = pygame.Rect(0, 0, 1, 1)
        self.lines: Sequence[str] = ()
        self.top = self.left = 0
        """The first row and column in sight."""
        self._dragging: Literal["down", "across"] | None = None

    @property
    def rows(self) -> range:
        """Those in sight."""
        self.top = max(0, min(self.top, len(self.lines) - self.area.height // LINE))
        return range(self.top, min(len(self.lines), self.top + self.area.height // LINE))

    @property
    def numbers_right(self) -> int:
        digits = max(2, len(str(len(self.lines))))
        return self.area.left + (12 + self._advance * digits if self._gutter else 2)

    @property
    def text_area(self) -> pygame.Rect:
        left = self.numbers_right + self._gutter + theme.GAP
        return pygame.Rect(left, self.area.top, self.area.right - left - _THUMB, self.area.height)

    def row_area(self, row: int) -> pygame.Rect:
        return pygame.Rect(self.area.left, self.area.top + (row - self.top) * LINE, self.area.width, LINE)

    @property
    def columns(self) -> int:
        """How many are in sight."""
        return self.text_area.width // self._advance

    def width_of(self, columns: int) -> int:
        return columns * self._advance

    def x_of(self, column: int) -> int:
        return self.text_area.left + (column - self.left) * self._advance

    def spot_at(self, pixel: tuple[int, int]) -> Spot:
        column = self.left + round((pixel[0] - self.text_area.left) / self._advance)
        return Spot(self.top + (pixel[1] - self.area.top) // LINE, column)

    def reveal(self, row: int, column: int | None = None, margin: int = 0) -> None:
        shown = self.area.height // LINE
        self.top = min(max(self.top, row + margin - shown + 1), row - margin)
        if column is not None:
            self.left = max(0, min(max(self.left, column - self.columns + 2), column - 8))

    def scroll(self, event: pygame.Event, pointer: tuple[int, int]) -> bool:
        """Follow the wheel and the scroll bars. Returns whether the event was theirs."""
        inside = self.area.collidepoint(pointer)
        if event.type == pygame.MOUSEWHEEL and inside:
            self.top, self.left = self.top - 3 * event.y, max(0, self.left + 4 * event.x)
            return True
        (x, y), text = pointer, self.text_area
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and inside:
            self._dragging = "down" if x >= text.right else "across" if y >= text.bottom - _THUMB else None
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = None
        if self._dragging == "down":
            self.top = (y - text.top) * len(self.lines) // text.height - len(self.rows) // 2
        elif self._dragging == "across":
            widest = self._widest
            self.left = max(
                0, min((x - text.left) * widest // text.width - self.columns // 2, widest - self.columns)
            )
        return self._dragging is not None

    @property
    def _widest(self) -> int:
        return max((len(self.lines[row]) for row in self.rows), default=0)

    def shade(
        self, surface: pygame.Surface, row: int, first: int, last: int, colour: Colour, outline: int = 0
    ) -> None:
        """Put a colour behind some columns of a row. Call it before `draw`."""
        box = self.row_area(row)
        box.left, box.width = self.x_of(first) - 2, (last - first) * self._advance + 4
        pygame.draw.rect(surface, colour, box.clip(self.text_area.inflate(4, 0)), outline, 3)

    def draw(self, surface: pygame.Surface) -> None:
        text_area, right = self.text_area, self.numbers_right
        window = pygame.Rect(self.left * self._advance, 0, text_area.width, LINE)
        for row in self.rows:
            box = self.row_area(row)
            if self._gutter:
                write(
                    surface, str(row + 1), (right, box.centery), theme.SMALL, theme.FAINT, "midright", _MONO
                )
            surface.blit(self._image(self.lines[row][:_LONGEST]), (text_area.left, box.top), window)
        theme.scroll_bar(surface, self.area, self.top, len(self.rows), len(self.lines))
        widest = max(self.left + self.columns, self._widest)
        theme.scroll_bar(surface, text_area, self.left, self.columns, widest, level=True)

    def _coloured(self, line: str) -> pygame.Surface:
        image = pygame.Surface((len(line) * self._advance + 1, LINE), pygame.SRCALPHA)
        glyphs = ((char, _COLOURS[kind]) for kind, text in pieces_of(line, self._kinds) for char in text)
        # A glyph at a time keeps the columns exact, whatever the font's fractional advance.
        for column, (char, colour) in enumerate(glyphs):
            if not char.isspace():
                image.blit(lettering(char, SIZE, colour, _MONO), (column * self._advance, 2))
        return image
