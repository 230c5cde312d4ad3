"""Which part of a grid a surface shows, and how large."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

ZOOMS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48, 64, 96)
"""Pixels a cell. Whole numbers keep tiles from leaving seams."""


def zoom_to_fit(size: Sequence[float], cells: Sequence[int]) -> float:
    """The largest zoom at which so many cells across and down fit in `size` pixels."""
    exact = min(size[0] / cells[0], size[1] / cells[1])
    return math.floor(exact) if exact >= 1 else max((z for z in ZOOMS if z <= exact), default=ZOOMS[0])


@dataclass
class Camera:
    x: float = 0
    y: float = 0
    """The middle of the picture, in cells."""
    zoom: float = 16
    size: tuple[int, int] = (1, 1)
    """Of the surface, in pixels."""
    following: bool = True
    """Whether the view chooses where to look. Panning turns it off."""
    zoomed: bool = False
    """Whether the user chose the zoom."""

    @property
    def origin(self) -> tuple[int, int]:
        """The pixel of the grid's top left corner."""
        return round(self.size[0] / 2 - self.x * self.zoom), round(self.size[1] / 2 - self.y * self.zoom)

    def pixel(self, x: float, y: float) -> tuple[int, int]:
        left, top = self.origin
        return left + round(x * self.zoom), top + round(y * self.zoom)

    def rect(self, x: float, y: float, width: float = 1, height: float = 1) -> pygame.Rect:
        """The pixels of a box that is given in cells."""
        size = max(1, round(width * self.zoom)), max(1, round(height * self.zoom))
        return pygame.Rect(self.pixel(x, y), size)

    def point(self, pixel: Sequence[float]) -> tuple[float, float]:
        left, top = self.origin
        return (pixel[0] - left) / self.zoom, (pixel[1] - top) / self.zoom

    def cell(self, pixel: Sequence[float]) -> tuple[int, int]:
        x, y = self.point(pixel)
        return math.floor(x), math.floor(y)

    def visible(self, cells: Sequence[int]) -> tuple[range, range]:
        """The columns and rows in sight, of a grid so many cells across and down."""
        (left, top), (right, bottom) = self.cell((0, 0)), self.cell(self.size)
        # As slices' bounds, negative numbers would count from the end.
        columns = range(cells[0])[max(0, left) : max(0, right + 1)]
        return columns, range(cells[1])[max(0, top) : max(0, bottom + 1)]

    def look_at(self, x: float, y: float, cells: Sequence[int]) -> None:
        """Centre on a point, but show no more than needed of what lies outside the grid."""
        self.x, self.y = (
            extent / 2 if extent <= 2 * half else min(max(at, half), extent - half)
            for at, extent, half in zip((x, y), cells, (s / self.zoom / 2 for s in self.size), strict=True)
        )

    def pan(self, right: float, down: float) -> None:
        """Drag the picture by so many pixels."""
        self.x -= right / self.zoom
        self.y -= down / self.zoom
        self.following = False

    def zoom_by(self, steps: int, pixel: Sequence[float]) -> None:
        """Zoom in, or out for negative steps, keeping what is at `pixel` there."""
        x, y = self.point(pixel)
        for _ in range(abs(steps)):
            further = [z for z in ZOOMS if (z - self.zoom) * steps > 0]
            self.zoom = min(further, key=lambda z: abs(z - self.zoom), default=self.zoom)
        self.x = x - (pixel[0] - self.size[0] / 2) / self.zoom
        self.y = y - (pixel[1] - self.size[1] / 2) / self.zoom
        self.zoomed = True

    def release(self) -> None:
        """Let the view choose the place and the zoom again."""
        self.following, self.zoomed = True, False
