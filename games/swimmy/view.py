"""Swimmy's picture: an orange fish in sunlit water."""

import math
from random import Random
from typing import Any

import pygame

from gpagents.games.drawing.pipes_view import SCENERY, SPRITE, PipesView
from gpagents.games.drawing.shapes import WHITE, gradient, shade
from gpagents.games.shared.pipes import PIXEL

_ORANGE, _INK = (255, 138, 40), (48, 26, 22)


def _draw_weed(water: pygame.Surface, x: int, height: int, colour: tuple[int, int, int]) -> None:
    for up in range(0, height, 2):
        centre = (x + 9 * math.sin(up / 22 + x), SCENERY[1] - up)
        pygame.draw.circle(water, colour, centre, 2 + 6 * (1 - up / height))


class SwimmyView(PipesView):
    pipe_colour = (70, 170, 140)

    def scenery(self) -> pygame.Surface:
        water, chance = gradient(SCENERY, (58, 166, 214), (10, 48, 98)), Random(1)
        width, height = SCENERY
        light = pygame.Surface(SCENERY, pygame.SRCALPHA)
        for x in range(170, width - 40, 140):
            ray = [(x, 0), (x + 45, 0), (x - 70, height), (x - 165, height)]
            pygame.draw.polygon(light, (*WHITE, 12), ray)
        for _ in range(36):
            bubble = (chance.randrange(10, width - 10), chance.randrange(height))
            pygame.draw.circle(light, (*WHITE, 70), bubble, chance.randrange(3, 8), 1)
        water.blit(light)
        for x in range(24, width - 20, 34):
            _draw_weed(water, x, chance.randrange(50, 190), shade((24, 104, 104), chance.uniform(-0.3, 0)))
        bed = [(x, height - 24 - 10 * math.sin(3 * math.tau * x / width)) for x in range(0, width + 1, 8)]
        pygame.draw.polygon(water, (72, 96, 112), [*bed, (width, height), (0, height)])
        return water

    def sprite(self, pose: int) -> pygame.Surface:
        fish, swing = pygame.Surface(SPRITE, pygame.SRCALPHA), 12 * (pose - 1)
        fins = shade(_ORANGE, -0.18)
        pygame.draw.polygon(fish, fins, [(62, 70), (4, 28 + swing), (20, 70 + swing), (4, 112 + swing)])
        pygame.draw.polygon(fish, fins, [(76, 36), (88, 2), (140, 26)])
        pygame.draw.polygon(fish, fins, [(88, 108), (92, 136), (128, 114)])
        body = pygame.Rect(42, 20, 150, 100)
        pygame.draw.ellipse(fish, _ORANGE, body)
        pygame.draw.ellipse(fish, WHITE, (112, 22, 22, 96))
        pygame.draw.ellipse(fish, WHITE, (68, 32, 16, 76))
        pygame.draw.ellipse(fish, _INK, body, 4)
        pygame.draw.circle(fish, WHITE, (160, 58), 15)
        pygame.draw.circle(fish, _INK, (164, 58), 8)
        return fish

    def tilt(self, w: Any) -> float:
        return float(-2 * w.s.sinking / PIXEL)


VIEW = SwimmyView
