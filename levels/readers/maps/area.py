"""The cells that a level takes from its map, and which of them a shape covers."""

from collections.abc import Sequence

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.model import check_size
from gpagents.levels.readers.maps.document import Document
from gpagents.levels.readers.maps.patch import Cells, Patch
from gpagents.levels.readers.maps.shapes import Outline, Points

MAX_COVER_WORK = 2**26
"""Cells times corners, over all of a map's shapes."""
OFF_THE_GRID = 0.1
"""An edge that misses the grid by more than this many cells is approximated."""


class Area:
    def __init__(self, document: Document, drawn: Sequence[Cells], floors: Sequence[Outline]) -> None:
        """An infinite map ends where the cells in `drawn` do."""
        self._document, self._work = document, 0.0
        if document.infinite and drawn:
            every = np.concatenate(drawn)
            self.low, self.high = np.minimum(0, every.min(axis=0)), every.max(axis=0) + 1
            """The first cell, and the one past the last."""
            check_size(str(document.path), *(self.high - self.low).tolist())
        else:
            # A floor just below the map still bears the player. The sides are walls already.
            width, height = document.size
            has_floor = any(
                height - 0.5 < each.low[1] < height + 1 and each.high[0] - each.low[0] >= 1 for each in floors
            )
            self.low, self.high = np.zeros(2, int), np.array([width, height + has_floor])

    def spend(self, work: float) -> None:
        self._work += work
        if self._work > MAX_COVER_WORK:
            cause = "its shapes are too many or too large"
            raise InputError(self._document.path, cause, "Draw them on a tile layer.")

    def cover(self, outline: Outline) -> Cells | Patch:
        self.spend(outline.work(self.low, self.high))
        return outline.cover(self.low, self.high)

    def cells_under(self, outline: Outline) -> Cells:
        covered = self.cover(outline)
        return covered.cells() if isinstance(covered, Patch) else covered

    def swept(self, outline: Outline, travel: Points | None = None) -> Patch:
        """Every cell that the outline's box touches, anywhere on its path."""
        low, high = np.array([outline.low, outline.high]) + (0 if travel is None else travel)
        first = np.clip(np.floor(low + 0.01), self.low - 1, self.high).astype(int)
        size = np.maximum(np.clip(np.ceil(high - 0.01), self.low, self.high).astype(int) - first, 1)
        self.spend(float(size.prod()))
        return Patch(int(first[0]), int(first[1]), np.ones(size[::-1], bool))

    def above(self, outline: Outline) -> Patch | None:
        """The part of the row above the map that has the outline over it."""
        left, right = np.clip([np.floor(outline.low[0]), np.ceil(outline.high[0])], self.low[0], self.high[0])
        if outline.low[1] >= self.low[1] - OFF_THE_GRID or left == right:
            return None
        return Patch(int(left), int(self.low[1]) - 1, np.ones((1, int(right - left)), bool))

    def index(self, cells: Cells) -> tuple[Cells, Cells]:
        """Into the grid, for the cells that are on it."""
        x, y = (cells[((cells >= self.low) & (cells < self.high)).all(axis=1)] - self.low).T
        return y, x
