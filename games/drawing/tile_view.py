"""The drawing of games on grids. A game fills in the hooks; the camera, caching and ghosts are here."""

from collections.abc import Sequence
from enum import IntFlag
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np
import pygame

from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.games.drawing.camera import Camera, zoom_to_fit
from gpagents.games.drawing.shapes import WHITE, Colour, badge, shade, write
from gpagents.games.drawing.view import Position, View
from gpagents.games.legend import Tile
from gpagents.levels.model import EMPTY, Grid, Level

SPRITE = 64
"""Hooks draw on transparent squares of this side, which are then scaled."""
START = Tile("S", "start", "start", (64, 196, 255), "Where the player begins.")
GOAL = Tile("G", "goal", "goal", (255, 208, 64), "Where the player must get to.")
OUTSIDE = (20, 22, 30)

_CHUNK_PIXELS = 192
_SMALLEST_SPRITE = 4


class Edge(IntFlag):
    """The sides of a tile on which its neighbour is a different tile."""

    NONE = 0
    TOP = 1
    RIGHT = 2
    BOTTOM = 4
    LEFT = 8
    ALL = 15


class TileView(View):
    """Draws any level from its legend alone, even one that the game would refuse.

    `level` may be replaced at any time: cached pieces are keyed by what they show.
    """

    background: Colour = OUTSIDE
    """Behind transparent tiles."""
    cells_in_sight = (36, 24)
    """A level with more cells across or down than this scrolls instead of shrinking."""
    status_corner = "topleft"

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.game = get_game(level.game)
        self.camera = Camera()
        self._legend = {ord(tile.char): tile for tile in (*self.game.legend, START, GOAL)}
        self.sprite = lru_cache(2048)(self._sprite)
        self._chunks: dict[tuple[bytes, int, int], pygame.Surface] = {}
        """Those of the latest picture."""
        shown = [min(pair) for pair in zip(self.extent(0), self.cells_in_sight, strict=True)]
        zoom = min(32, int(zoom_to_fit((720, 540), shown)))
        self.size = (max(320, shown[0] * zoom), max(180, shown[1] * zoom))

    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        """Hook: one tile, or `START` or `GOAL`, on a square of side `SPRITE`."""
        if tile in (START, GOAL):
            pygame.draw.circle(sprite, shade(tile.colour, -0.6), (32, 32), 29)
            pygame.draw.circle(sprite, tile.colour, (32, 32), 25)
        else:
            sprite.fill(tile.colour)
        if tile.role not in ("empty", "solid", "terrain"):
            ink = OUTSIDE if sum(tile.colour) > 380 else WHITE
            write(sprite, tile.char, (32, 32), 38, ink, "center", "DejaVuSans-Bold")

    def draw_background(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        """Hook: what lies behind the tiles. `area` is the part of the surface that the level covers."""
        surface.fill(self.background, area)

    def designed_tiles(self, z: int, rows: slice, columns: slice) -> Grid:
        """Hook: a part of a grid as it looks before play."""
        return self.level.grids[z][rows, columns]

    def tiles(self, w: Any, z: int, rows: slice, columns: slice) -> Grid:
        """Hook: a part of a grid as it looks during play, such as without the coins that were taken."""
        return self.designed_tiles(z, rows, columns)

    def draw_world(self, surface: pygame.Surface, w: Any) -> None:
        """Hook: the goal, the player and whatever else moves, placed with `self.camera`."""
        self.draw_mark(surface, GOAL, int(w.s.z))
        centre = self.camera.pixel(*self.centre((w.s.x, w.s.y, w.s.z)))
        pygame.draw.aacircle(surface, START.colour, centre, max(3, 0.4 * self.camera.zoom))

    def draw_senses(self, surface: pygame.Surface, w: Any) -> None:
        """Hook: what the sensors touch."""

    def draw_plans(self, surface: pygame.Surface, z: int) -> None:
        """Hook: what a designer needs to see on a level without a world, such as platforms' paths."""

    def draw_ghost(self, sprite: pygame.Surface) -> None:
        """Hook: another player, on a square of side `SPRITE` that covers a cell around its `centre`."""
        pygame.draw.circle(sprite, (*OUTSIDE, 130), (32, 32), 25)
        pygame.draw.circle(sprite, (*WHITE, 150), (32, 32), 20)

    def ghost(self, w: Any) -> pygame.Surface:
        """Hook: another player at the camera's zoom, for one that doesn't fit the square of `draw_ghost`."""
        return self.sprite(None, max(6, int(self.camera.zoom)))

    def centre(self, position: Position) -> tuple[float, float]:
        """Hook: the middle of a player at this position, in cells."""
        x, y, _ = self.game.to_middle
        return position[0] / self.game.scale + x, position[1] / self.game.scale + y

    def status(self, w: Any) -> str:
        """Hook: a line for the `status_corner`."""
        return ""

    def extent(self, z: int) -> tuple[int, int]:
        """Cells across and down."""
        height, width = self.level.grids[z].shape
        return width, height

    def draw(
        self, surface: pygame.Surface, w: Any, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        z = int(w.s.z)
        self._aim(surface, z, self.centre((w.s.x, w.s.y, w.s.z)))
        self._draw_grid(surface, w, z)
        if len(ghosts):
            ghost = self.ghost(w)
            spots = {self.camera.pixel(*self.centre(at)) for at in ghosts if at[2] == z}
            surface.fblits([(ghost, ghost.get_rect(center=spot)) for spot in spots])
        self.draw_world(surface, w)
        if senses:
            self.draw_senses(surface, w)
        if status := self.status(w):
            badge(
                surface,
                status,
                getattr(surface.get_rect().inflate(-16, -16), self.status_corner),
                anchor=self.status_corner,
            )

    def draw_level(self, surface: pygame.Surface, z: int = 0) -> None:
        """Draw one grid as it was designed, with its marks."""
        start = self.level.start
        self._aim(surface, z, (start.x, start.y) if start and start.z == z else (0, 0))
        self._draw_grid(surface, None, z)
        self.draw_plans(surface, z)
        self.draw_mark(surface, START, z)
        self.draw_mark(surface, GOAL, z)

    def picture(self, z: int = 0, most: tuple[int, int] = (4096, 1024)) -> pygame.Surface:
        """A whole grid, edge to edge, in at most so many pixels."""
        width, height = self.extent(z)
        zoom = min(32, zoom_to_fit(most, (width, height)))
        surface = pygame.Surface((max(1, round(width * zoom)), max(1, round(height * zoom))))
        own, self.camera = self.camera, Camera(width / 2, height / 2, zoom, following=False, zoomed=True)
        self.draw_level(surface, z)
        self.camera = own
        return surface

    def draw_mark(self, surface: pygame.Surface, mark: Tile, z: int) -> None:
        """Draw `START` or `GOAL`, large enough to find at any zoom."""
        cell = getattr(self.level, mark.name)
        if cell is not None and cell.z == z:
            sprite = self.sprite(mark, max(10, int(self.camera.zoom)))
            surface.blit(sprite, sprite.get_rect(center=self.camera.rect(cell.x, cell.y).center))

    def _sprite(self, tile: Tile | None, side: int, edges: int = Edge.ALL) -> pygame.Surface:
        """A tile, or a ghost for None, at any size."""
        sprite = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
        if tile is None:
            self.draw_ghost(sprite)
        else:
            self.draw_tile(sprite, tile, Edge(edges))
        # Scaling mixes in the colour of transparent pixels, and can leave opaque ones slightly see-through.
        scaled = pygame.transform.smoothscale(sprite, (side, side))
        alpha = pygame.surfarray.pixels_alpha(scaled)
        alpha[alpha > 248] = 255
        return scaled

    def _aim(self, surface: pygame.Surface, z: int, point: tuple[float, float]) -> None:
        camera, cells = self.camera, self.extent(z)
        camera.size = surface.get_size()
        if not camera.zoomed:
            # A level that scrolls one way only gives up some sight that way to fill the picture the other.
            scrolls = [extent > sight for extent, sight in zip(cells, self.cells_in_sight, strict=True)]
            share = 1 if all(scrolls) else 2 / 3
            shown = np.where(scrolls, np.multiply(self.cells_in_sight, share), cells).tolist()
            camera.zoom = min(SPRITE, zoom_to_fit(camera.size, shown))
        if camera.following:
            camera.look_at(*point, cells)

    def _draw_grid(self, surface: pygame.Surface, w: Any, z: int) -> None:
        camera, cells = self.camera, self.extent(z)
        area = camera.rect(0, 0, *cells).clip(surface.get_rect())
        if area.size != surface.get_size():
            surface.fill(OUTSIDE)
        columns, rows = camera.visible(cells)
        if not (area and columns and rows):
            return
        self.draw_background(surface, area)
        if camera.zoom < _SMALLEST_SPRITE:
            self._draw_colours(surface, w, z, columns, rows)
        else:
            self._draw_chunks(surface, w, z, columns, rows)

    def _part(self, w: Any, z: int, rows: slice, columns: slice) -> Grid:
        return self.designed_tiles(z, rows, columns) if w is None else self.tiles(w, z, rows, columns)

    def _draw_colours(self, surface: pygame.Surface, w: Any, z: int, columns: range, rows: range) -> None:
        stride = max(1, round(1 / self.camera.zoom))
        part = self._part(w, z, *(slice(r.start, r.stop, stride) for r in (rows, columns)))
        image = pygame.image.frombytes(part.tobytes(), (part.shape[1], part.shape[0]), "P")
        image.set_palette([self._legend.get(code, GOAL).colour for code in range(256)])
        area = self.camera.rect(columns.start, rows.start, len(columns), len(rows))
        surface.blit(pygame.transform.scale(image, area.size), area)

    def _draw_chunks(self, surface: pygame.Surface, w: Any, z: int, columns: range, rows: range) -> None:
        zoom = int(self.camera.zoom)
        side = min(16, max(2, _CHUNK_PIXELS // zoom))
        (left, right), (top, bottom) = (
            (seen.start - seen.start % side, min(extent, seen.stop + -seen.stop % side))
            for seen, extent in zip((columns, rows), self.extent(z), strict=True)
        )
        # Each chunk comes with a ring of its neighbours, which decides the edges of its tiles.
        part = self._part(w, z, slice(max(0, top - 1), bottom + 1), slice(max(0, left - 1), right + 1))
        width, height = self.extent(z)
        part = np.pad(
            part, np.array([[top == 0, bottom == height], [left == 0, right == width]], int), "edge"
        )
        earlier, self._chunks = self._chunks, {}
        for y in range(0, bottom - top, side):
            for x in range(0, right - left, side):
                piece = part[y : y + side + 2, x : x + side + 2]
                key = piece.tobytes(), piece.shape[1], zoom
                self._chunks[key] = earlier[key] = earlier.get(key) or self._draw_chunk(piece, zoom)
                surface.blit(self._chunks[key], self.camera.pixel(left + x, top + y))

    def _draw_chunk(self, ring: Grid, zoom: int) -> pygame.Surface:
        codes = ring[1:-1, 1:-1]
        neighbours = ring[:-2, 1:-1], ring[1:-1, 2:], ring[2:, 1:-1], ring[1:-1, :-2]
        looks = codes + sum((codes != other) * (256 << bit) for bit, other in enumerate(neighbours))
        unknown = self._legend[EMPTY]
        sprites = {
            look: self.sprite(self._legend.get(look & 255, unknown), zoom, look >> 8)
            for look in np.unique(looks).tolist()
        }
        chunk = pygame.Surface((codes.shape[1] * zoom, codes.shape[0] * zoom), pygame.SRCALPHA)
        chunk.fblits(
            [
                (sprites[look], (x * zoom, y * zoom))
                for y, row in enumerate(looks.tolist())
                for x, look in enumerate(row)
            ]
        )
        return chunk


def map_of(game: Game, level: Level) -> TileView:
    """A level's grids seen flat: the `MAP` of the game's view module, else its `VIEW`, else plain colours."""
    module = import_module(game.view or __name__)
    flat = getattr(module, "MAP", getattr(module, "VIEW", TileView))
    # A `VIEW` may be any callable.
    view: TileView = flat(level) if isinstance(flat, type) and issubclass(flat, TileView) else TileView(level)
    return view
