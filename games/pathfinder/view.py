"""The pathfinder, seen from above."""

from itertools import product

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.games.drawing.shapes import WHITE, shade, write
from gpagents.games.drawing.tile_view import GOAL, OUTSIDE, START, Edge
from gpagents.games.drawing.walking_view import WalkingView
from gpagents.games.legend import Tile
from gpagents.games.pathfinder.legend import CHANCE_FOOD, FOOD, LEGEND, WALL
from gpagents.games.pathfinder.rules import has_food
from gpagents.games.pathfinder.world import World, is_door
from gpagents.games.shared.walking import step_x, step_y
from gpagents.levels.model import EMPTY, Grid

_GRASS = LEGEND[0]
_SPECKS = ((12, 18), (44, 12), (30, 38), (52, 48), (14, 52))


def _draw_ground(sprite: pygame.Surface, tile: Tile) -> None:
    sprite.fill(tile.colour)
    dark, light = shade(tile.colour, -0.13), shade(tile.colour, 0.2)
    pygame.draw.lines(sprite, shade(tile.colour, -0.06), False, [(0, 63), (63, 63), (63, 0)], 3)
    for x, y in _SPECKS:
        if tile.name == "grass":
            pygame.draw.lines(sprite, dark, False, [(x - 3, y - 5), (x, y), (x + 3, y - 6)], 2)
        elif tile.name == "water":
            pygame.draw.arc(sprite, light, (x - 9, y - 6, 18, 10), 3.4, 6.0, 2)
        elif tile.name == "swamp":
            pygame.draw.ellipse(sprite, shade(tile.colour, -0.25), (x - 8, y - 3, 16, 7))
        elif tile.name == "sand":
            pygame.draw.circle(sprite, dark, (x, y), 2)


def _draw_wall(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    sprite.fill(tile.colour)
    light, dark = shade(tile.colour, 0.18), shade(tile.colour, -0.4)
    sides = {Edge.LEFT: (0, 0, 4, 64), Edge.RIGHT: (60, 0, 4, 64), Edge.TOP: (0, 0, 64, 5)}
    for edge, area in sides.items():
        if edge in edges:
            sprite.fill(light, area)
    if Edge.BOTTOM in edges:
        sprite.fill(dark, (0, 48, 64, 16))


def _draw_exit(sprite: pygame.Surface) -> None:
    pygame.draw.rect(sprite, GOAL.colour, sprite.get_rect(), border_radius=10)
    for x, y in product(range(4), repeat=2):
        sprite.fill(WHITE if (x + y) % 2 else OUTSIDE, (8 + 12 * x, 8 + 12 * y, 12, 12))


class PathfinderView(WalkingView):
    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        if tile == START:
            super().draw_tile(sprite, tile, edges)
        elif tile == GOAL:
            _draw_exit(sprite)
        elif tile.role == "solid":
            _draw_wall(sprite, tile, edges)
        else:
            _draw_ground(sprite, _GRASS if tile.role in ("food", "door") else tile)
        if tile.role == "food":
            pygame.draw.circle(sprite, shade(tile.colour, -0.4), (32, 36), 20)
            pygame.draw.circle(sprite, tile.colour, (32, 35), 18)
            pygame.draw.circle(sprite, shade(tile.colour, 0.55), (24, 29), 4)
            pygame.draw.ellipse(sprite, (36, 96, 44), (31, 9, 18, 10))
        if tile.role == "door":
            for colour, area in ((OUTSIDE, (6, 3, 52, 59)), (tile.colour, (10, 7, 44, 55))):
                pygame.draw.rect(sprite, colour, area, border_top_left_radius=22, border_top_right_radius=22)
        if tile.role == "door" or tile.char == chr(CHANCE_FOOD):
            write(sprite, tile.char, (32, 37), 30, WHITE, "center", "DejaVuSans-Bold")

    def draw_walker(self, sprite: pygame.Surface) -> None:
        pygame.draw.circle(sprite, OUTSIDE, (32, 32), 28)
        pygame.draw.circle(sprite, START.colour, (32, 32), 24)
        pygame.draw.polygon(sprite, WHITE, [(52, 32), (22, 16), (29, 32), (22, 48)])

    def draw_plans(self, surface: pygame.Surface, z: int) -> None:
        """A line joins the two ends of a door, where both are in sight."""
        columns, rows = self.camera.visible(self.extent(z))
        part = self.level.grids[z][rows.start : rows.stop, columns.start : columns.stop].tobytes()
        for tile in (tile for tile in LEGEND if tile.role == "door"):
            first, last = part.find(tile.char.encode()), part.rfind(tile.char.encode())
            if first != last:
                cells = (divmod(index, len(columns)) for index in (first, last))
                one, other = (self.camera.rect(columns[x], rows[y]).center for y, x in cells)
                pygame.draw.aaline(surface, shade(tile.colour, 0.5), one, other, 2)

    def visits(self, w: World, z: int) -> NDArray[np.int32]:
        width, height = self.extent(z)
        maps = w.marks.values[: len(w.tiles)].reshape(len(self.level.grids), -1, w.rules.width)
        return maps[z, 1 : height + 1, 1 : width + 1]

    def tiles(self, w: World, z: int, rows: slice, columns: slice) -> Grid:
        part = self.level.grids[z][rows, columns].copy()
        ys, xs = np.nonzero(part == CHANCE_FOOD)
        cells = (rows.start + ys * (rows.step or 1) + 1) * w.rules.width + columns.start + 1
        cells += z * w.rules.map_cells + xs * (columns.step or 1)
        part[ys, xs] = [FOOD if has_food(w, cell) else EMPTY for cell in cells.tolist()]
        part[(part == FOOD) & (self.visits(w, z)[rows, columns] > 0)] = EMPTY
        return part

    def draw_senses(self, surface: pygame.Surface, w: World) -> None:
        for heading in ((int(w.s.heading) + turns) & 3 for turns in (-1, 0, 1)):
            cell = int(w.s.cell + w.rules.neighbours[heading])
            found = has_food(w, cell) or w.tiles[cell] == WALL or is_door(w.tiles[cell])
            self.outline(surface, w.s.x + step_x(heading), w.s.y + step_y(heading), bool(found))

    def status(self, w: World) -> str:
        parts = [f"moves {w.s.moves}"]
        if w.rules.hunger:
            parts.append(f"stamina {w.s.stamina}")
        if len(self.level.grids) > 1:
            parts.append(f"map {w.s.z + 1} of {len(self.level.grids)}")
        return "   ".join(parts)


VIEW = PathfinderView
