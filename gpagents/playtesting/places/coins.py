"""Which coins the moves of an exploration take, and whether a run that took one could still be won."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.levels.model import Point
from gpagents.playtesting.moves.playing import Arrival

_MOST_WATCHED = 62
"""A move reports its coins as the bits of one number."""
_REACH = 32
"""In cells along x: further than a move carries."""


class Coins:
    """`marks` is what the game's `coin_marks` gives."""

    def __init__(self, marks: Mapping[Point, tuple[int, int]]) -> None:
        self.cells = sorted(marks)
        self._positions = np.array(self.cells, float).reshape(-1, 3)
        self._columns = self._positions[:, 0].copy()
        self.marks = np.array([marks[cell] for cell in self.cells], np.int32).reshape(-1, 2)
        self._arrivals: defaultdict[int, list[Arrival]] = defaultdict(list)

    def around(self, cell: Point) -> NDArray[np.intp]:
        """The indices of the coins that moves from a cell should watch."""
        first, last = self._columns.searchsorted((cell.x - _REACH, cell.x + _REACH))
        if last - first <= _MOST_WATCHED:
            return np.arange(first, last)
        distances = np.abs(self._positions[first:last] - cell).sum(1)
        return np.asarray(first + np.argsort(distances, kind="stable")[:_MOST_WATCHED])

    def note(self, watched: Sequence[int], bits: int, end: Arrival) -> None:
        while bits:
            self._arrivals[watched[bits.bit_length() - 1]].append(end)
            bits ^= 1 << bits.bit_length() - 1

    def note_all(self, values: NDArray[np.int32], end: Arrival) -> None:
        """Those that are taken by the marks of a whole level."""
        for coin in np.flatnonzero(values[self.marks[:, 0]] & self.marks[:, 1]).tolist():
            self._arrivals[coin].append(end)

    def not_won(self, can_win: Callable[[Arrival], bool]) -> tuple[list[Point], list[Point]]:
        """The coins that were taken only on runs that can't be won, and those that were never taken."""
        left = [coin for coin in range(len(self.cells)) if not any(map(can_win, self._arrivals[coin]))]
        taken = [self.cells[coin] for coin in left if self._arrivals[coin]]
        return taken, [self.cells[coin] for coin in left if not self._arrivals[coin]]
