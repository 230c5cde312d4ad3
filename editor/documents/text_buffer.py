"""Text with a caret, a selection and undo.

pygame_gui's text box lays the whole text out again for every key, which takes over 100 ms at 1,000 lines.
"""

import re
from typing import NamedTuple

from gpagents.editor.documents.history import History


class Spot(NamedTuple):
    """Between two characters. Both count from 0."""

    row: int
    column: int


class _Text(NamedTuple):
    lines: tuple[str, ...]
    caret: Spot


class TextBuffer:
    def __init__(self, text: str = "") -> None:
        first = _Text(tuple(text.split("\n")), Spot(0, 0))
        self._history = History(first, lambda earlier, _: 8 * len(earlier.lines))
        self.caret = self.anchor = first.caret
        """The selection lies between the two."""
        self._run = 0
        """Counts the caret's jumps, each of which ends a run of typing that is undone as one."""

    @property
    def lines(self) -> tuple[str, ...]:
        return self._history.present.lines

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def selection(self) -> str:
        first, last = sorted((self.caret, self.anchor))
        lines = list(self.lines[first.row : last.row + 1])
        lines[-1] = lines[-1][: last.column]
        lines[0] = lines[0][first.column :]
        return "\n".join(lines)

    def move_to(self, row: int, column: int, select: bool = False) -> None:
        row = min(max(row, 0), len(self.lines) - 1)
        self.caret = Spot(row, min(max(column, 0), len(self.lines[row])))
        self.anchor = self.anchor if select else self.caret
        self._run += 1

    def move_by(self, direction: int, select: bool = False, word: bool = False) -> None:
        """Go a character or a word to the right for 1, or to the left for -1."""
        self.move_to(*self._beside(direction, word), select)

    def select_all(self) -> None:
        self.move_to(0, 0)
        self.move_to(len(self.lines), len(self.lines[-1]), select=True)

    def insert(self, text: str) -> None:
        """Type or paste, in place of the selection."""
        first, last = sorted((self.caret, self.anchor))
        if not text and first == last:
            return
        lines = re.split(r"\r\n|\r|\n", self.lines[first.row][: first.column] + text)
        self.caret = self.anchor = Spot(first.row + len(lines) - 1, len(lines[-1]))
        lines[-1] += self.lines[last.row][last.column :]
        changed = (*self.lines[: first.row], *lines, *self.lines[last.row + 1 :])
        self._history.change(_Text(changed, self.caret), (self._run, first.row) if len(text) < 2 else None)

    def new_line(self) -> None:
        """Break the line, keeping its indent."""
        before = self.lines[self.caret.row][: self.caret.column]
        self.insert("\n" + before[: len(before) - len(before.lstrip())])

    def delete(self, direction: int, word: bool = False) -> None:
        """Delete the selection, or else what lies to the right for 1 or to the left for -1."""
        if self.caret == self.anchor:
            self.anchor = self._beside(direction, word)
        self.insert("")

    def replace_all(self, text: str) -> None:
        """One step that can be undone."""
        self._history.change(_Text(tuple(text.split("\n")), self.caret))
        self.move_to(*self.caret)

    def undo(self) -> None:
        caret = self._history.present.caret
        self._history.undo()
        self.move_to(*caret)

    def redo(self) -> None:
        self._history.redo()
        self.move_to(*self._history.present.caret)

    def _beside(self, direction: int, word: bool) -> Spot:
        row, column = self.caret
        passed = self.lines[row][column:] if direction > 0 else self.lines[row][:column][::-1]
        if step := re.match(r"\s*\w+|\s*\S|\s+" if word else ".", passed):
            return Spot(row, column + direction * step.end())
        if not 0 <= row + direction < len(self.lines):
            return self.caret
        return Spot(row + direction, 0 if direction > 0 else len(self.lines[row - 1]))
