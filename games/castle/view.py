"""The castle through the player's eyes."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from gpagents.games.castle import hud, sprites
from gpagents.games.castle.enemies import TURN
from gpagents.games.castle.legend import EMPTY, KINDS, LEGEND, PUSH_WALL, STONE, VICTORY, Breed, Kind, Mode
from gpagents.games.castle.plan import CastlePlan
from gpagents.games.castle.raycast import OPEN, Eye, Pixels, Scene, cast_sprites, cast_walls
from gpagents.games.castle.sprites import Pose
from gpagents.games.castle.textures import texture
from gpagents.games.castle.weapons import in_sights
from gpagents.games.castle.world import (
    CELLS,
    CHANGED,
    DROPPED,
    FOOTPRINTS,
    MARGIN,
    NOBODY,
    STEP_X,
    STEP_Y,
    STEPS,
    STRIDE,
    UNIT,
    World,
    centre_of,
    door_gap,
    relative,
)
from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON
from gpagents.games.drawing.view import Position, View
from gpagents.levels.model import Level

Layer = NDArray[Any]

_MOST_PIXELS = 640 * 400
"""A larger picture is cast at a fraction of its size, and stretched."""
_VICTORY_GLOW, _FOOTPRINT_GLOW, _FRESHEST_GLOW = 0x40FF60, 0x4090FF, 0xFFE05A
_GHOST_OPACITY = 0.35
_MOST_GHOSTS = 40
_CENTRES = np.array([centre_of(cell) for cell in range(CELLS)])

_SOLIDS = [tile for tile in LEGEND if KINDS[ord(tile.char)] >= Kind.DOOR]
_TEXTURES = ("floor", "ceiling", "jamb", *(tile.name for tile in _SOLIDS))
_TEXTURE_OF, _PICTURE_OF = np.full((2, 128), OPEN)
"""By tile."""
for _tile in LEGEND:
    if _tile in _SOLIDS:
        _TEXTURE_OF[ord(_tile.char)] = _TEXTURES.index(_tile.name)
    elif _tile.name in sprites.THINGS:
        _PICTURE_OF[ord(_tile.char)] = sprites.THINGS.index(_tile.name)


def _packed(surfaces: Sequence[pygame.Surface]) -> Pixels:
    colours = np.array([pygame.surfarray.array3d(surface) for surface in surfaces], np.uint32)
    solid = np.array([pygame.surfarray.array_alpha(surface) for surface in surfaces]) > 127
    return np.ascontiguousarray(((colours << [16, 8, 0]).sum(-1) | 1) * solid, np.uint32)


@cache
def _art() -> tuple[Pixels, Pixels]:
    """The textures, and the sprites: first the things, then every pose of each breed."""
    figures = [sprites.enemy(breed, pose) for breed in Breed for pose in Pose]
    return _packed([*map(texture, _TEXTURES)]), _packed([*map(sprites.thing, sprites.THINGS), *figures])


def _layer(w: World, first: int) -> Layer:
    return w.marks.values[first : first + CELLS]


def _square(layer: Layer) -> Layer:
    return layer.reshape(STRIDE, STRIDE)


def _tiles(w: World) -> Layer:
    return np.where(_layer(w, CHANGED), _layer(w, CHANGED), np.asarray(w.cells)["tile"])


def _disguise(walls: Layer, own: Layer, changed: Layer) -> None:
    """Make each push-wall look like a wall beside it, also after it has moved."""
    looks = {}
    for cell in np.flatnonzero(own == PUSH_WALL).tolist():
        beside = [tile for tile in own[cell + STEPS[::2]] if KINDS[tile] == Kind.WALL]
        looks[cell] = _TEXTURE_OF[beside[0] if beside else STONE]
        if walls[cell] != OPEN:
            walls[cell] = looks[cell]
    for cell in np.flatnonzero(changed == STONE).tolist():
        origins = (cell + steps * step for steps in range(3) for step in STEPS[::2].tolist())
        walls[cell] = next(looks[origin] for origin in origins if origin in looks)


def _scene(w: World, tiles: Layer, senses: bool) -> Scene:
    s, walls, kinds = w.s, _TEXTURE_OF[tiles], KINDS[tiles]
    _disguise(walls, np.asarray(w.cells)["tile"], _layer(w, CHANGED))
    axes, gaps = np.zeros(CELLS, np.int64), np.zeros(CELLS)
    for cell in np.flatnonzero(kinds == Kind.DOOR).tolist():
        axes[cell] = (
            1 if kinds[cell - STRIDE] + kinds[cell + STRIDE] >= kinds[cell - 1] + kinds[cell + 1] else 2
        )
        gaps[cell] = door_gap(w, cell) / w.rules.door_time
    glows = np.where(tiles == VICTORY, _VICTORY_GLOW, 0)
    if senses:
        glows[_layer(w, FOOTPRINTS) > 0] = _FOOTPRINT_GLOW
        glows[s.freshest] = _FRESHEST_GLOW
    block, (y, x), slid = OPEN, divmod(int(s.push_cell), STRIDE), s.push_offset / UNIT
    if s.push_cell:
        block = int(walls[s.push_cell])
        walls[[s.push_cell, s.push_cell + STEPS[s.push_direction]]] = OPEN
    corner = x + slid * STEP_X[s.push_direction], y + slid * STEP_Y[s.push_direction]
    return Scene(
        _art()[0],
        _square(walls),
        _square(axes),
        _square(gaps),
        _square(glows),
        float(corner[0]),
        float(corner[1]),
        block,
    )


def _enemy_spots(w: World) -> Layer:
    s, enemies = w.s, np.asarray(w.s.enemies)[: w.rules.enemy_count]
    mode, breed, direction = enemies["mode"], enemies["breed"].astype(int), enemies["direction"]
    breeds, place = np.asarray(w.rules.breeds)[breed], np.array([enemies["x"], enemies["y"]], int)
    # An enemy moves once in a few frames; between its turns it is drawn part of the way on.
    speed = np.select(
        [mode == Mode.PATROLLING, mode == Mode.CHASING], [breeds["patrol_speed"], breeds["chase_speed"]]
    )
    ahead = _CENTRES[enemies["cell"]].T - place
    free = (KINDS[_tiles(w)[enemies["cell"]]] != Kind.DOOR) & (
        np.hypot(s.x - place[0], s.y - place[1]) > 1.5 * UNIT
    )
    reach = speed * free * ((s.frame - np.arange(len(enemies))) % TURN)
    x, y = place + np.clip(ahead, -reach, reach)
    away = (mode < Mode.STARTLED) & ((s.x - x) * STEP_X[direction] + (s.y - y) * STEP_Y[direction] <= 0)
    fired = (enemies["shots"] < breeds["burst"]) & (enemies["timer"] == breeds["interval"])
    pose = np.select(
        [mode == Mode.DEAD, mode == Mode.FLINCHING, mode == Mode.ATTACKING],
        [Pose.DEAD, Pose.FLINCHING, Pose.AIMING + fired],
        Pose.BACK_LEFT_STEP * away + (speed > 0) * (s.frame // 12 % 2),
    )
    return np.column_stack([x, y, len(sprites.THINGS) + breed * len(Pose) + pose, np.ones(len(enemies))])


def _spots(w: World, tiles: Layer, eye: Eye, ghosts: Sequence[Position]) -> NDArray[np.float64]:
    """Every sprite as `cast_sprites` takes it, the furthest first."""
    parts = [_enemy_spots(w)]
    for items in (tiles, _layer(w, DROPPED)):
        cells = np.flatnonzero(_PICTURE_OF[items] != OPEN)
        parts.append(np.column_stack([_CENTRES[cells], _PICTURE_OF[items[cells]], np.ones(len(cells))]))
    others = [(x, y) for x, y, _ in ghosts[:_MOST_GHOSTS] if math.hypot(x - w.s.x, y - w.s.y) > UNIT]
    parts += [np.array([[*at, sprites.THINGS.index("ghost"), _GHOST_OPACITY]]) for at in others]
    spots = np.concatenate(parts, dtype=np.float64)
    spots[:, :2] = (spots[:, :2] - (w.s.x, w.s.y)) / UNIT @ [[eye.cos, -eye.sin], [eye.sin, eye.cos]]
    return spots[np.argsort(-spots[:, 0], kind="stable")]


def _focal(size: tuple[int, int]) -> float:
    """About 75 degrees across a wide picture."""
    return max(0.65 * size[0], 0.9 * size[1])


def _mark_foe(surface: pygame.Surface, w: World) -> None:
    foe = w.s.enemies[w.s.foe]
    ahead, right = relative(w.s, foe.x, foe.y)
    if ahead > UNIT // 4:
        side = float(_focal(surface.size) * UNIT / ahead)
        box = pygame.FRect(0, 0, 0.55 * side, 0.9 * side)
        box.midbottom = (surface.width / 2 + side * right / UNIT, (surface.height + side) / 2)
        pygame.draw.rect(surface, SENSE_ON if in_sights(ahead, right) else SENSE_OFF, box, 2, 4)


class CastleView(View):
    size = (640, 400)

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        height, width = level.grids[0].shape
        self._inside = np.s_[MARGIN : MARGIN + height, MARGIN : MARGIN + width]

    def draw(
        self, surface: pygame.Surface, w: World, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        width, height = surface.size
        bar = min(height // 8, width // 10)
        picture, tiles = surface.subsurface(0, 0, width, height - bar), _tiles(w)
        if min(picture.size) < 2:
            return
        self._cast(picture, w, tiles, senses, ghosts)
        hud.draw_weapon(picture, w)
        if senses:
            if w.s.foe != NOBODY:
                _mark_foe(picture, w)
            hud.draw_grids(picture, w)
        shown = np.where(_layer(w, DROPPED) > EMPTY, _layer(w, DROPPED), tiles)
        trodden = (_layer(w, FOOTPRINTS) > 0) & (KINDS[shown] == Kind.FLOOR)
        hud.draw_map(picture, w, _square(shown)[self._inside], _square(trodden)[self._inside], senses, ghosts)
        hud.draw_status(surface.subsurface(0, height - bar, width, bar), w)

    def _cast(
        self, picture: pygame.Surface, w: World, tiles: Layer, senses: bool, ghosts: Sequence[Position]
    ) -> None:
        shrink = max(1, math.sqrt(picture.width * picture.height / _MOST_PIXELS))
        size = max(2, round(picture.width / shrink)), max(2, round(picture.height / shrink))
        angle = math.radians(w.s.angle)
        x, y = ((float(at) + 0.5) / UNIT + MARGIN for at in (w.s.x, w.s.y))
        eye = Eye(x, y, math.cos(angle), math.sin(angle), _focal(size))
        screen, depths = np.empty(size, np.uint32), np.empty(size[0])
        cast_walls(_scene(w, tiles, senses), eye, screen, depths)
        cast_sprites(_art()[1], _spots(w, tiles, eye, ghosts), eye.focal, screen, depths)
        small = pygame.Surface(size, depth=32)
        pygame.surfarray.blit_array(small, screen)
        picture.blit(pygame.transform.scale(small, picture.size))


VIEW, MAP = CastleView, CastlePlan
