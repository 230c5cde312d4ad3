"""The 2D platformer, seen from the side."""

from functools import lru_cache

import numpy as np
import pygame

from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, WHITE, badge, tint
from gpagents.games.drawing.tile_view import GOAL, SPRITE, Edge, TileView
from gpagents.games.imagining import has_room_to_imagine
from gpagents.games.legend import Tile
from gpagents.games.platformer2d import art
from gpagents.games.platformer2d.forecasts import Plan, find_landings
from gpagents.games.platformer2d.legend import LEGEND
from gpagents.games.platformer2d.movers import enemy_at, platform_at
from gpagents.games.platformer2d.placing import territories
from gpagents.games.platformer2d.senses import Sensor, sense
from gpagents.games.platformer2d.world import COIN_TAKEN, SIGHT, Kind, World
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.games.state import Outcome
from gpagents.levels.model import EMPTY, Grid

_BY_CHAR = {tile.char: tile for tile in LEGEND}
_MOVING = list(b"eywY")
_SCENERY_DRIFT = 0.3
_DEADLY = (255, 70, 70)


@lru_cache(256)
def _fitted(picture: pygame.Surface, size: tuple[int, int], mirrored: bool) -> pygame.Surface:
    return pygame.transform.flip(pygame.transform.smoothscale(picture, size), mirrored, False)


class PlatformerView(TileView):
    cells_in_sight = (32, 18)

    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        if tile.name in art.TILES:
            art.TILES[tile.name](sprite, tile, edges)

    def draw_background(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        behind = surface.subsurface(area)
        sky = art.sky(area.height)
        behind.fblits([(sky, (x, 0)) for x in range(0, area.width, sky.width)])
        if self.camera.zoom >= 4:
            scenery = art.scenery(min(int(self.camera.zoom), 64))
            first = -round((area.left - self.camera.origin[0]) * _SCENERY_DRIFT) % scenery.width
            for x in range(first - scenery.width, area.width, scenery.width):
                behind.blit(scenery, (x, area.height - scenery.height))

    def designed_tiles(self, z: int, rows: slice, columns: slice) -> Grid:
        part = self.level.grids[z][rows, columns].copy()
        # The solid tile on a pipe's right is its other half.
        part[:, 1:][(part[:, :-1] == ord("T")) & (part[:, 1:] == ord("#"))] = ord("T")
        return part

    def tiles(self, w: World, z: int, rows: slice, columns: slice) -> Grid:
        part = self.designed_tiles(z, rows, columns)
        width, height = self.extent(z)
        marks = w.marks.values[: len(w.tiles)].reshape(-1, w.rules.width)[w.rules.sky :][
            :height, 1 : width + 1
        ]
        part[np.isin(part, _MOVING) | (part == ord("=")) | (marks[rows, columns] & COIN_TAKEN != 0)] = EMPTY
        return part

    def draw_ghost(self, sprite: pygame.Surface) -> None:
        sprite.blit(art.figure("striding"))
        sprite.fill((255, 255, 255, 110), special_flags=pygame.BLEND_RGBA_MULT)

    def draw_plans(self, surface: pygame.Surface, z: int) -> None:
        """The finishing line, where any height wins."""
        if self.level.goal and self.level.settings.get("finish", "").lower() == "column":
            tint(surface, (*GOAL.colour, 70), self.camera.rect(self.level.goal.x, 0, 1, self.extent(z)[1]))

    def draw_world(self, surface: pygame.Surface, w: World) -> None:
        s, rules = w.s, w.rules
        self.draw_plans(surface, 0)
        self.draw_mark(surface, GOAL, 0)
        for index in self._movers_in_sight(w):
            if w.movers[index].kind == Kind.PLATFORM:
                self._draw_platform(surface, w, index)
            else:
                self._draw_enemy(surface, w, index)
        striding = (s.run != 0 or (s.climbing and s.rise != 0)) and s.frame // 5 % 2
        pose = "jumping" if not (s.on_ground or s.climbing) else "striding" if striding else "standing"
        body = self._box(s.x, s.y + rules.half_height, rules.half_width * 6 // 5, rules.body_height)
        surface.blit(_fitted(art.figure(pose), body.size, bool(s.facing < 0)), body)
        if s.outcome == Outcome.KILLED:
            pygame.draw.aacircle(surface, _DEADLY, body.center, self.camera.zoom * 0.8, 3)
        if body.bottom < 0:
            pygame.draw.polygon(surface, WHITE, [(body.centerx, 2), (body.left, 12), (body.right, 12)])

    def draw_senses(self, surface: pygame.Surface, w: World) -> None:
        """Rays to what lies ahead, and where running on, jumping and stopping would land, if safely."""
        s, camera = w.s, self.camera
        x, y = s.x / TILE, s.y / TILE
        front = w.rules.half_width / TILE
        for sensor, start, lower in (
            (Sensor.WALL_DISTANCE, front, -0.15),
            (Sensor.HAZARD_DISTANCE, front, 0.1),
            (Sensor.GAP_DISTANCE, 0, 0.35),
        ):
            reading = sense(w, sensor)
            if reading < SIGHT or sensor == Sensor.WALL_DISTANCE:
                self._draw_ray(
                    surface, (x, y + lower), (x + s.facing * (start + reading), y + lower), reading < SIGHT
                )
        if (ahead := sense(w, Sensor.ENEMY_DISTANCE)) < SIGHT:
            self._draw_ray(surface, (x, y), (x + s.facing * ahead, y - sense(w, Sensor.ENEMY_DY)), True)
        landings = np.full((len(Plan), 2), np.nan)
        if has_room_to_imagine(w):
            find_landings(w, landings)
        for plan in Plan:
            if not np.isnan(landings[plan]).any():
                spot = camera.pixel(*landings[plan])
                badge(surface, plan.name.lower(), (spot[0], spot[1] + 2 + 17 * plan), 10, SENSE_ON, "midtop")
                pygame.draw.aacircle(surface, SENSE_ON, spot, 3.5)

    def status(self, w: World) -> str:
        return f"{w.s.frame / FRAME_RATE:.1f} s   coins {w.s.score:.0f}"

    def _draw_ray(
        self, surface: pygame.Surface, start: tuple[float, float], end: tuple[float, float], found: bool
    ) -> None:
        colour = SENSE_ON if found else SENSE_OFF
        pygame.draw.aaline(surface, colour, self.camera.pixel(*start), self.camera.pixel(*end), 2)
        if found:
            pygame.draw.aacircle(surface, art.INK, self.camera.pixel(*end), 5)
            pygame.draw.aacircle(surface, colour, self.camera.pixel(*end), 3.5)

    def _box(self, x: int, bottom: int, half_width: int, height: int) -> pygame.Rect:
        left, top = (x - half_width) / TILE, (bottom - height) / TILE
        return self.camera.rect(left, top, 2 * half_width / TILE, height / TILE)

    def _movers_in_sight(self, w: World) -> list[int]:
        left, right, top, bottom = territories(np.asarray(w.movers))
        columns, rows = self.camera.visible(self.extent(0))
        across = (right >= (columns.start - 1) * TILE) & (left <= (columns.stop + 1) * TILE)
        down = (bottom >= (rows.start - 1) * TILE) & (top <= (rows.stop + SIGHT) * TILE)
        return list(np.flatnonzero(across & down))

    def _draw_platform(self, surface: pygame.Surface, w: World, index: int) -> None:
        x, top = platform_at(w, index, w.s.frame)
        size, side = 2 * int(w.movers[index].half_width) // TILE, max(1, int(self.camera.zoom))
        left, y = self.camera.pixel(x / TILE - size / 2, top / TILE)
        for i in range(size):
            edges = Edge.LEFT * (i == 0) | Edge.RIGHT * (i == size - 1)
            surface.blit(self.sprite(_BY_CHAR["="], side, edges), (left + i * self.camera.zoom, y))

    def _draw_enemy(self, surface: pygame.Surface, w: World, index: int) -> None:
        enemy = w.movers[index]
        x, y, height, run = enemy_at(w, index, w.s.frame)
        if height == 0 or y > w.rules.bottom + height // 2:
            return
        box = self._box(x, y, enemy.half_width, height)
        if enemy.kind == Kind.PLANT:
            whole = self._box(x, y, enemy.half_width, w.rules.plant_height)
            surface.blit(_fitted(art.figure("plant"), whole.size, False), box, ((0, 0), box.size))
        elif enemy.kind == Kind.CANNON:
            surface.blit(_fitted(art.figure("shot"), box.size, False), box)
        else:
            tile = _BY_CHAR["eywY"[int(enemy.spiky) + 2 * int(enemy.winged)]]
            surface.blit(_fitted(self.sprite(tile, SPRITE), box.size, bool(run > 0)), box)


VIEW = PlatformerView
