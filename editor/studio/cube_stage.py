"""The 3D game in the studio. It leaves a hole in the panels, behind which the host draws the scene."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import Any

import numpy as np
import pygame

from gpagents.editor.hands import DEGREES_A_PIXEL
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.hosting import Stage
from gpagents.games.drawing.view import Position
from gpagents.games.platformer3d.view.camera import Camera
from gpagents.games.platformer3d.view.scene import Scene
from gpagents.levels.model import Level, Point

STEEPEST = 89
_MOST_CELLS_PATCHED = 300
"""A larger change is quicker to mesh afresh."""


class Eye(Enum):
    BEHIND = 0
    FIRST_PERSON = 1
    OVERVIEW = 2


class CubeStage(Stage):
    def __init__(self) -> None:
        self.eye = Eye.BEHIND
        self.pending: Callable[[], None] | None = None
        """Draws the scene that belongs behind the panels."""
        self._pitch = 0.0
        self._shown: tuple[Level, Scene] | None = None
        self.commands = [
            Command("f7", "Camera: from behind, first person, or the whole level", self._next_eye, "Camera")
        ]

    def scene_of(self, level: Level) -> Scene:
        """The one scene, brought up to date with as little meshing as the change needs."""
        if self._shown is None:
            self._shown = level, Scene(level)
        before, scene = self._shown
        if level is not before:
            if (changed := _changed_cells(before, level)) is None:
                scene.close()
                scene = Scene(level)
            for cell in changed or ():
                scene.set_cell(cell, chr(level.grids[cell.z][cell.y, cell.x]))
            scene.set_marks(level.start, level.goal)
            self._shown = level, scene
        return scene

    def show(
        self, surface: pygame.Surface, area: pygame.Rect, scene: Scene, w: Any, camera: Camera, **extras: Any
    ) -> None:
        surface.fill((0, 0, 0, 0), area)
        viewport = area.left, surface.height - area.bottom, area.width, area.height
        self.pending = partial(scene.draw, w, camera, viewport, **extras)

    def draw(
        self,
        surface: pygame.Surface,
        level: Level,
        w: Any,
        senses: bool = False,
        ghosts: Sequence[Position] = (),
        steered: bool = False,
    ) -> None:
        scene = self.scene_of(level)
        if self.eye == Eye.OVERVIEW:
            camera = scene.overview()
        elif self.eye == Eye.FIRST_PERSON:
            camera = scene.first_person(w, self._pitch)
        else:
            camera = scene.third_person(w, max(-STEEPEST, self._pitch - 20)) if steered else scene.chase(w)
        self.show(surface, self.area, scene, w, camera, senses=senses, ghosts=ghosts)

    def handle(self, event: pygame.Event, pointer: tuple[int, int], captured: bool) -> None:
        if event.type == pygame.MOUSEMOTION and captured:
            self._pitch = min(STEEPEST, max(-STEEPEST, self._pitch - event.rel[1] * DEGREES_A_PIXEL))

    def _next_eye(self) -> None:
        self.eye = Eye((self.eye.value + 1) % len(Eye))


def _changed_cells(before: Level, after: Level) -> list[Point] | None:
    """None if they are too many, or if the size differs."""
    if [grid.shape for grid in before.grids] != [grid.shape for grid in after.grids]:
        return None
    layers = [
        (z, np.argwhere(old != new))
        for z, (old, new) in enumerate(zip(before.grids, after.grids, strict=True))
        if old is not new
    ]
    if sum(len(cells) for _, cells in layers) > _MOST_CELLS_PATCHED:
        return None
    return [Point(x, y, z) for z, cells in layers for y, x in cells.tolist()]
