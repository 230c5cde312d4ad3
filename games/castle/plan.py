"""The castle from above, as the editor and reports show it."""

import numpy as np
import pygame

from gpagents.games.castle import sprites
from gpagents.games.castle.legend import KINDS, LEGEND, ORDERS, RECRUITS, Kind, Mode
from gpagents.games.castle.textures import texture
from gpagents.games.drawing.shapes import WHITE, shade, write
from gpagents.games.drawing.tile_view import GOAL, START, Edge, TileView
from gpagents.games.legend import Tile
from gpagents.levels.model import EMPTY

_FLOOR = (46, 46, 52)
_TILES = {ord(tile.char): tile for tile in LEGEND}


def _draw_arrow(sprite: pygame.Surface, tile: Tile) -> None:
    """At the edge of the cell, so that it leaves the enemy beneath it visible."""
    mode, direction = ORDERS[ord(tile.char)]
    for tip in (31, 19)[: 1 + (mode == Mode.PATROLLING)]:
        corners = (
            pygame.Vector2(spot).rotate(45 * direction)
            for spot in ((tip, 0), (tip - 14, -14), (tip - 14, 14))
        )
        pygame.draw.polygon(sprite, shade(tile.colour, 0.4), [(32 + x, 32 + y) for x, y in corners])


def _draw_figure(sprite: pygame.Surface, figure: pygame.Surface) -> None:
    cropped = figure.subsurface(figure.get_bounding_rect())
    area = cropped.get_rect().fit(sprite.get_rect().inflate(-8, -8))
    sprite.blit(pygame.transform.scale(cropped, area.size), area)


class CastlePlan(TileView):
    background = _FLOOR
    cells_in_sight = (64, 64)

    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        code = ord(tile.char)
        if tile in (START, GOAL) or tile.name == "victory":
            super().draw_tile(sprite, tile, edges)
        elif code in ORDERS:
            _draw_arrow(sprite, tile)
        elif code in RECRUITS:
            breed, difficulty = RECRUITS[code]
            _draw_figure(sprite, sprites.enemy(breed, sprites.Pose.AIMING))
            write(sprite, " MH"[difficulty], (64, 0), 26, WHITE, "topright", "DejaVuSans-Bold")
        elif tile.name in sprites.THINGS:
            _draw_figure(sprite, sprites.thing(tile.name))
        elif KINDS[code] >= Kind.DOOR:
            sprite.blit(texture(tile.name))
            if KINDS[code] > Kind.WALL:
                pygame.draw.rect(sprite, tile.colour, sprite.get_rect(), 9)

    def draw_plans(self, surface: pygame.Surface, z: int) -> None:
        """The two grids lie over one another, so each shows the other faintly."""
        for grid in self.level.grids[:z] + self.level.grids[z + 1 :]:
            side = max(1, int(self.camera.zoom))
            veil = pygame.Surface(surface.get_size(), pygame.SRCALPHA)
            for y, x in np.argwhere(grid != EMPTY).tolist():
                if tile := _TILES.get(grid[y, x]):
                    veil.blit(self.sprite(tile, side), self.camera.pixel(x, y))
            veil.set_alpha(90 if z else 200)
            surface.blit(veil)
