"""The castle's walls, doors, floor and ceiling."""

from functools import cache
from random import Random

import pygame

from gpagents.games.castle.legend import LEGEND
from gpagents.games.castle.raycast import SIDE
from gpagents.games.drawing.shapes import Colour, shade, write

COLOURS = {tile.name: tile.colour for tile in LEGEND}
_GOLD = (226, 184, 60)


def _bevel(
    surface: pygame.Surface, colour: Colour, area: tuple[int, int, int, int], depth: float = 0.2
) -> None:
    """A raised slab, or a sunken one for a negative depth."""
    rect = pygame.Rect(area)
    surface.fill(shade(colour, -1.6 * depth), rect)
    surface.fill(shade(colour, depth), (*rect.topleft, rect.width - 1, rect.height - 1))
    surface.fill(colour, rect.inflate(-2, -2))


def _masonry(surface: pygame.Surface, colour: Colour, width: int, height: int, depth: float = 0.2) -> None:
    random = Random(width * height)
    surface.fill(shade(colour, -0.55))
    for row, y in enumerate(range(0, SIDE, height)):
        tones = [shade(colour, random.uniform(-0.8, 0.3) * depth) for _ in range(SIDE // width)]
        for column in range(-1, SIDE // width):
            slab = pygame.Surface((width - 1, height - 1))
            _bevel(slab, tones[column], (0, 0, width - 1, height - 1), depth)
            surface.blit(slab, (column * width + row % 2 * width // 2, y))
    for _ in range(260):
        spot = random.randrange(SIDE), random.randrange(SIDE)
        surface.set_at(
            spot, surface.get_at(spot).lerp(random.choice(("black", "white")), depth * random.random() / 2)
        )


def _planks(surface: pygame.Surface, colour: Colour) -> None:
    random = Random(1)
    for x in range(0, SIDE, 16):
        _bevel(surface, shade(colour, random.uniform(-0.15, 0.05)), (x, 0, 16, SIDE), 0.15)
        for _ in range(9):
            grain = x + random.randint(2, 13), random.randrange(SIDE), 1, random.randint(6, 20)
            surface.fill(shade(colour, -0.25), grain)
    for y, height in ((0, 4), (42, 3), (58, 6)):
        _bevel(surface, shade(colour, -0.35), (0, y, SIDE, height))


def _plate(surface: pygame.Surface, colour: Colour) -> None:
    _bevel(surface, colour, (0, 0, SIDE, SIDE))
    for along in range(4, SIDE, 11):
        for spot in ((along, 3), (along, 59), (3, along), (59, along)):
            _bevel(surface, shade(colour, 0.1), (*spot, 3, 3), 0.4)


def _door(surface: pygame.Surface, name: str) -> None:
    colour = COLOURS["lift_door" if name == "lift_door" else "door"]
    _plate(surface, shade(colour, -0.15))
    for y in (9, 38):
        _bevel(surface, shade(colour, -0.25), (17, y, 37, 18), -0.2)
    if name in ("gold_door", "silver_door"):
        _bevel(surface, COLOURS[name.replace("door", "key")], (7, 24, 50, 16), 0.3)
        pygame.draw.circle(surface, "black", (32, 30), 3)
        surface.fill("black", (31, 30, 2, 8))
    else:
        _bevel(surface, _GOLD, (8, 26, 4, 13), 0.3)


def _banner(surface: pygame.Surface) -> None:
    cloth = [(17, 6), (46, 6), (46, 54), (32, 46), (17, 54)]
    pygame.draw.polygon(surface, COLOURS["banner"], cloth)
    pygame.draw.lines(surface, _GOLD, True, cloth)
    _bevel(surface, (90, 64, 36), (13, 4, 38, 3))
    surface.fill(_GOLD, (27, 21, 10, 17))
    surface.fill(_GOLD, (24, 19, 16, 4))
    for x in (24, 30, 36):
        surface.fill(_GOLD, (x, 15, 4, 4))
    surface.fill(COLOURS["banner"], (30, 31, 4, 7))


def _switch(surface: pygame.Surface) -> None:
    _bevel(surface, (20, 40, 26), (12, 9, 40, 14), -0.3)
    write(surface, "EXIT", (32, 16), 12, COLOURS["exit_switch"], "center", "DejaVuSans-Bold")
    _bevel(surface, (50, 56, 60), (22, 27, 20, 28), -0.3)
    surface.fill((200, 204, 210), (30, 33, 4, 16))
    _bevel(surface, (214, 50, 44), (25, 30, 14, 6), 0.3)


@cache
def texture(name: str) -> pygame.Surface:
    """By the name of a wall's or a door's tile, or `floor`, `ceiling` or `jamb`."""
    surface = pygame.Surface((SIDE, SIDE), depth=32)
    if name == "floor":
        _masonry(surface, (112, 106, 98), 32, 32, 0.07)
    elif name == "ceiling":
        _masonry(surface, (58, 56, 62), 64, 16, 0.05)
    elif name == "wood":
        _planks(surface, COLOURS[name])
    elif name in ("steel", "jamb", "exit_switch"):
        _plate(surface, shade(COLOURS["steel"], -0.3 * (name == "jamb")))
    elif name.endswith("door"):
        _door(surface, name)
    elif name == "brick":
        _masonry(surface, COLOURS[name], 16, 8)
    else:
        _masonry(surface, COLOURS["blue_stone" if name == "blue_stone" else "stone"], 32, 16)
    if name == "banner":
        _banner(surface)
    if name == "exit_switch":
        _switch(surface)
    return surface
