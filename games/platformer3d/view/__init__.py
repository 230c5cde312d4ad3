"""Drawing the voxel world with OpenGL: `scene.Scene` in a window, and `VIEW` onto a pygame surface."""

from collections.abc import Sequence

import pygame

from gpagents.games.drawing.shapes import badge
from gpagents.games.drawing.view import Position, View
from gpagents.games.platformer3d.view.context import hidden_window
from gpagents.games.platformer3d.world import World
from gpagents.levels.model import Level


class VoxelView(View):
    """Follows the player from behind. It draws off screen, and so needs no display."""

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._window = hidden_window()
        self._window.switch_to()
        # These load OpenGL, which `hidden_window` has only now set up.
        from gpagents.games.platformer3d.view.graphics import Canvas
        from gpagents.games.platformer3d.view.scene import Scene

        self.scene, self._canvas = Scene(level), Canvas()

    def draw(
        self, surface: pygame.Surface, w: World, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        self._window.switch_to()
        self._canvas.begin(surface.size)
        self.scene.draw(w, self.scene.chase(w), (0, 0, *surface.size), senses, ghosts)
        picture = pygame.image.frombuffer(self._canvas.finish(), surface.size, "RGBX")
        surface.blit(pygame.transform.flip(picture, False, True))
        if len(w.coins):
            badge(surface, f"coins {w.s.score:.0f}/{len(w.coins)}", (8, 8))


VIEW = VoxelView
