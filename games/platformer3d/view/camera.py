"""Where the world is seen from, and what a line of sight meets."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.levels.model import Point

Vector = NDArray[np.float64]

FIELD_OF_VIEW = 62
"""Degrees from the bottom of the picture to the top."""
_NEAREST = 0.08


class Camera(NamedTuple):
    """In cubes and degrees. The heading runs clockwise as drawn from the x axis, and the pitch upwards."""

    x: float
    y: float
    z: float
    heading: float = 0
    pitch: float = 0

    @property
    def eye(self) -> Vector:
        return np.array(self[:3], float)

    @property
    def forward(self) -> Vector:
        heading, pitch = math.radians(self.heading), math.radians(self.pitch)
        level = math.cos(pitch)
        return np.array([math.cos(heading) * level, math.sin(heading) * level, math.sin(pitch)])

    @property
    def right(self) -> Vector:
        return self._replace(heading=self.heading + 90, pitch=0).forward

    def moved(self, offset: Vector) -> "Camera":
        x, y, z = (self.eye + offset).tolist()
        return self._replace(x=x, y=y, z=z)

    def matrix(self, aspect: float, farthest: float) -> NDArray[np.float64]:
        """From the level's coordinates to OpenGL's clip space."""
        zoom = 1 / math.tan(math.radians(FIELD_OF_VIEW / 2))
        up = self._replace(pitch=self.pitch + 90).forward
        stretch = (farthest + _NEAREST) / (farthest - _NEAREST)
        axes = np.array([self.right * zoom / aspect, up * zoom, self.forward * stretch, self.forward])
        matrix = np.column_stack([axes, -axes @ self.eye])
        matrix[2, 3] -= _NEAREST * (stretch + 1)
        return matrix


def cells_along(origin: Vector, direction: Vector, reach: float) -> Iterator[tuple[Point, float]]:
    """Each cell that a ray passes through, with the distance at which it enters."""
    cell = [math.floor(at) for at in origin]
    strides = [abs(1 / part) if abs(part) > 1e-9 else math.inf for part in direction]
    crossings = [
        stride if stride == math.inf else stride * (index + 1 - at if part > 0 else at - index)
        for stride, index, at, part in zip(strides, cell, origin, direction, strict=True)
    ]
    distance = 0.0
    while distance <= reach:
        yield Point(*cell), distance
        distance = min(crossings)
        axis = crossings.index(distance)
        cell[axis] += 1 if direction[axis] > 0 else -1
        crossings[axis] += strides[axis]
