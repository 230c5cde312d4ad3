"""What lies behind a level."""

from functools import lru_cache

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import gradient


@lru_cache(8)
def sky(height: int) -> pygame.Surface:
    """A strip to repeat sideways."""
    return gradient((256, height), (112, 180, 242), (214, 238, 250))


@lru_cache(8)
def scenery(zoom: int) -> pygame.Surface:
    """Clouds and hills, 40 tiles across and 16 high, to repeat sideways."""
    strip = pygame.Surface((40 * zoom, 16 * zoom), pygame.SRCALPHA)
    # Smooth edges mix in the colour of transparent pixels.
    strip.fill((190, 222, 240, 0))
    for x, y in ((5, 3), (17, 5.5), (26, 2), (35, 4.5)):
        for dx, dy, radius in ((-1.1, 0.25, 0.65), (-0.2, 0, 0.9), (0.8, 0.2, 0.7), (1.5, 0.45, 0.45)):
            draw.aacircle(strip, (244, 250, 255), ((x + dx) * zoom, (y + dy) * zoom), radius * zoom)
    far, near = (178, 218, 224), (158, 210, 186)
    hills = ((far, 4, 8, 9), (far, 17, 9.5, 8), (far, 30, 7, 10), (near, 11, 11.5, 8), (near, 25, 12, 6))
    for colour, x, top, radius in (*hills, (near, 38, 11, 8)):
        for copy in (-40, 0, 40):
            draw.aacircle(strip, colour, ((x + copy) * zoom, (top + radius) * zoom), radius * zoom)
    return strip
