"""Getting an OpenGL context, or saying what to install."""

import os
import sys
from functools import cache
from typing import TYPE_CHECKING

import pyglet

from gpagents.errors import InputError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_REMEDY = (
    "Install a driver for OpenGL 3.3. On Debian or Ubuntu: "
    "sudo apt install libgl1-mesa-dri libglx-mesa0 libgl1 libglu1-mesa libegl1. "
    "Evolving, and `run` without --gif, need none."
)


def _open_hidden(headless: bool) -> "BaseWindow":
    # pyglet reads these once, when it first loads OpenGL.
    if "pyglet.gl" not in sys.modules:
        pyglet.options.headless = headless
        pyglet.options.shadow_window = pyglet.options.debug_gl = False
    try:
        window: BaseWindow = pyglet.window.Window(64, 64, visible=False)
    except Exception as error:  # each platform's loader and driver fails with a class of its own
        raise InputError("the 3D view", f"OpenGL can't be started ({error})", _REMEDY) from error
    return window


def require_opengl(headless: bool = False) -> None:
    """Call this before importing anything else that draws with pyglet."""
    _open_hidden(headless).close()


@cache
def hidden_window() -> "BaseWindow":
    """The context for drawing off screen; through EGL where there is no display."""
    window = _open_hidden(sys.platform == "linux" and not os.environ.get("DISPLAY"))
    # Otherwise pyglet's event loop would wait for this window to close too.
    pyglet.app.windows.discard(window)
    return window
