"""A level drawn into part of the current OpenGL context, from any camera."""

import math
from collections.abc import Mapping, Sequence
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from gpagents.games.drawing.view import Position
from gpagents.games.platformer3d.legend import AIR, COIN, ENEMY
from gpagents.games.platformer3d.view import figures, models
from gpagents.games.platformer3d.view.camera import Camera, cells_along
from gpagents.games.platformer3d.view.figures import MIDDLE, Parts, feet_of
from gpagents.games.platformer3d.view.graphics import HORIZON, Mesh, Painter, Viewport
from gpagents.games.platformer3d.view.terrain import Terrain
from gpagents.games.platformer3d.view.textures import LOOKS, OPAQUE
from gpagents.games.platformer3d.world import World
from gpagents.games.shared.platforming import FRAME_RATE, TILE
from gpagents.levels.model import Level, Point

_EYES = 0.75
_BEHIND = 4.0
_CHASE_BEHIND = 5.5
_CHASE_PITCHES = (-32, -50, -68, -15)
"""In order of preference, for when something is in the way."""
_CHASE_EASE = 0.05
"""How much of the way to its new angles the chasing camera turns in a frame."""


class Scene:
    """Make and use it while its context is current. Cameras and cells are in the level's own coordinates."""

    def __init__(self, level: Level) -> None:
        self.level, self.terrain = level, Terrain(level)
        self._painter = Painter()
        self._sky, self._tints, self._moving = Mesh().load(models.sky(HORIZON)), Mesh(), Mesh()
        self._standing: dict[int, NDArray[np.intp]] = {}
        self._chased: tuple[int, Camera] | None = None

    def show(self, level: Level) -> None:
        """Change to a level with layers of the same sizes. Chunks that differ are built when next drawn."""
        for z, (old, new) in enumerate(zip(self.level.grids, level.grids, strict=True)):
            if new is not old:
                self.terrain.set_layer(z, new)
                self._standing.clear()
        self.level = level

    def set_tints(self, tints: Mapping[Point, Sequence[float]]) -> None:
        """Cells to show as see-through cubes, each with red, green, blue and opacity from 0 to 255."""
        places = np.reshape(list(tints), (-1, 3)) + MIDDLE
        self._tints.load(models.CELL.at(places, tint=np.array(list(tints.values()))))

    def pick(self, camera: Camera, reach: float) -> tuple[Point, Point] | None:
        """The first cell ahead that holds something, and the empty cell before it, which may be outside."""
        before = None
        for cell, _ in cells_along(camera.eye, camera.forward, reach):
            if self.terrain.tile(cell) == AIR:
                before = cell
            elif before:
                return cell, before
        return None

    def first_person(self, w: World, pitch: float = 0) -> Camera:
        return Camera(0, 0, _EYES, float(w.s.heading), pitch).moved(feet_of(w))

    def third_person(self, w: World, pitch: float = -20) -> Camera:
        """Straight behind the player, for a person who steers."""
        eyes = self.first_person(w, pitch).moved(np.array([0, 0, 0.1]))
        return eyes.moved(-eyes.forward * self._room_behind(eyes, _BEHIND))

    def chase(self, w: World) -> Camera:
        """Drawn along as if on a leash, so calm however an agent spins. It remembers its last call."""
        frame, eyes = int(w.s.frame), self.first_person(w)
        ease, last = 1.0, eyes
        if self._chased and 0 <= frame - self._chased[0] <= 5 * FRAME_RATE:
            ease, last = 1 - (1 - _CHASE_EASE) ** (frame - self._chased[0]), self._chased[1]
            eyes = eyes._replace(heading=math.degrees(math.atan2(eyes.y - last.y, eyes.x - last.x)))
        pitch = max(_CHASE_PITCHES, key=lambda p: self._room_behind(eyes._replace(pitch=p), _CHASE_BEHIND))
        eased = eyes._replace(pitch=last.pitch + (pitch - last.pitch) * ease)
        eyes = eased if self._room_behind(eased, _BEHIND) == _BEHIND else eyes._replace(pitch=pitch)
        level = eyes._replace(pitch=0)
        self._chased = frame, eyes.moved(-level.forward * _BEHIND)
        return eyes.moved(-eyes.forward * self._room_behind(eyes, _CHASE_BEHIND))

    def overview(self) -> Camera:
        """The whole level, from above its south side."""
        width, depth, height = self.terrain.size
        middle = Camera(width / 2, depth / 2, height / 3, heading=-70, pitch=-40)
        return middle.moved(-middle.forward * (0.75 * math.hypot(width, depth, height) + 2))

    def _room_behind(self, eyes: Camera, wanted: float) -> float:
        for cell, distance in cells_along(eyes.eye, -eyes.forward, wanted):
            if LOOKS[self.terrain.tile(cell), 0] == OPAQUE:
                return max(distance - 0.25, 0)
        return wanted

    def draw(
        self,
        w: World | None,
        camera: Camera,
        viewport: Viewport,
        senses: bool = False,
        ghosts: Sequence[Position] = (),
        target: Point | None = None,
    ) -> None:
        """Draw the world `w`, or with None the level as it stands. `target` is a cell to outline."""
        seconds = w.s.frame / FRAME_RATE if w else monotonic()
        solid, clear = self._in_play(w, camera, seconds) if w else self._at_rest(camera, seconds)
        if w and senses:
            clear += figures.sensed(w)
        if target:
            solid.append(models.OUTLINE.at(MIDDLE + target, tint=(255, 255, 255, 255)))
        clear.append(models.GHOST.at(np.reshape(ghosts, (-1, 3)) / TILE, tint=(255, 255, 255, 90)))
        aspect, across = viewport[2] / max(viewport[3], 1), math.hypot(*self.terrain.size)
        depth = across + float(np.linalg.norm(camera.eye)) + 20
        matrix, haze = camera.matrix(aspect, 2 * depth), 1 / (60 + 2.5 * across)
        opaque, glass = self.terrain.in_view(matrix, camera.eye)
        with self._painter.painting(viewport, seconds):
            self._painter.look_through(matrix, haze)
            for mesh in (self._moving.load(np.concatenate(solid)), *opaque):
                mesh.draw()
            # The sky comes last, blown up behind everything, so that only its uncovered pixels cost time.
            around = np.diag([1.9 * depth] * 3 + [1.0])
            around[:3, 3] = camera.eye
            self._painter.look_through(matrix @ around, 0)
            self._sky.draw()
            self._painter.look_through(matrix, haze)
            self._painter.blend()
            for mesh in (self._moving.load(np.concatenate(clear)), self._tints, *glass):
                mesh.draw()

    def _in_play(self, w: World, camera: Camera, seconds: float) -> tuple[Parts, Parts]:
        """The solid figures and the see-through ones."""
        goal = np.array([w.rules.goal_x, w.rules.goal_y, w.rules.goal_z]) // TILE
        enemies, shadows = figures.enemies(w, camera.eye)
        solid = [
            enemies,
            figures.coins(figures.coins_left(w), camera.eye, seconds),
            figures.goal(goal, seconds),
        ]
        if np.linalg.norm(camera.eye - self.first_person(w).eye) > 0.6:
            solid.append(figures.player(w))
        beacon = models.BEACON.at(goal + MIDDLE, tint=(255, 255, 255, 90))
        return solid, [shadows, *figures.player_shadow(w), beacon]

    def _at_rest(self, camera: Camera, seconds: float) -> tuple[Parts, Parts]:
        if not self._standing:
            tiles = self.terrain.tiles
            for tile in (COIN, ENEMY):
                found = np.unravel_index(np.flatnonzero(tiles == tile), tiles.shape)
                self._standing[tile] = np.column_stack(found[::-1])
        homes = self._standing[ENEMY]
        solid = [
            figures.coins(self._standing[COIN], camera.eye, seconds),
            models.ENEMY.at(homes[figures.nearest(homes, camera.eye)] + MIDDLE, heading=90),
        ]
        if start := self.level.start:
            solid.append(models.PLAYER.at(MIDDLE + start))
        if goal := self.level.goal:
            solid.append(figures.goal(np.array(goal), seconds))
        return solid, []

    def close(self) -> None:
        for held in (self.terrain, self._painter, self._sky, self._tints, self._moving):
            held.close()
