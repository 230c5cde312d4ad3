"""The 2D platformer's pictures. Each is drawn on a transparent square 64 pixels wide."""

from functools import lru_cache

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import WHITE, Colour, gradient, shade
from gpagents.games.drawing.tile_view import SPRITE, Edge
from gpagents.games.legend import Tile

INK = (36, 32, 48)
_GRASS = (104, 186, 74)
_PLAYER = (250, 250, 255)
_SCARF = (235, 64, 84)
_VISOR = (28, 96, 200)


def _blob(sprite: pygame.Surface, colour: Colour, area: tuple[int, int, int, int], radius: int) -> None:
    """A rounded box with an outline."""
    draw.rect(sprite, INK, area, border_radius=radius + 2)
    draw.rect(sprite, colour, pygame.Rect(area).inflate(-6, -6), border_radius=radius)


def _ends(edges: Edge) -> tuple[int, int]:
    """A shape runs off the square on a side where it joins its neighbour."""
    return 0 if Edge.LEFT in edges else -12, 64 if Edge.RIGHT in edges else 76


def _solid(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    sprite.fill(tile.colour)
    for x, y, width in ((8, 30, 12), (38, 24, 9), (26, 48, 14), (52, 44, 7)):
        draw.ellipse(sprite, shade(tile.colour, -0.13), (x, y, width, 7))
    sides = {Edge.LEFT: (0, 0, 4, 64), Edge.RIGHT: (60, 0, 4, 64), Edge.BOTTOM: (0, 59, 64, 5)}
    for edge, area in sides.items():
        if edge in edges:
            sprite.fill(shade(tile.colour, -0.3), area)
    if Edge.TOP in edges:
        for colour, y in ((shade(tile.colour, -0.3), 15), (_GRASS, 11)):
            for x in range(8, SPRITE, 16):
                draw.circle(sprite, colour, (x, y), 9)
        sprite.fill(_GRASS, (0, 0, 64, 12))
        sprite.fill(shade(_GRASS, 0.3), (0, 0, 64, 4))


def _plank(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    left, right = _ends(edges)
    draw.rect(sprite, shade(tile.colour, -0.5), (left, 0, right - left, 24), border_radius=8)
    draw.rect(sprite, tile.colour, (left + 3, 2, right - left - 6, 17), border_radius=6)
    for x in (16, 48):
        draw.circle(sprite, shade(tile.colour, 0.5 if tile.role == "platform" else -0.35), (x, 11), 3)


def _ladder(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    for y in (2, 34):
        sprite.fill(shade(tile.colour, 0.15), (8, y, 48, 9))
    for x in (7, 49):
        sprite.fill(shade(tile.colour, -0.25), (x, 0, 8, 64))


def _hazard(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    for x in (0, 21, 42):
        draw.polygon(sprite, INK, [(x, 64), (x + 11, 4), (x + 22, 64)])
        draw.polygon(sprite, (214, 218, 230), [(x + 3, 64), (x + 11, 14), (x + 19, 64)])
        draw.polygon(sprite, tile.colour, [(x + 7, 34), (x + 11, 12), (x + 15, 34)])


def _coin(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    draw.ellipse(sprite, shade(tile.colour, -0.4), (14, 10, 36, 44))
    draw.ellipse(sprite, tile.colour, (17, 13, 30, 38))
    draw.rect(sprite, shade(tile.colour, 0.65), (29, 21, 6, 22), border_radius=3)


def _enemy(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    """Looking left."""
    if "spiky" in tile.name:
        for x, tip in ((6, 6), (23, 0), (40, 6)):
            draw.polygon(sprite, INK, [(x - 2, 28), (x + 9 + (x - 23) // 3, tip), (x + 20, 28)])
            draw.polygon(sprite, WHITE, [(x + 3, 26), (x + 9 + (x - 23) // 3, tip + 7), (x + 15, 26)])
    for x in (8, 36):
        draw.ellipse(sprite, INK, (x, 52, 20, 12))
    _blob(sprite, tile.colour, (2, 16, 60, 42) if "spiky" in tile.name else (2, 4, 60, 54), 22)
    for x in (17, 34):
        draw.circle(sprite, WHITE, (x, 36), 8)
        draw.circle(sprite, INK, (x - 3, 37), 4)
    draw.lines(sprite, INK, False, [(9, 25), (25, 31), (42, 25)], 4)
    if "winged" in tile.name:
        wing = [(44, 38), (48, 8), (63, 0), (63, 26)]
        draw.polygon(sprite, WHITE, wing)
        draw.polygon(sprite, INK, wing, 3)


def _pipe(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    left, right = _ends(edges)
    _blob(sprite, shade(tile.colour, -0.15), (left, 10, right - left, 54), 0)
    _blob(sprite, tile.colour, (left, 0, right - left, 26), 3)
    if Edge.LEFT in edges:
        sprite.fill(shade(tile.colour, 0.4), (10, 5, 8, 16))
        sprite.fill(shade(tile.colour, 0.2), (12, 28, 7, 32))


def _cannon(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    _blob(sprite, shade(tile.colour, 0.1), (12, 36, 40, 28), 2)
    _blob(sprite, tile.colour, (4, 4, 56, 44), 8)
    for x in (0, 51):
        _blob(sprite, shade(tile.colour, 0.3), (x, 0, 13, 52), 3)
    draw.circle(sprite, _SCARF, (32, 26), 8)


def _track(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    for along in (16, 48):
        draw.circle(sprite, shade(tile.colour, -0.35), (along, 11) if tile.char == "~" else (32, along), 4)


def _flag(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    cloth = [(17, 5), (61, 19), (17, 35)]
    draw.polygon(sprite, tile.colour, cloth)
    draw.polygon(sprite, INK, cloth, 3)
    _blob(sprite, WHITE, (9, 0, 10, 66), 3)


def _start(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    sprite.blit(figure("standing"))


TILES = {
    "solid": _solid,
    "one_way": _plank,
    "platform": _plank,
    "ladder": _ladder,
    "hazard": _hazard,
    "coin": _coin,
    "pipe": _pipe,
    "cannon": _cannon,
    "start": _start,
    "goal": _flag,
    **dict.fromkeys(("track", "lift_track"), _track),
    **dict.fromkeys(("walker", "spiky", "winged_walker", "winged_spiky"), _enemy),
}
"""By the tile's name."""

_FEET = {"standing": (14, 34), "striding": (4, 43), "jumping": (6, 30)}


def _player(sprite: pygame.Surface, pose: str) -> None:
    """Looking right."""
    for x in _FEET[pose]:
        _blob(sprite, _VISOR, (x, 48, 18, 16), 4)
    draw.polygon(sprite, _SCARF, [(16, 38), (0, 48 if pose == "standing" else 26), (0, 38), (16, 46)])
    _blob(sprite, _PLAYER, (7, 0, 52, 55), 18)
    draw.rect(sprite, _SCARF, (9, 37, 48, 8), border_radius=3)
    draw.rect(sprite, _VISOR, (22, 13, 33, 19), border_radius=9)
    for x in (35, 46):
        draw.ellipse(sprite, (170, 245, 255), (x - 3, 17, 6, 11))


def _plant(sprite: pygame.Surface) -> None:
    sprite.fill((40, 130, 70), (27, 30, 10, 34))
    for x in (4, 34):
        draw.ellipse(sprite, (70, 176, 84), (x, 48, 26, 10))
    _blob(sprite, (222, 60, 130), (2, 0, 60, 42), 20)
    draw.polygon(sprite, INK, [(14, 3), (32, 28), (50, 3)])
    for x, y in ((19, 6), (25, 15), (45, 6), (39, 15)):
        draw.circle(sprite, WHITE, (x, y), 3)


def _shot(sprite: pygame.Surface) -> None:
    draw.circle(sprite, INK, (32, 32), 30)
    draw.circle(sprite, (84, 90, 112), (32, 32), 26)
    draw.circle(sprite, (190, 198, 220), (22, 22), 7)


@lru_cache
def figure(name: str) -> pygame.Surface:
    """`plant`, `shot`, or one of the player's poses."""
    sprite = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
    if name in _FEET:
        _player(sprite, name)
    else:
        {"plant": _plant, "shot": _shot}[name](sprite)
    return sprite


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
