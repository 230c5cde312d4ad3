"""The player, and the other things that have no tile of their own."""

from functools import lru_cache

import pygame
from pygame import draw

from gpagents.games.drawing.shapes import WHITE
from gpagents.games.drawing.tile_view import SPRITE
from gpagents.games.platformer2d.art.strokes import INK, SCARF, blob

_SUIT = (250, 250, 255)
_VISOR = (28, 96, 200)
_POSES = {
    # How far each foot is from its side of the picture, and how high the scarf's tip flies.
    "standing": (14, 12, -10),
    "striding": (4, 3, 12),
    "jumping": (6, 16, 12),
    "sliding": (26, 0, 32),
    "dashing": (0, 28, 4),
}
_LEAST_WITH_LEGS = 90


@lru_cache(64)
def player(pose: str, shape: float = 1) -> pygame.Surface:
    """Looking right, `shape` times as tall as wide. The face keeps its proportions while the body grows."""
    width, height = round(SPRITE * max(1, 1 / shape)), round(SPRITE * max(1, shape))
    sprite = pygame.Surface((width, height), pygame.SRCALPHA)
    back, front, flutter = _POSES[pose]
    legs = (height - 48) * 2 // 5 if height >= _LEAST_WITH_LEGS else 9
    for x in (back, width - 18 - front):
        blob(sprite, _VISOR, (x, height - legs - 7, 18, legs + 7), 4)
    draw.polygon(sprite, SCARF, [(16, 38), (0, 38 - flutter), (0, min(38, 52 - flutter)), (16, 46)])
    blob(sprite, _SUIT, (7, 0, width - 12, height - legs), 18)
    draw.rect(sprite, SCARF, (9, 37, width - 16, 8), border_radius=3)
    draw.rect(sprite, _VISOR, (width - 42, 13, 33, 19), border_radius=9)
    for x in (width - 29, width - 18):
        draw.ellipse(sprite, (170, 245, 255), (x - 3, 17, 6, 11))
    if pose == "sliding":
        blob(sprite, _VISOR, (width - 16, 36, 16, 16), 5)
    elif height >= _LEAST_WITH_LEGS:
        blob(sprite, _VISOR, (20, 50, 16, max(16, (height - legs - 50) * 2 // 3)), 6)
    return sprite


def _plant(sprite: pygame.Surface) -> None:
    sprite.fill((40, 130, 70), (27, 30, 10, 34))
    for x in (4, 34):
        draw.ellipse(sprite, (70, 176, 84), (x, 48, 26, 10))
    blob(sprite, (222, 60, 130), (2, 0, 60, 42), 20)
    draw.polygon(sprite, INK, [(14, 3), (32, 28), (50, 3)])
    for x, y in ((19, 6), (25, 15), (45, 6), (39, 15)):
        draw.circle(sprite, WHITE, (x, y), 3)


def _shot(sprite: pygame.Surface) -> None:
    draw.circle(sprite, INK, (32, 32), 30)
    draw.circle(sprite, (84, 90, 112), (32, 32), 26)
    draw.circle(sprite, (190, 198, 220), (22, 22), 7)


@lru_cache
def figure(name: str) -> pygame.Surface:
    """`plant` or `shot`."""
    sprite = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
    {"plant": _plant, "shot": _shot}[name](sprite)
    return sprite
