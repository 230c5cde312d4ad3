"""The pyglet window, which hosts the 3D game and shows the panels over it as a texture.

Import it only after `require_opengl`.
"""

import os

import pygame
import pyglet
from pyglet import gl
from pyglet.window import key, mouse

from gpagents.editor.studio.canvas import Canvas
from gpagents.editor.studio.cubes.canvas import CubeCanvas
from gpagents.editor.studio.cubes.stage import CubeStage
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.hosting import FIRST_SIZE, LEAST_SIZE, Host, Stage, layout_size
from gpagents.games.platformer3d.view.graphics import Viewport
from gpagents.games.platformer3d.view.terrain import compile_mesher

_BUTTONS = {
    mouse.LEFT: pygame.BUTTON_LEFT,
    mouse.MIDDLE: pygame.BUTTON_MIDDLE,
    mouse.RIGHT: pygame.BUTTON_RIGHT,
}
_MODIFIERS = {
    key.MOD_SHIFT: pygame.KMOD_LSHIFT,
    key.MOD_CTRL: pygame.KMOD_LCTRL,
    key.MOD_COMMAND: pygame.KMOD_LMETA,
}
_RENAMED = {"ENTER": "RETURN", "NUM_ENTER": "KP_ENTER", "NUM_ADD": "KP_PLUS", "NUM_SUBTRACT": "KP_MINUS"}


def _pygame_key(symbol: int) -> int:
    """Both libraries use ASCII for printable keys, and mostly the same names for the others."""
    name = key.symbol_string(symbol)
    return symbol if symbol < 128 else getattr(pygame, f"K_{_RENAMED.get(name, name)}", pygame.K_UNKNOWN)


def _start_pygame_unseen() -> None:
    """pygame_gui needs SDL's video system, which must leave the real display to pyglet."""
    pygame.display.quit()
    usual, os.environ["SDL_VIDEODRIVER"] = os.environ.get("SDL_VIDEODRIVER"), "dummy"
    pygame.display.set_mode((1, 1))
    pygame.font.init()
    del os.environ["SDL_VIDEODRIVER"]
    os.environ.update({"SDL_VIDEODRIVER": usual} if usual else {})


class _Translator:
    """Receives pyglet's events, and keeps them as pygame's."""

    def __init__(self, window: "pyglet.window.BaseWindow") -> None:
        self._window = window
        self.events: list[pygame.Event] = []

    def _post(self, kind: int, **details: object) -> bool:
        self.events.append(pygame.Event(kind, details))
        return True

    def _pixel(self, x: int, y: int) -> tuple[int, int]:
        """Of the panels, which are laid out in points. A dense screen has several pixels to a point."""
        return int(x / self._window.scale), int((self._window.height - y) / self._window.scale)

    def _key(self, kind: int, symbol: int, modifiers: int) -> bool:
        mod = sum(theirs for ours, theirs in _MODIFIERS.items() if modifiers & ours)
        return self._post(kind, key=_pygame_key(symbol), mod=mod, unicode="")

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        return self._key(pygame.KEYDOWN, symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> bool:
        return self._key(pygame.KEYUP, symbol, modifiers)

    def on_text(self, text: str) -> bool:
        return text.isprintable() and self._post(pygame.TEXTINPUT, text=text)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> bool:
        return self.on_mouse_drag(x, y, dx, dy, 0, 0)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> bool:
        down = tuple(bool(buttons & button) for button in _BUTTONS)
        return self._post(pygame.MOUSEMOTION, pos=self._pixel(x, y), rel=(dx, -dy), buttons=down)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> bool:
        return self._post(pygame.MOUSEBUTTONDOWN, pos=self._pixel(x, y), button=_BUTTONS.get(button, 0))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> bool:
        return self._post(pygame.MOUSEBUTTONUP, pos=self._pixel(x, y), button=_BUTTONS.get(button, 0))

    def on_mouse_scroll(self, x: int, y: int, right: float, up: float) -> bool:
        return self._post(pygame.MOUSEWHEEL, x=round(right), y=round(up))

    def on_deactivate(self) -> bool:
        return self._post(pygame.WINDOWFOCUSLOST)

    def on_close(self) -> bool:
        return self._post(pygame.QUIT)


class CubeHost(Host):
    def __init__(self, size: tuple[int, int] = FIRST_SIZE) -> None:
        compile_mesher()
        _start_pygame_unseen()
        # The window is then asked for in points and measured in pixels, on every platform.
        pyglet.options.dpi_scaling = "scaled"
        self.window = pyglet.window.Window(*size, caption="gpagents", resizable=True, vsync=False)
        self.window.set_minimum_size(*LEAST_SIZE)
        self._translator, self._stage = _Translator(self.window), CubeStage()
        self.window.push_handlers(self._translator)
        self._new_panels()

    @property
    def surface(self) -> pygame.Surface:
        if self._surface.size != self._size:
            self._sprite.delete()
            self._new_panels()
        return self._surface

    def events(self) -> list[pygame.Event]:
        self.window.switch_to()
        self.window.dispatch_events()
        events, self._translator.events = self._translator.events, []
        return events + pygame.event.get()

    def present(self, title: str) -> None:
        if title != self.window.caption:
            self.window.set_caption(title)
        self.compose()
        self.window.flip()

    def compose(self) -> None:
        """Draw the scene, and the panels over it."""
        if self._stage.pending:
            hole, draw_scene = self._stage.pending
            draw_scene(self._viewport(hole))
            self._stage.pending = None
        width, height = self._surface.size
        gl.glViewport(0, 0, *self.window.get_framebuffer_size())
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture.id)
        pixels = self._surface.get_buffer().raw
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, width, height, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, pixels)
        # pygame's rows run downwards.
        self._sprite.update(y=self.window.height, scale=self.window.scale, scale_y=-1)
        self._sprite.draw()

    def capture(self, captured: bool) -> None:
        if captured != self.captured:
            self.captured = captured
            self.window.set_exclusive_mouse(captured)

    def copy(self, text: str) -> None:
        self.window.set_clipboard_text(text)

    def paste(self) -> str:
        return str(self.window.get_clipboard_text())

    def stage(self) -> Stage:
        return self._stage

    def canvas(self, desk: Desk) -> Canvas:
        return CubeCanvas(desk, self._stage)

    def close(self) -> None:
        self.window.close()
        pygame.display.quit()

    @property
    def _size(self) -> tuple[int, int]:
        return layout_size([round(side / self.window.scale) for side in self.window.size])

    def _viewport(self, area: pygame.Rect) -> Viewport:
        """An area of the panels in the window's pixels, which count from the bottom."""
        left, top, width, height = (round(length * self.window.scale) for length in area)
        return left, self.window.height - top - height, width, height

    def _new_panels(self) -> None:
        # Text stays sharp at a whole ratio, and needs blending at any other.
        blend = gl.GL_NEAREST if self.window.scale % 1 == 0 else gl.GL_LINEAR
        self._texture = pyglet.image.Texture.create(*self._size, min_filter=blend, mag_filter=blend)
        self._sprite = pyglet.sprite.Sprite(self._texture)
        self._surface: pygame.Surface = pygame.Surface(self._size, pygame.SRCALPHA)
