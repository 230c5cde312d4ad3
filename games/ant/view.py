"""The ant and its trail, seen from above."""

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.games.ant.legend import FOOD, LEGEND
from gpagents.games.ant.rules import World
from gpagents.games.drawing.shapes import shade
from gpagents.games.drawing.tile_view import GOAL, START, Edge
from gpagents.games.drawing.walking_view import WalkingView
from gpagents.games.legend import Tile
from gpagents.levels.model import EMPTY, Grid

_GROUND = LEGEND[0].colour
_BODY = (120, 28, 20)


class AntView(WalkingView):
    footprint = (150, 96, 40)

    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        if tile in (START, GOAL):
            super().draw_tile(sprite, tile, edges)
            return
        sprite.fill(shade(_GROUND, -0.08))
        sprite.fill(_GROUND, (0, 0, 61, 61))
        if tile.role == "food":
            pygame.draw.circle(sprite, shade(tile.colour, -0.35), (31, 31), 22)
            pygame.draw.circle(sprite, tile.colour, (31, 30), 19)
            pygame.draw.circle(sprite, shade(tile.colour, 0.5), (24, 23), 5)

    def draw_walker(self, sprite: pygame.Surface) -> None:
        for side in (-1, 1):
            for knee, foot in ((22, 12), (33, 32), (41, 48)):
                leg = [(33, 32), (knee, 32 + 16 * side), (foot, 32 + 28 * side)]
                pygame.draw.lines(sprite, _BODY, False, leg, 4)
            pygame.draw.line(sprite, _BODY, (52, 32), (63, 32 + 14 * side), 3)
        for part in ((0, 20, 28, 24), (24, 24, 20, 16), (41, 22, 18, 20)):
            pygame.draw.ellipse(sprite, _BODY, part)

    def visits(self, w: World, z: int) -> NDArray[np.int32]:
        return w.marks.values[: len(w.tiles)].reshape(w.rules.height, w.rules.width)

    def tiles(self, w: World, z: int, rows: slice, columns: slice) -> Grid:
        uneaten = (self.level.grids[0][rows, columns] == FOOD) & (self.visits(w, z)[rows, columns] == 0)
        return np.where(uneaten, FOOD, EMPTY).astype(np.uint8)

    def draw_senses(self, surface: pygame.Surface, w: World) -> None:
        self.outline(surface, w.s.ahead_x, w.s.ahead_y, bool(w.s.food_ahead))

    def status(self, w: World) -> str:
        return f"food {w.s.eaten} of {w.rules.pellets}   moves {w.s.moves} of {w.rules.max_moves}"


VIEW = AntView
