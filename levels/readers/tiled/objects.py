"""The outlines of Tiled's objects."""

from typing import NamedTuple

import numpy as np
from pytiled_parser import tiled_object

from gpagents.levels.readers.maps.shapes import SQUARE, Outline

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = (1 + np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])) / 2


class Placing(NamedTuple):
    """How a tile is drawn as an object, in pixels."""

    size: tuple[float, float]
    offset: tuple[float, float] = (0, 0)
    alignment: str = ""


@np.errstate(all="ignore")  # Numbers that are out of range are refused below.
def outline_of(shape: tiled_object.TiledObject, tile_size: tuple[int, int], placing: Placing) -> Outline:
    size = np.array(shape.size, float)
    if isinstance(shape, tiled_object.Polygon | tiled_object.Polyline):
        points = np.array(shape.points, float).reshape(max(1, len(shape.points)), 2)
    elif isinstance(shape, tiled_object.Tile):
        points = (SQUARE - _anchor(placing.alignment)) * (
            size if size.all() else placing.size
        ) + placing.offset
    else:
        points = (_CIRCLE if isinstance(shape, tiled_object.Ellipse) else SQUARE) * size
    numbers = np.array([*points.ravel(), *shape.coordinates, shape.rotation], float)
    if not (np.abs(numbers) < 2**31).all():
        raise ValueError(f"object {shape.id} is out of range")
    turn = np.radians(numbers[-1])
    turned = points @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    cells = np.round((turned + numbers[-3:-1]) / tile_size, 6)
    return Outline(cells, closed=not isinstance(shape, tiled_object.Polyline))


def _anchor(alignment: str) -> tuple[float, float]:
    """The point of a tile object that its position gives. Unless its tileset says otherwise, bottom left."""
    if alignment in ("", "unspecified"):
        return 0, 1
    x = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    y = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    return x, y
