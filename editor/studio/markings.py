"""What is drawn over a level in the editor, in terms that suit a flat level and one of cubes alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.editor.debugging.choices import Points
from gpagents.editor.studio import theme
from gpagents.editor.studio.panels.imagined_paths import Projection, draw_label, draw_line
from gpagents.games.drawing.shapes import Colour
from gpagents.levels.model import Point

Tint = tuple[int, int, int, int]

_MOST_LABELS = 40
"""In sight at once. More would hide the level."""
_RING_RADIUS = 9


def _middles_of(cells: Sequence[Point]) -> Points:
    return np.asarray(np.reshape(cells, (-1, 3)) + 0.5, np.float64)


class Line(NamedTuple):
    points: Points
    """In cells."""
    colour: Colour
    width: int


class Label(NamedTuple):
    at: Point
    text: str
    """Without any, the cell gets a ring."""
    colour: Colour
    is_filled: bool = False


@dataclass(eq=False)
class Markings:
    """It isn't changed once it has been drawn."""

    tints: dict[Point, Tint] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    """The most important first."""

    def tint(self, cells: Sequence[Point], colour: Colour, opacity: int) -> None:
        self.tints |= dict.fromkeys(cells, (colour[0], colour[1], colour[2], opacity))

    @cached_property
    def tint_arrays(self) -> tuple[Points, NDArray[np.uint8]]:
        """The middle of each tinted cell, and its colour."""
        return _middles_of(list(self.tints)), np.array(list(self.tints.values()), np.uint8).reshape(-1, 4)

    @cached_property
    def _label_points(self) -> Points:
        return _middles_of([label.at for label in self.labels])

    def draw(self, surface: pygame.Surface, project: Projection) -> None:
        """The lines and labels. `project` is given points in cells. Each canvas has its own way to tint."""
        for points, colour, width in self.lines:
            draw_line(surface, project(points), colour, width)
        pixels, room, taken = project(self._label_points), surface.get_rect(), list[pygame.Rect]()
        seen = np.flatnonzero(((pixels >= 0) & (pixels < room.size)).all(axis=1)).tolist()
        # Rings come first, so that none covers a label's text.
        for index in sorted(seen, key=lambda index: bool(self.labels[index].text)):
            label, spot = self.labels[index], pygame.Vector2(pixels[index].tolist())
            if not label.text:
                pygame.draw.circle(surface, theme.BACK, spot, _RING_RADIUS + 1, 5)
                pygame.draw.circle(surface, label.colour, spot, _RING_RADIUS, 3)
            elif len(taken) < _MOST_LABELS:
                draw_label(surface, label.text, spot, label.colour, label.is_filled, taken)
