"""Sets of cells: as a list, or as a rectangle of values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int64]
"""Rows of x and y."""

_BAND = 2**16
"""Cells worked on at a time, which keeps memory low."""


class Patch(NamedTuple):
    """A value for each cell of a rectangle, indexed `[y, x]`. Zero is nothing."""

    left: int
    top: int
    values: NDArray[Any]

    def trimmed(self) -> "Patch":
        """Without its empty edges. It must hold something."""
        ys, xs = (np.flatnonzero(self.values.any(axis=axis)).tolist() for axis in (1, 0))
        return Patch(self.left + xs[0], self.top + ys[0], self.values[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1])

    def corners(self) -> Cells:
        height, width = self.values.shape
        return np.array([(self.left, self.top), (self.left + width - 1, self.top + height - 1)])

    def cells(self, most: int | None = None) -> Cells:
        """Those that hold something, row by row."""
        y, x = np.divmod(np.flatnonzero(self.values)[:most], self.values.shape[1])
        return np.column_stack([x + self.left, y + self.top])

    def bands(self) -> Iterator[slice]:
        height, width = self.values.shape
        step = 1 + _BAND // width
        return (slice(y, y + step) for y in range(0, height, step))

    def within(self, other: "Patch") -> NDArray[Any]:
        """A view of the values where the two overlap."""
        x, y, (height, width) = other.left - self.left, other.top - self.top, other.values.shape
        return self.values[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
