"""Where the points of a game lie in a flat picture of it."""

from typing import Any

import numpy as np
import pygame

from gpagents.editor.debugging.choices import Points
from gpagents.editor.studio import theme
from gpagents.editor.studio.panels.imagined_paths import Pixels, Projection
from gpagents.games import get_game
from gpagents.games.asteroids.view import AsteroidsView
from gpagents.games.drawing.camera import Camera
from gpagents.games.drawing.pipes_view import PipesView
from gpagents.games.drawing.tile_view import TileView, map_of
from gpagents.games.drawing.view import View
from gpagents.levels.model import Level

_LEAST_CELLS = 9


def _on_tiles(view: TileView, w: Any) -> Projection:
    def project(points: Points) -> Pixels:
        cells = np.column_stack(view.centre(tuple(points.T)))
        cells[points[:, 2] != w.s.z] = np.nan
        return np.asarray(cells * view.camera.zoom + view.camera.origin)

    return project


def projection_of(view: View, surface: pygame.Surface, w: Any) -> Projection | None:
    """For the picture that `view` has just drawn. None if it shows the game in some other way than flat."""
    if isinstance(view, TileView):
        return _on_tiles(view, w)
    if not isinstance(view, PipesView | AsteroidsView):
        return None
    field = pygame.Rect(0, 0, int(w.rules.width), int(w.rules.height)).fit(surface.get_rect())
    left = w.s.x - w.rules.player_x if isinstance(view, PipesView) else 0
    return lambda points: (points[:, :2] - (left, 0)) * (field.height / w.rules.height) + field.topleft


class Plan:
    """A close-up from above, for views in first person and those that users draw themselves."""

    def __init__(self, level: Level) -> None:
        self._game = get_game(level.game)
        self._map = map_of(self._game, level) if level.grids else None

    def draw(self, surface: pygame.Surface, w: Any, points: Points) -> Projection:
        """Show the player and all these points."""
        player = np.array([[w.s.x, w.s.y, w.s.z]], float)
        cells = np.vstack([points, player])[:, :2] / self._game.scale
        low, high = cells.min(axis=0), cells.max(axis=0)
        zoom = min(surface.size) / max(_LEAST_CELLS, 1.5 * float((high - low).max()))
        x, y = ((low + high) / 2).tolist()
        if self._map:
            self._map.camera = Camera(x, y, int(zoom) or zoom, following=False, zoomed=True)
            self._map.draw(surface, w)
            return _on_tiles(self._map, w)

        def project(points: Points) -> Pixels:
            return np.asarray((points[:, :2] / self._game.scale - (x, y)) * zoom + surface.get_rect().center)

        surface.fill(theme.PANEL)
        pygame.draw.aacircle(surface, theme.TEXT, project(player)[0].tolist(), 6)
        return project
