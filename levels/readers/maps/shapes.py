"""The geometry of a map's objects: their outlines, and the cells that those cover."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gpagents.levels.readers.maps.patch import Cells, Patch

Points = NDArray[np.float64]

_TRACING_COST = 100
"""Of a cell along a line, against a cell within a shape."""
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


@dataclass(frozen=True)
class Outline:
    points: Points
    """In cells."""
    closed: bool = True

    @cached_property
    def low(self) -> Points:
        return np.asarray(self.points.min(axis=0))

    @cached_property
    def high(self) -> Points:
        return np.asarray(self.points.max(axis=0))

    @property
    def is_box(self) -> bool:
        """Whether it is a rectangle with level sides."""
        has_corners = self.closed and len(self.points) == 4
        return has_corners and all(len(set(axis)) == 2 for axis in self.points.T.tolist())

    def middle(self) -> Cells:
        return _cell((self.low + self.high) / 2)

    def foot(self) -> Cells:
        """The cell that a figure of this outline stands in. A point on a floor's edge is above that floor."""
        (left, top), (right, bottom) = self.low, self.high
        return _cell(np.array([(left + right) / 2, bottom - np.clip((bottom - top) / 2, 0.01, 0.5)]))

    def work(self, low: Cells, high: Cells) -> float:
        """About how many steps `cover` takes."""
        box = np.clip(self.high, low, high) - np.clip(self.low, low, high) + 1
        return float(len(self.points) * (box.prod() + _TRACING_COST * (self.high - self.low).max()))

    def cover(self, low: Cells, high: Cells) -> Cells | Patch:
        """The cells within the bounds whose middles are inside. A thinner shape still gets some."""
        if not self.closed or (self.high - self.low).min() < 1:
            return self._trace()
        first, last = (np.clip(np.floor(end), low, high).astype(int) for end in (self.low, self.high + 1))
        y, x = np.arange(first[1], last[1])[:, None] + 0.5, np.arange(first[0], last[0]) + 0.5
        inside = np.zeros((y.size, x.size), bool)
        corners = self.points.tolist()
        for (x1, y1), (x0, y0) in pairwise([corners[-1], *corners]):
            if y0 != y1:
                crossing = x0 + (y - y0) * (x1 - x0) / (y1 - y0)
                inside ^= ((y0 > y) != (y1 > y)) & (x < crossing)
        return Patch(int(first[0]), int(first[1]), inside) if inside.any() else self.middle()

    def _trace(self) -> Cells:
        """The cells along a line, or along the middle of a thin shape, short of those that it only grazes."""
        margin = np.minimum(0.5 if self.closed else 0.01, (self.high - self.low) / 2)
        points = np.clip(self.points, self.low + margin, self.high - margin)
        strides = np.diff(points, axis=0, append=points[-1:])
        gaps = 1 + (2 * np.abs(strides).max(axis=1)).astype(int)
        side = np.repeat(np.arange(len(points)), gaps)
        passed = np.arange(len(side)) - (gaps.cumsum() - gaps)[side]
        samples = points[side] + passed[:, None] * (strides / gaps[:, None])[side]
        return np.unique(_cell(samples), axis=0)


def _cell(points: Points) -> Cells:
    return np.floor(points).astype(np.int64).reshape(-1, 2)


def box(left: float, top: float, width: float, height: float) -> Outline:
    return Outline(SQUARE * (width, height) + (left, top))
