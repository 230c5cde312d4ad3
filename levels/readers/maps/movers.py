"""How far a map's moving things travel, and the platforms and saws that stand for them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gpagents.levels.readers.maps.area import Area
from gpagents.levels.readers.maps.customs import MOVING, SAW, has_word
from gpagents.levels.readers.maps.document import Document, Shape
from gpagents.levels.readers.maps.shapes import Points
from gpagents.levels.readers.maps.tracks import Mover

_LINKS = "path line track route target waypoint destination"
"""Words of the properties that name another object as a path."""
_PLATFORM_WIDTH = 2


class Paths:
    def __init__(self, document: Document) -> None:
        self._document = document
        # A path is a line or a point, which its user names by its id or its name.
        drawn = [
            each
            for each in document.shapes
            if not each.outline.closed or not np.ptp(each.outline.points, axis=0).any()
        ]
        self._by_key = {key: each for each in drawn for key in (*each.names[:1], each.id) if key}
        self.used = {path for shape in document.shapes if (path := self._linked(shape))}
        """The shapes that are only other shapes' paths."""

    def _linked(self, shape: Shape) -> Shape | None:
        values = (value for key, value in shape.properties.items() if has_word(key, _LINKS))
        return next(
            (path for value in values if (path := self._by_key.get(value)) and path is not shape), None
        )

    def travel(self, shape: Shape) -> Points | None:
        """The least and the greatest shift from where the shape is drawn, in cells. None if nothing says."""
        low, high = shape.outline.low, shape.outline.high
        if shape.path is not None:
            shifts = shape.path - (low + high) / 2
        elif path := self._linked(shape):
            # Engines differ in which point of a platform follows a path, so any within its outline will do.
            points = path.outline.points
            shifts = np.where(
                (low <= points) & (points <= high),
                0,
                points - (low if path.outline.closed else (low + high) / 2),
            )
        else:
            return self._boundaries(shape)
        return np.array([shifts.min(axis=0, initial=0), shifts.max(axis=0, initial=0)])

    def _boundaries(self, shape: Shape) -> Points | None:
        """The Arcade library's properties, which are in pixels from the bottom left."""
        (tile_width, tile_height), height = self._document.tile_size, self._document.size[1]
        low, high, travel = shape.outline.low, shape.outline.high, np.zeros((2, 2))
        if ends := _pixels(shape, ("top", "bottom")):
            travel[:, 1] = height - ends[0] / tile_height - low[1], height - ends[1] / tile_height - high[1]
        elif ends := _pixels(shape, ("left", "right")):
            travel[:, 0] = ends[0] / tile_width - low[0], ends[1] / tile_width - high[0]
        else:
            return None
        return np.array([travel[0].clip(max=0), travel[1].clip(min=0)])


def is_own_path(shape: Shape) -> bool:
    """Whether it is a plain strip, as a designer draws the path of a saw."""
    size = shape.outline.high - shape.outline.low
    return not shape.tile and size.min() <= 1 and size.max() >= 2


def movers_for(
    shape: Shape, name: str, role: str, travel: Points | None, area: Area
) -> tuple[list[Mover], bool]:
    """The game's nearest movers, and whether they are faithful. They travel along one axis."""
    cells, outline, extent = area.cells_under(shape.outline), shape.outline, area.high - area.low
    corner, size = cells.min(axis=0), np.ptp(cells, axis=0) + 1
    if role in (MOVING, SAW) and travel is None and not shape.tile:
        # A plain shape that has no path is itself the path of a small platform, or of a saw.
        small = np.array([_PLATFORM_WIDTH if role == MOVING else 1, 1])
        travel, size = np.array([(0, 0), (size - small).clip(min=0)], float), small
    else:
        size = np.clip((outline.high - outline.low).round(), 1, size).astype(int)
    size[1] = 1 if role == MOVING else size[1]
    shifts = np.zeros((2, 2), int) if travel is None else travel.round().clip(-extent, extent).astype(int)
    spans = np.ptp(shifts, axis=0)
    axis, is_faithful = int(spans[1] > spans[0]), travel is not None and spans.min() <= 1
    area.spend(float((spans[axis] + size[axis]) * size[1 - axis]))
    (x, y), (width, height), (before, after) = corner.tolist(), size.tolist(), shifts[:, axis].tolist()
    if role != SAW:
        return [Mover(name, role, (x, y), (width, height), axis, -before, after)], is_faithful
    # A saw fills one cell, so a larger hazard is a line of them that sweeps the same ground.
    corners = [(x + step, y) for step in range(width)] if axis else [(x, y + step) for step in range(height)]
    more = int(size[axis]) - 1
    return [
        Mover(name, role, each, (1, 1), axis, -before, after + more) for each in corners
    ], is_faithful and not more


def _pixels(shape: Shape, sides: Sequence[str]) -> list[int]:
    with suppress(KeyError, ValueError, OverflowError):
        return [min(max(int(float(shape.properties[f"boundary_{side}"])), 0), 2**31) for side in sides]
    return []
