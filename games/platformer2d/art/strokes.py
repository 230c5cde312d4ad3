"""What all the pictures share."""

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import Colour
from gpagents.games.drawing.tile_view import Edge

INK = (36, 32, 48)
SCARF = (235, 64, 84)
STEEL = (214, 218, 230)


def blob(sprite: pygame.Surface, colour: Colour, area: tuple[int, int, int, int], radius: int) -> None:
    """A rounded box with an outline."""
    draw.rect(sprite, INK, area, border_radius=radius + 2)
    draw.rect(sprite, colour, pygame.Rect(area).inflate(-6, -6), border_radius=radius)


def ends(edges: Edge) -> tuple[int, int]:
    """A shape runs off the square on a side where it joins its neighbour."""
    return 0 if Edge.LEFT in edges else -12, 64 if Edge.RIGHT in edges else 76


def patch(edges: Edge) -> tuple[int, int, int, int]:
    """A box that runs off the square wherever it joins a neighbour, so that a patch looks like one thing."""
    left, right = ends(edges)
    top, bottom = 0 if Edge.TOP in edges else -12, 64 if Edge.BOTTOM in edges else 76
    return left, top, right - left, bottom - top
