"""The 2D platformer, seen from the side."""

from functools import lru_cache

import numpy as np
import pygame

from gpagents.errors import InputError
from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, WHITE, badge, tint
from gpagents.games.drawing.tile_view import GOAL, SPRITE, START, Edge, TileView
from gpagents.games.imagining import has_room_to_imagine
from gpagents.games.legend import Tile
from gpagents.games.platformer2d.art import effects, gadgets
from gpagents.games.platformer2d.art.changes import giving_way, held, out_of_place
from gpagents.games.platformer2d.art.figures import figure, player
from gpagents.games.platformer2d.art.scenery import scenery, sky
from gpagents.games.platformer2d.art.strokes import INK
from gpagents.games.platformer2d.art.tiles import TILES
from gpagents.games.platformer2d.forecasts import Plan, find_landings
from gpagents.games.platformer2d.legend import LEGEND
from gpagents.games.platformer2d.movers import enemy_at, platform_at
from gpagents.games.platformer2d.placing import territories
from gpagents.games.platformer2d.senses import Sensor, sense
from gpagents.games.platformer2d.world import SIGHT, Kind, Mover, State, World
from gpagents.games.settings import Settings, defaults_of
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.games.state import Outcome
from gpagents.levels.model import EMPTY, Grid

_BY_CHAR = {tile.char: tile for tile in LEGEND}
_SCENERY_DRIFT = 0.3
_DEADLY = (255, 70, 70)
_OVERHANG = 0.15
"""The most tiles by which the player's picture is wider than its body, for the scarf."""
_LEAST_ZOOM_FOR_EFFECTS = 4
_SAW_PHASES = 4


@lru_cache(256)
def _fitted(picture: pygame.Surface, size: tuple[int, int], mirrored: bool) -> pygame.Surface:
    return pygame.transform.flip(pygame.transform.smoothscale(picture, size), mirrored, False)


@lru_cache(_SAW_PHASES)
def _turned_saw(phase: int) -> pygame.Surface:
    sprite = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
    gadgets.saw(sprite, _BY_CHAR["x"], Edge.ALL, 360 / gadgets.SAW_TEETH * phase / _SAW_PHASES)
    return sprite


def _pose(s: State) -> str:
    if s.dash_left > 0 or s.sliding:
        return "sliding" if s.sliding else "dashing"
    if not (s.on_ground or s.climbing):
        return "jumping"
    return "striding" if (s.run != 0 or (s.climbing and s.rise != 0)) and s.frame // 5 % 2 else "standing"


class PlatformerView(TileView):
    cells_in_sight = (32, 18)

    def draw_tile(self, sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
        if tile.name in TILES:
            TILES[tile.name](sprite, tile, edges)

    def draw_background(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        behind = surface.subsurface(area)
        air = sky(area.height)
        behind.fblits([(air, (x, 0)) for x in range(0, area.width, air.width)])
        if self.camera.zoom >= 4:
            hills = scenery(min(int(self.camera.zoom), 64))
            first = -round((area.left - self.camera.origin[0]) * _SCENERY_DRIFT) % hills.width
            for x in range(first - hills.width, area.width, hills.width):
                behind.blit(hills, (x, area.height - hills.height))

    def designed_tiles(self, z: int, rows: slice, columns: slice) -> Grid:
        part = self.level.grids[z][rows, columns].copy()
        # The solid tile on a pipe's right is its other half.
        part[:, 1:][(part[:, :-1] == ord("T")) & (part[:, 1:] == ord("#"))] = ord("T")
        return part

    def tiles(self, w: World, z: int, rows: slice, columns: slice) -> Grid:
        part = self.designed_tiles(z, rows, columns)
        part[out_of_place(w, self.level.grids[z], rows, columns)] = EMPTY
        return part

    def ghost(self, w: World) -> pygame.Surface:
        ghost = self._player("striding", 2 * w.rules.half_width / TILE, w.rules.body_height / TILE, 6).copy()
        ghost.set_alpha(110)
        return ghost

    def draw_plans(self, surface: pygame.Surface, z: int) -> None:
        """The finishing line, where any height wins, and a closed ceiling."""
        settings, (width, height) = self._settings(), self.extent(z)
        if self.level.goal and settings["finish"] == "column":
            tint(surface, (*GOAL.colour, 70), self.camera.rect(self.level.goal.x, 0, 1, height))
        if settings["ceiling"] == "closed":
            effects.roof(surface, self.camera.rect(0, 0, width), self.camera.zoom)

    def draw_mark(self, surface: pygame.Surface, mark: Tile, z: int) -> None:
        """The start shows the body at its size, so that a designer sees where it fits."""
        if mark == START and (start := self.level.start):
            settings = self._settings()
            body = self._player("standing", settings["body_width"], settings["body_height"], 10)
            surface.blit(body, body.get_rect(midbottom=self.camera.rect(start.x, start.y).midbottom))
        else:
            super().draw_mark(surface, mark, z)

    def draw_world(self, surface: pygame.Surface, w: World) -> None:
        self.draw_plans(surface, 0)
        if not w.rules.coins_to_win:
            self.draw_mark(surface, GOAL, 0)
        if w.rules.has_mechanics and self.camera.zoom >= _LEAST_ZOOM_FOR_EFFECTS:
            self._draw_changed_tiles(surface, w)
        for index in self._movers_in_sight(w):
            if w.movers[index].kind in (Kind.PLATFORM, Kind.BLOCK):
                self._draw_platform(surface, w, index)
            else:
                self._draw_enemy(surface, w, index)
        self._draw_player(surface, w)
        for place, key in enumerate(held(w, "key")):
            plate = pygame.Rect(8 + 32 * place, 38, 28, 28)
            tint(surface, (*WHITE, 190), plate, 7)
            surface.blit(self.sprite(key, 24), plate.move(2, 2))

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
        wanted = w.rules.coins_to_win
        coins = f"coins left {wanted - w.s.score:.0f}" if wanted else f"coins {w.s.score:.0f}"
        return f"{w.s.frame / FRAME_RATE:.1f} s   {coins}"

    def _settings(self) -> Settings:
        """A level is drawn even while one of its settings is wrong."""
        try:
            return self.game.settings_of(self.level)
        except InputError:
            return defaults_of(self.game.settings, self.level.settings, self.game.name)

    def _player(
        self, pose: str, width: float, height: float, least: int, mirrored: bool = False
    ) -> pygame.Surface:
        """For a body of this size in tiles. Its longer side has at `least` so many pixels."""
        width += min(width / 5, _OVERHANG)
        zoom = max(self.camera.zoom, least / max(width, height))
        size = max(1, round(width * zoom)), max(1, round(height * zoom))
        return _fitted(player(pose, round(height / width, 1)), size, mirrored)

    def _draw_player(self, surface: pygame.Surface, w: World) -> None:
        s, rules, zoom = w.s, w.rules, self.camera.zoom
        way = int(s.wall_side if s.sliding else s.facing)
        picture = self._player(_pose(s), 2 * rules.half_width / TILE, rules.body_height / TILE, 1, way < 0)
        body = picture.get_rect(midbottom=self.camera.pixel(s.x / TILE, (s.y + rules.half_height) / TILE))
        if s.sliding:
            effects.dust(surface, body, zoom, way, int(s.frame))
        elif s.dash_left > 0:
            effects.streaks(surface, body, zoom, (way, 0))
        elif s.thrown or (s.air_jumps_used and s.rise > rules.air_jump_speed // 2):
            effects.streaks(surface, body, zoom if s.thrown else zoom / 2, (0, -1))
        surface.blit(picture, body)
        if s.outcome == Outcome.KILLED:
            pygame.draw.aacircle(surface, _DEADLY, body.center, max(zoom * 0.8, max(body.size) * 0.7), 3)
        if body.bottom < 0:
            pygame.draw.polygon(surface, WHITE, [(body.centerx, 2), (body.left, 12), (body.right, 12)])

    def _draw_changed_tiles(self, surface: pygame.Surface, w: World) -> None:
        """Open doors, and blocks that are crumbling or will be back."""
        columns, rows = (slice(seen.start, seen.stop) for seen in self.camera.visible(self.extent(0)))
        for door in held(w, "door"):
            for y, x in np.argwhere(self.level.grids[0][rows, columns] == ord(door.char)).tolist():
                effects.open_door(surface, self.camera.rect(columns.start + x, rows.start + y), door)
        for x, y, frames_gone in giving_way(w, self.level.grids[0], rows, columns):
            box = self.camera.rect(columns.start + x, rows.start + y)
            if frames_gone >= 0 and w.rules.regrow_frames:
                effects.outline(surface, box, _BY_CHAR["c"])
            effects.crumble(surface, box, self.sprite(_BY_CHAR["c"], box.width), frames_gone)

    def _draw_ray(
        self, surface: pygame.Surface, start: tuple[float, float], end: tuple[float, float], found: bool
    ) -> None:
        colour = SENSE_ON if found else SENSE_OFF
        pygame.draw.aaline(surface, colour, self.camera.pixel(*start), self.camera.pixel(*end), 2)
        if found:
            pygame.draw.aacircle(surface, INK, self.camera.pixel(*end), 5)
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
        """Only its cells that are in sight, since a block may be vast."""
        mover, zoom, (x, top) = w.movers[index], self.camera.zoom, platform_at(w, index, w.s.frame)
        wide, tall = 2 * int(mover.half_width) // TILE, max(1, int(mover.height) // TILE)
        tile, side = _BY_CHAR["%" if mover.kind == Kind.BLOCK else "="], max(1, int(zoom))
        corner = self.camera.pixel(x / TILE - wide / 2, top / TILE)
        columns, rows = (
            range(max(0, int(-at / zoom)), min(cells, int((pixels - at) / zoom) + 1), max(1, int(1 / zoom)))
            for at, cells, pixels in zip(corner, (wide, tall), surface.get_size(), strict=True)
        )
        for j in rows:
            for i in columns:
                edges = Edge.LEFT * (i == 0) | Edge.RIGHT * (i == wide - 1)
                edges |= Edge.TOP * (j == 0) | Edge.BOTTOM * (j == tall - 1)
                surface.blit(self.sprite(tile, side, edges), (corner[0] + i * zoom, corner[1] + j * zoom))

    def _draw_rail(self, surface: pygame.Surface, saw: Mover, height: int) -> None:
        ends = [(saw.x, at) if saw.upright else (at, saw.y) for at in (saw.low, saw.low + saw.length)]
        first, last = (self.camera.pixel(x / TILE, (y - height / 2) / TILE) for x, y in ends)
        effects.rail(surface, first, last, self.camera.zoom)

    def _draw_enemy(self, surface: pygame.Surface, w: World, index: int) -> None:
        enemy = w.movers[index]
        x, y, height, run = enemy_at(w, index, w.s.frame)
        if height == 0 or y > w.rules.bottom + height // 2:
            return
        box = self._box(x, y, enemy.half_width, height)
        if enemy.kind == Kind.PLANT:
            whole = self._box(x, y, enemy.half_width, w.rules.plant_height)
            surface.blit(_fitted(figure("plant"), whole.size, False), box, ((0, 0), box.size))
        elif enemy.kind == Kind.SAW:
            self._draw_rail(surface, enemy, height)
            # The tips of its teeth are harmless, so that a death never looks like a miss.
            blade = box.inflate(box.width // 4, box.height // 4)
            surface.blit(_fitted(_turned_saw(int(w.s.frame) // 2 % _SAW_PHASES), blade.size, False), blade)
        elif enemy.kind == Kind.CANNON:
            surface.blit(_fitted(figure("shot"), box.size, False), box)
        else:
            tile = _BY_CHAR["eywY"[int(enemy.spiky) + 2 * int(enemy.winged)]]
            surface.blit(_fitted(self.sprite(tile, SPRITE), box.size, bool(run > 0)), box)


VIEW = PlatformerView
