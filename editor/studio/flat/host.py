"""The pygame window, which hosts every game that draws on a surface."""

import os

import pygame

from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.flat.canvas import FlatCanvas
from gpagents.editor.studio.flat.stage import FlatStage
from gpagents.editor.studio.hosting import FIRST_SIZE, Host, Stage, layout_size


class FlatHost(Host):
    def __init__(self, size: tuple[int, int] = FIRST_SIZE) -> None:
        # Otherwise SDL swallows the click that gives the window its focus.
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
        pygame.display.init()
        if pygame.display.get_driver() == "x11":
            # Otherwise pictures go through OpenGL, which without a graphics card doubles their cost.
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
