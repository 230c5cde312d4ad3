"""The debugger's source: what runs now, how often each line ran, breakpoints, and editing in place."""

import re
import time
from collections.abc import Sequence
from pathlib import Path

import pygame

from gpagents.editor.debugging.choices import ImaginedMove
from gpagents.editor.debugging.stack import StackEntry
from gpagents.editor.documents.source_editor import SourceEditor
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.panels.code_view import LINE, CodeView
from gpagents.editor.studio.panels.move_notes import NOTE_WIDTH, draw_move_notes
from gpagents.editor.studio.panels.typing_keys import edit_text
from gpagents.editor.studio.screens.screen import split_off_bottom
from gpagents.games.drawing.shapes import Colour, write
from gpagents.languages.operators import CHOICES, OPERATORS, Op, Type
from gpagents.languages.program import Span

ICONS: dict[int, tuple[str, Colour]] = {
    Op.START: ("▶", theme.GREEN),
    Op.STOP: ("■", theme.RED),
    Op.ACT: ("➜", theme.GREEN),
    Op.WAIT: ("◔", theme.AMBER),
    Op.LIGHT_ON: ("☀", theme.AMBER),
    Op.LIGHT_OFF: ("☾", theme.DIM),
    Op.GOTO: ("↪", theme.VIOLET),
    Op.END: ("⊘", theme.RED),
    Op.SEQUENCE: ("≡", theme.VIOLET),
    Op.ACT_BY: ("➜", theme.GREEN),
    Op.WAIT_UNTIL: ("◔", theme.AMBER),
    Op.SET: ("=", theme.AMBER),
    Op.SET_AXIS: ("⇌", theme.GREEN),
    Op.DEFINE: ("ƒ", theme.VIOLET),
    Op.RETURN: ("↩", theme.VIOLET),
    **dict.fromkeys((Op.CALL, Op.GOSUB), ("↳", theme.VIOLET)),
    **dict.fromkeys((Op.WHILE, Op.REPEAT, Op.WHILE_LINE, Op.REPEAT_LINE), ("↻", theme.VIOLET)),
    **dict.fromkeys(CHOICES, ("⋔", theme.BLUE)),
    **dict.fromkeys((Op.WEND, Op.NEXT), ("↑", theme.VIOLET)),
    **{op: ("#", theme.AMBER) for op, operator in OPERATORS.items() if operator.type == Type.NUMBER},
}
CONDITION_ICON = ("◆", theme.BLUE)

_GUTTER = 62
_STACK_ROWS = 4
_NEXT, _ITS_LINE, _SUBTREE, _LATEST = (72, 54, 8), (44, 42, 40), (38, 42, 58), (34, 68, 56)
_WRONG = (84, 36, 44)
_HANDS_OFF_SECONDS = 3
"""After the user scrolls, the panel doesn't follow the program for this long."""


def _count(runs: int) -> str:
    for unit, size in (("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if runs >= 10 * size:
            return f"{runs // size}{unit}"
    return str(runs)


class SourcePanel:
    def __init__(self, desk: Desk, source: SourceEditor) -> None:
        self._desk, self._source = desk, source
        self.code = CodeView(desk.game.vocabulary, _GUTTER)
        self.area = pygame.Rect(0, 0, 1, 1)
        self.typing = False
        self._selecting = False
        self._followed: Span | None = None
        self._scrolled = 0.0

    @property
    def wanted_width(self) -> int:
        """For the longest line of code; comments may run off."""
        code = (re.split("[;#]", line)[0].rstrip() for line in self._source.buffer.lines)
        notes = NOTE_WIDTH * bool(self._source.debugger.choices)
        return 2 * _GUTTER + self.code.width_of(max(map(len, code))) + notes

    def follow(self) -> None:
        """Bring the current instruction into sight again."""
        self._followed, self._scrolled = None, 0

    def handle(self, event: pygame.Event) -> bool:
        buffer, code = self._source.buffer, self.code
        if code.scroll(event, self._desk.ui.pointer):
            self._scrolled = time.monotonic()
            return True
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._click(event)
        if event.type == pygame.MOUSEBUTTONUP:
            self._selecting = False
        if event.type == pygame.MOUSEMOTION and self._selecting:
            buffer.move_to(*code.spot_at(event.pos), select=True)
        elif self.typing and event.type == pygame.TEXTINPUT:
            buffer.insert(event.text)
        elif not (self.typing and event.type == pygame.KEYDOWN) or not edit_text(
            buffer, event, self._desk.host, len(code.rows)
        ):
            return False
        code.lines = buffer.lines
        code.reveal(*buffer.caret)
        return True

    def _click(self, event: pygame.Event) -> bool:
        inside = self.code.area.collidepoint(event.pos)
        spot = self.code.spot_at(event.pos)
        if inside and event.pos[0] < self.code.text_area.left - 4:
            if line := self._source.running_line(spot.row + 1):
                self._source.debugger.toggle_breakpoint(line)
        elif event.button == pygame.BUTTON_LEFT:
            self.typing = self._selecting = inside
            if inside:
                self._source.buffer.move_to(*spot)
        return inside

    def draw(self, surface: pygame.Surface, moves: Sequence[ImaginedMove] = ()) -> None:
        source, code = self._source, self.code
        note = "Ctrl+Enter applies" if source.unapplied else "editing" if self.typing else "click to edit"
        code.area = theme.heading(surface, Path(source.name).name + " •" * source.unsaved, self.area, note)
        code.lines = source.buffer.lines
        if source.error:
            self._draw_error(surface)
        if source.debugger.listing and source.debugger.listing.has_stack:
            self._draw_stack(surface, source.debugger.stack)
        span = source.debugger.span
        in_use = self.typing or source.unapplied or time.monotonic() < self._scrolled + _HANDS_OFF_SECONDS
        if span and span != self._followed and not in_use:
            code.reveal(span.line - 1, margin=3)
            if span.end_column > code.columns + code.left or span.column < code.left:
                code.left = max(0, span.end_column - code.columns)
            self._followed = span
        spans = self._highlights()
        for row in code.rows:
            self._draw_row(surface, row, spans)
        code.draw(surface)
        if not self.typing and not source.unapplied:
            draw_move_notes(surface, code, moves)
        if self.typing:
            self._draw_caret(surface)
        elif code.area.collidepoint(pointer := self._desk.ui.pointer) and pointer[0] < code.text_area.left:
            self._desk.hover = "Click to set or clear a breakpoint. The number is how often the line has run."

    def _highlights(self) -> list[tuple[Span, Colour]]:
        """From back to front: the subtree at work, what ran in the latest frame, and what runs next."""
        debugger = self._source.debugger
        program, listing, position = debugger.program, debugger.listing, debugger.position
        if program is None or listing is None or position is None or (span := debugger.span) is None:
            return []
        parent = listing.parents[position]
        return [
            *([] if parent is None else [(program.spans[parent], _SUBTREE)]),
            *((debugger.span_of(at), _LATEST) for at in debugger.latest[:200]),
            *([] if debugger.episode.over else [(span, _NEXT)]),
        ]

    def _draw_row(self, surface: pygame.Surface, row: int, spans: list[tuple[Span, Colour]]) -> None:
        source, code, debugger = self._source, self.code, self._source.debugger
        line, box, text = source.running_line(row + 1), code.row_area(row), code.lines[row]
        here = [(span, colour) for span, colour in spans if line and span.line <= line <= span.end_line]
        if row + 1 == source.error_line:
            surface.fill(_WRONG, box)
        elif here and here[-1][1] == _NEXT:
            surface.fill(_ITS_LINE, box)
            surface.fill(theme.AMBER, (box.topleft, (3, box.height)))
        for span, colour in here:
            first = span.column - 1 if line == span.line else len(text) - len(text.lstrip())
            last = span.end_column - 1 if line == span.end_line else len(text)
            code.shade(surface, row, first, last, colour)
            if colour == _NEXT:
                code.shade(surface, row, first, last, theme.AMBER, outline=1)
        start, end = sorted((source.buffer.caret, source.buffer.anchor))
        if self.typing and start != end and start.row <= row <= end.row:
            first, last = start.column * (row == start.row), end.column if row == end.row else len(text) + 1
            code.shade(surface, row, first, last, theme.SELECTED)
        if line is None or debugger.listing is None or (runs := debugger.runs(line)) is None:
            return
        left = code.numbers_right
        write(
            surface, _count(runs), (left + 40, box.centery), 11, theme.DIM if runs else theme.LINE, "midright"
        )
        icon, ink = ICONS.get(debugger.listing.kinds[line], CONDITION_ICON)
        if line in debugger.breakpoints:
            pygame.draw.aacircle(surface, (226, 56, 66), (left + 54, box.centery), 8)
            ink = theme.TEXT
        write(surface, icon, (left + 54, box.centery), 11, ink, "center")

    def _draw_stack(self, surface: pygame.Surface, stack: list[StackEntry]) -> None:
        """Below the source, the innermost first. Its height is fixed, so that the source stays still."""
        self.code.area, box = split_off_bottom(self.code.area, theme.ROW + _STACK_ROWS * LINE + theme.GAP)
        hidden = len(stack) - _STACK_ROWS
        room = theme.heading(surface, "CALLS AND LOOPS", box, f"and {hidden} further out" * (hidden > 0))
        for row, entry in enumerate(stack[::-1][:_STACK_ROWS]):
            y, text = (
                room.top + row * LINE + LINE // 2,
                theme.shortened(str(entry), room.width - 90, theme.SMALL),
            )
            write(surface, text, (room.left + theme.GAP + 2, y), theme.SMALL, theme.TEXT, "midleft")
            write(
                surface, f"line {entry.line}", (room.right - theme.GAP, y), theme.SMALL, theme.DIM, "midright"
            )

    def _draw_caret(self, surface: pygame.Surface) -> None:
        row, column = self._source.buffer.caret
        if row in self.code.rows and column >= self.code.left:
            caret = pygame.Rect(self.code.x_of(column), self.code.row_area(row).top + 1, 2, 17)
            surface.fill(theme.TEXT, caret.clip(self.area))
        pygame.draw.rect(surface, theme.BLUE, self.area, 1)

    def _draw_error(self, surface: pygame.Surface) -> None:
        """Below the source, which gives up the room."""
        error = self._source.error
        assert error
        where = f"Line {error.place.line}: " if error.place.line else ""
        text = f"{where}{error.cause}. {error.remedy}\nThe last good program is still running."
        image = theme.paragraph(text, self.area.width - 2 * theme.GAP)
        self.code.area, box = split_off_bottom(self.code.area, image.height + 2 * theme.GAP)
        surface.fill(_WRONG, box)
        surface.blit(image, (box.left + theme.GAP, box.top + theme.GAP))
