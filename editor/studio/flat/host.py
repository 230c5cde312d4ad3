"""The pygame window, which hosts every game that draws on a surface."""

import os
from collections.abc import Sequence
from typing import Any

import pygame

from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.commands import Command
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.flat.canvas import FlatCanvas
from gpagents.editor.studio.hosting import FIRST_SIZE, Host, Stage, layout_size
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


class FlatHost(Host):
    def __init__(self, size: tuple[int, int] = FIRST_SIZE) -> None:
        # Otherwise SDL swallows the click that gives the window its focus.
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
        pygame.display.init()
        if pygame.display.get_driver() == "x11":
            # Otherwise each picture goes through OpenGL, which without a graphics card doubles a frame's cost.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.font.init()
        self._surface = self._window = pygame.display.set_mode(size, pygame.RESIZABLE)

    @property
    def surface(self) -> pygame.Surface:
        size = layout_size(self._window.size)
        if size == self._window.size:
            self._surface = self._window
        elif self._surface.size != size:
            self._surface = pygame.Surface(size)
        return self._surface

    def events(self) -> list[pygame.Event]:
        return pygame.event.get()

    def present(self, title: str) -> None:
        if title != pygame.display.get_caption()[0]:
            pygame.display.set_caption(title)
        if self._surface is not self._window:
            self._window.blit(self._surface)
        pygame.display.flip()

    def capture(self, captured: bool) -> None:
        self.captured = captured
        pygame.mouse.set_relative_mode(captured)

    def copy(self, text: str) -> None:
        pygame.scrap.put_text(text)

    def paste(self) -> str:
        return pygame.scrap.get_text()

    def stage(self) -> Stage:
        return FlatStage()

    def canvas(self, desk: Desk) -> Canvas:
        return FlatCanvas(desk)

    def close(self) -> None:
        pygame.display.quit()
