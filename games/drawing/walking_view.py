"""What the pathfinder's and the ant's drawings share: a walker with a heading, and its footprints."""

from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, Colour
from gpagents.games.drawing.tile_view import GOAL, SPRITE, TileView
from gpagents.levels.model import Level


class WalkingView(TileView):
    cells_in_sight = (48, 36)
    status_corner = "topright"
    footprint: Colour = (255, 255, 255)

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._walker = lru_cache(16)(self._turned_walker)

    @abstractmethod
    def draw_walker(self, sprite: pygame.Surface) -> None:
        """The walker, facing east."""

    @abstractmethod
    def visits(self, w: Any, z: int) -> NDArray[np.int32]:
        """How often the walker has stood on each cell of a map, as `[y, x]`."""

    def draw_world(self, surface: pygame.Surface, w: Any) -> None:
        self._draw_footprints(surface, w)
        self.draw_mark(surface, GOAL, int(w.s.z))
        walker = self._walker(int(w.s.heading), max(12, int(self.camera.zoom)))
        surface.blit(walker, walker.get_rect(center=self.camera.rect(w.s.x, w.s.y).center))

    def outline(self, surface: pygame.Surface, x: int, y: int, found: bool) -> None:
        """Mark a cell that a sensor touches."""
        area = self.camera.rect(x, y)
        pygame.draw.rect(surface, SENSE_ON if found else SENSE_OFF, area, 2 + found, area.width // 5)

    def _turned_walker(self, heading: int, side: int) -> pygame.Surface:
        sprite = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
        self.draw_walker(sprite)
        return pygame.transform.smoothscale(pygame.transform.rotate(sprite, -90 * heading), (side, side))

    def _draw_footprints(self, surface: pygame.Surface, w: Any) -> None:
        """A wash that is stronger where the walker stood more often."""
        z, stride = int(w.s.z), max(1, round(1 / self.camera.zoom))
        columns, rows = self.camera.visible(self.extent(z))
        visits = self.visits(w, z)[rows.start : rows.stop : stride, columns.start : columns.stop : stride]
        ys, xs = (np.flatnonzero(visits.any(axis)) for axis in (1, 0))
        if len(xs):
            visits = visits[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]
            wash = pygame.Surface(visits.shape[::-1], pygame.SRCALPHA)
            wash.fill(self.footprint)
            pygame.surfarray.pixels_alpha(wash)[:] = np.take([0, 60, 90, 115, 135], visits.T, mode="clip")
            left, top = columns.start + xs[0] * stride, rows.start + ys[0] * stride
            area = self.camera.rect(left, top, wash.width * stride, wash.height * stride)
            surface.blit(pygame.transform.scale(wash, area.size), area)
