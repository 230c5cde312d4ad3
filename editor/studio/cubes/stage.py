"""The 3D game in the studio. It leaves a hole in the panels, behind which the host draws the scene."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import Any

import numpy as np
import pygame

from gpagents.editor.debugging.choices import ImaginedMove, Points
from gpagents.editor.playing.hands import DEGREES_A_PIXEL
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.hosting import Stage
from gpagents.editor.studio.panels.imagined_paths import Pixels, draw_paths
from gpagents.games.drawing.view import Position
from gpagents.games.platformer3d.view.camera import Camera
from gpagents.games.platformer3d.view.graphics import Viewport
from gpagents.games.platformer3d.view.scene import Scene
from gpagents.games.shared.platforming import TILE
from gpagents.levels.model import Level

STEEPEST = 89
_MESHING_SECONDS = 0.03
_NEAREST, _FARTHEST = 0.2, 1000
"""In cubes from the camera. Paths that come nearer are cut off."""


def project(camera: Camera, size: tuple[int, int], points: Points, scale: int = 1) -> Pixels:
    """`scale` is the points' units in a cube."""
    matrix = camera.matrix(size[0] / size[1], _FARTHEST)
    clip = points / scale @ matrix[:, :3].T + matrix[:, 3]
    depths = np.where(clip[:, 3:] > _NEAREST, clip[:, 3:], np.nan)
    return np.asarray((1 + clip[:, :2] / depths * (1, -1)) * size / 2)


class Eye(Enum):
    BEHIND = 0
    FIRST_PERSON = 1
    OVERVIEW = 2


class CubeStage(Stage):
    def __init__(self) -> None:
        self.eye = Eye.BEHIND
        self.pending: tuple[pygame.Rect, Callable[[Viewport], None]] | None = None
        """The hole in the panels, and what draws the scene that belongs behind it."""
        self._pitch = 0.0
        self._scene: Scene | None = None
        self.commands = [
            Command("f7", "Camera: from behind, first person, or the whole level", self._next_eye, "Camera")
        ]

    def scene_of(self, level: Level) -> Scene:
        """The one scene, brought up to date with as little meshing as the change needs."""
        scene = self._scene
        if scene and scene.level is level:
            return scene
        if scene and [grid.shape for grid in scene.level.grids] == [grid.shape for grid in level.grids]:
            scene.show(level)
            return scene
        if scene:
            scene.close()
        self._scene = Scene(level)
        self._scene.terrain.patience = _MESHING_SECONDS
        return self._scene

    def show(
        self, surface: pygame.Surface, area: pygame.Rect, scene: Scene, w: Any, camera: Camera, **extras: Any
    ) -> None:
        surface.fill((0, 0, 0, 0), area)
        self.pending = area, partial(scene.draw, w, camera, **extras)

    def draw(
        self,
        surface: pygame.Surface,
        level: Level,
        w: Any,
        senses: bool = False,
        ghosts: Sequence[Position] = (),
        steered: bool = False,
        moves: Sequence[ImaginedMove] = (),
    ) -> None:
        scene = self.scene_of(level)
        if self.eye == Eye.OVERVIEW:
            camera = scene.overview()
        elif self.eye == Eye.FIRST_PERSON:
            camera = scene.first_person(w, self._pitch)
        else:
            camera = scene.third_person(w, max(-STEEPEST, self._pitch - 20)) if steered else scene.chase(w)
        self.show(surface, self.area, scene, w, camera, senses=senses, ghosts=ghosts)
        draw_paths(surface.subsurface(self.area), moves, partial(project, camera, self.area.size, scale=TILE))

    def handle(self, event: pygame.Event, pointer: tuple[int, int], captured: bool) -> None:
        if event.type == pygame.MOUSEMOTION and captured:
            self._pitch = min(STEEPEST, max(-STEEPEST, self._pitch - event.rel[1] * DEGREES_A_PIXEL))

    def _next_eye(self) -> None:
        self.eye = Eye((self.eye.value + 1) % len(Eye))
