"""A game that draws on a surface, in the studio."""

from collections.abc import Sequence
from typing import Any

import pygame

from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.hosting import Stage
from gpagents.games import get_game
from gpagents.games.drawing.camera import Camera
from gpagents.games.drawing.tile_view import TileView
from gpagents.games.drawing.view import Position, View, view_of
from gpagents.levels.model import Level


class FlatStage(Stage):
    def __init__(self) -> None:
        self._view: View | None = None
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
    ) -> None:
        if self._view is None or self._view.level is not level:
            self._view = view_of(get_game(level.game), level)
            if isinstance(self._view, TileView):
                self._view.camera = self._camera
        self._view.draw(surface.subsurface(self.area), w, senses, ghosts)

    def handle(self, event: pygame.Event, pointer: tuple[int, int], captured: bool) -> None:
        if self.area.collidepoint(pointer):
            if event.type == pygame.MOUSEWHEEL:
                self._camera.zoom_by(event.y, (pointer[0] - self.area.x, pointer[1] - self.area.y))
            elif event.type == pygame.MOUSEMOTION and any(event.buttons[1:]):
                self._camera.pan(*event.rel)
