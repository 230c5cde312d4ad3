"""Springs, keys, doors, teleports, saws, and the blocks that move, break or crumble."""

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import WHITE, shade, write
from gpagents.games.drawing.tile_view import SPRITE, Edge
from gpagents.games.legend import Tile
from gpagents.games.platformer2d.art.strokes import INK, STEEL, blob, patch

SAW_TEETH = 10
_KEY_SIDES = {"gold": 24, "blue": 4, "red": 3}
"""A key's bow and its keyhole have a shape too, for those who can't tell the colours apart."""


def _ring(centre: tuple[int, int], radii: list[float], turn: float = 0) -> list[pygame.Vector2]:
    """A corner at each of these distances, evenly spaced around the centre from its top."""
    step = 360 / len(radii)
    return [centre + pygame.Vector2(0, -radius).rotate(turn + step * i) for i, radius in enumerate(radii)]


def moving_block(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    blob(sprite, tile.colour, patch(edges), 4)
    if Edge.TOP in edges:
        left, _, width, _ = patch(edges)
        draw.rect(sprite, shade(tile.colour, 0.4), (left + 3, 3, width - 6, 8), border_radius=4)
    for x in (16, 48):
        for y in (22, 48):
            draw.circle(sprite, shade(tile.colour, 0.5), (x, y), 3)


def saw(sprite: pygame.Surface, tile: Tile, edges: Edge, turn: float = 0) -> None:
    draw.polygon(sprite, INK, _ring((32, 32), [33, 24] * SAW_TEETH, turn))
    draw.polygon(sprite, STEEL, _ring((32, 32), [28, 21] * SAW_TEETH, turn))
    draw.circle(sprite, tile.colour, (32, 32), 14)
    draw.circle(sprite, INK, (32, 32), 5)


def _spring(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    coil = [(46 if turn % 2 else 18, 26 + 8 * turn) for turn in range(5)]
    draw.lines(sprite, INK, False, coil, 9)
    draw.lines(sprite, STEEL, False, coil, 4)
    blob(sprite, shade(STEEL, -0.4), (8, 53, 48, 12), 2)
    blob(sprite, tile.colour, (2, 12, 60, 18), 6)
    sprite.fill(shade(tile.colour, 0.5), (12, 17, 24, 3))


def _breakable(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    blob(sprite, shade(tile.colour, -0.45), (0, 0, 64, 64), 1)
    bricks = {4: ((4, 26), (34, 26)), 24: ((4, 11), (19, 26), (49, 11)), 44: ((4, 26), (34, 26))}
    for y, row in bricks.items():
        for x, width in row:
            sprite.fill(tile.colour, (x, y, width, 16))
            sprite.fill(shade(tile.colour, 0.25), (x, y, width, 3))


def _crumbling(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    blob(sprite, tile.colour, (0, 0, 64, 64), 9)
    sprite.fill(shade(tile.colour, 0.35), (10, 4, 44, 4))
    for crack in ([(26, 3), (33, 18), (24, 32), (36, 46), (31, 60)], [(24, 32), (12, 36), (3, 30)]):
        draw.lines(sprite, shade(tile.colour, -0.5), False, crack, 4)
    draw.lines(sprite, shade(tile.colour, -0.5), False, [(33, 18), (47, 26), (60, 22)], 3)


def _emblem(tile: Tile, centre: tuple[int, int], size: float) -> list[pygame.Vector2]:
    sides = _KEY_SIDES[tile.name.partition("_")[0]]
    return _ring(centre, [size * (1 + 3 / sides**2)] * sides)


def _key(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    for area in ((26, 20, 13, 43), (30, 39, 19, 11), (30, 52, 21, 11)):
        draw.rect(sprite, INK, area, border_radius=3)
    draw.polygon(sprite, INK, _emblem(tile, (32, 21), 17))
    for area in ((29, 20, 7, 40), (33, 42, 13, 5), (33, 55, 15, 5)):
        sprite.fill(tile.colour, area)
    draw.polygon(sprite, tile.colour, _emblem(tile, (32, 21), 13))
    draw.circle(sprite, INK, (32, 21), 4)


def _door(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    blob(sprite, tile.colour, patch(edges), 3)
    for x in (13, 48):
        sprite.fill(
            shade(tile.colour, -0.25), (x, 3 * (Edge.TOP in edges), 3, 61 if Edge.BOTTOM in edges else 64)
        )
    draw.polygon(sprite, shade(tile.colour, 0.6), _emblem(tile, (32, 34), 18))
    draw.circle(sprite, INK, (32, 30), 5)
    draw.polygon(sprite, INK, [(32, 28), (27, 43), (37, 43)])


def _teleport(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    """Each number has a hue of its own, so that pairs can be told apart from afar."""
    glow = pygame.Color(tile.colour)
    hue, saturation, value, alpha = glow.hsva
    glow.hsva = ((hue + 160 * (int(tile.char) - 1)) % 360, saturation, value, alpha)
    colour, area = (glow.r, glow.g, glow.b), pygame.Rect(patch(edges))
    # Round corners must lie beyond a side that joins a neighbour.
    area.union_ip(area.move(-32 * (area.left < 0), -32 * (area.top < 0)))
    area.union_ip(area.move(32 * (area.right > SPRITE), 32 * (area.bottom > SPRITE)))
    for inset, amount in ((0, -0.75), (6, 0.45), (14, 0), (24, -0.45)):
        draw.rect(sprite, shade(colour, amount), area.inflate(-inset, -inset), border_radius=26 - inset // 2)
    write(sprite, tile.char, (32, 33), 34, WHITE, "center", "DejaVuSans-Bold")


def _way_out(sprite: pygame.Surface, tile: Tile, edges: Edge) -> None:
    """An arrow down to the teleport that it marks."""
    arrow = [(23, 20), (41, 20), (41, 38), (54, 38), (32, 61), (10, 38), (23, 38)]
    draw.polygon(sprite, tile.colour, arrow)
    draw.polygon(sprite, INK, arrow, 3)


BY_ROLE = {
    "spring": _spring,
    "breakable": _breakable,
    "crumbling": _crumbling,
    "key": _key,
    "door": _door,
    "teleport": _teleport,
    "way_out": _way_out,
}
