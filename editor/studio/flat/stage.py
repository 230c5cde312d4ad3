"""A game that draws on a surface, in the studio."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame

from gpagents.editor.debugging.choices import ImaginedMove
from gpagents.editor.studio import theme
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.flat.projections import Plan, projection_of
from gpagents.editor.studio.hosting import Stage
from gpagents.editor.studio.panels.imagined_paths import draw_paths
from gpagents.games import get_game
from gpagents.games.drawing.camera import Camera
from gpagents.games.drawing.tile_view import TileView
from gpagents.games.drawing.view import Position, View, view_of
from gpagents.levels.model import Level


class FlatStage(Stage):
    def __init__(self) -> None:
        self._view: View | None = None
        self._plan: Plan | None = None
        self._camera = Camera()
        self.commands = [
            Command("Wheel", "Zoom a grid; drag with the right button to pan"),
            Command("f7", "Follow the player again", self._camera.release),
        ]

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
        if self._view is None or self._view.level is not level:
            self._view, self._plan = view_of(get_game(level.game), level), None
            if isinstance(self._view, TileView):
                self._view.camera = self._camera
        picture = surface.subsurface(self.area)
        self._view.draw(picture, w, senses, ghosts)
        if not moves:
            return
        if not (project := projection_of(self._view, picture, w)):
            # Views keep their own displays in the top corners and along the bottom.
            side = min(picture.width * 2 // 5, picture.height // 2)
            inset = pygame.Rect(picture.width - side - theme.GAP, picture.height * 3 // 8, side, side)
            pygame.draw.rect(picture, theme.LINE, inset.inflate(4, 4))
            picture, self._plan = picture.subsurface(inset), self._plan or Plan(level)
            project = self._plan.draw(picture, w, np.vstack([move.path for move in moves]))
        draw_paths(picture, moves, project)

    def handle(self, event: pygame.Event, pointer: tuple[int, int], captured: bool) -> None:
        if self.area.collidepoint(pointer):
            if event.type == pygame.MOUSEWHEEL:
                self._camera.zoom_by(event.y, (pointer[0] - self.area.x, pointer[1] - self.area.y))
            elif event.type == pygame.MOUSEMOTION and any(event.buttons[1:]):
                self._camera.pan(*event.rel)
