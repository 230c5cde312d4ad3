"""The ground, the enemies and the marks, and the picture of every tile by its name."""

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import WHITE, shade
from gpagents.games.drawing.tile_view import SPRITE, Edge
from gpagents.games.legend import Tile
from gpagents.games.platformer2d.art import gadgets
from gpagents.games.platformer2d.art.figures import player
from gpagents.games.platformer2d.art.strokes import INK, SCARF, STEEL, blob, ends
from gpagents.games.platformer2d.legend import LEGEND

_GRASS = (104, 186, 74)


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
    left, right = ends(edges)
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
        draw.polygon(sprite, STEEL, [(x + 3, 64), (x + 11, 14), (x + 19, 64)])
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
    blob(sprite, tile.colour, (2, 16, 60, 42) if "spiky" in tile.name else (2, 4, 60, 54), 22)
    for x in (17, 34):
        draw.circle(sprite, WHITE, (x, 36), 8)
        draw.circle(sprite, INK, (x - 3, 37), 4)
    draw.lines(sprite, INK, False, [(9, 25), (25, 31), (42, 25)], 4)
    if "winged" in tile.name:
        wing = [(44, 38), (48, 8), (63, 0), (63, 26)]
        draw.polygon(sprite, WHITE, wing)
        draw.polygon(sprite, INK, wing, 3)


def _pipe(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    left, right = ends(edges)
    blob(sprite, shade(tile.colour, -0.15), (left, 10, right - left, 54), 0)
    blob(sprite, tile.colour, (left, 0, right - left, 26), 3)
    if Edge.LEFT in edges:
        sprite.fill(shade(tile.colour, 0.4), (10, 5, 8, 16))
        sprite.fill(shade(tile.colour, 0.2), (12, 28, 7, 32))


def _cannon(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    blob(sprite, shade(tile.colour, 0.1), (12, 36, 40, 28), 2)
    blob(sprite, tile.colour, (4, 4, 56, 44), 8)
    for x in (0, 51):
        blob(sprite, shade(tile.colour, 0.3), (x, 0, 13, 52), 3)
    draw.circle(sprite, SCARF, (32, 26), 8)


def _track(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    for along in (16, 48):
        draw.circle(sprite, shade(tile.colour, -0.35), (along, 32) if tile.char == "~" else (32, along), 4)


def _flag(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    cloth = [(17, 5), (61, 19), (17, 35)]
    draw.polygon(sprite, tile.colour, cloth)
    draw.polygon(sprite, INK, cloth, 3)
    blob(sprite, WHITE, (9, 0, 10, 66), 3)


def _start(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    sprite.blit(player("standing"))


TILES = {
    "solid": _solid,
    "one_way": _plank,
    "platform": _plank,
    "ladder": _ladder,
    **dict.fromkeys(("hazard", "track_hazard"), _hazard),
    "coin": _coin,
    "pipe": _pipe,
    "cannon": _cannon,
    "start": _start,
    "goal": _flag,
    **dict.fromkeys(("track", "lift_track"), _track),
    **dict.fromkeys(("walker", "spiky", "winged_walker", "winged_spiky"), _enemy),
    "block_platform": gadgets.moving_block,
    "saw": gadgets.saw,
    **{tile.name: gadgets.BY_ROLE[tile.role] for tile in LEGEND if tile.role in gadgets.BY_ROLE},
}
"""By the tile's name."""
