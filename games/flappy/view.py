"""Flappy's picture: a round bird over hills."""

import math
from random import Random
from typing import Any

import pygame

from gpagents.games.drawing.pipes_view import SCENERY, SPRITE, PipesView
from gpagents.games.drawing.shapes import WHITE, gradient, shade
from gpagents.games.shared.pipes import PIXEL

_RED, _BEAK, _INK = (232, 72, 72), (255, 196, 60), (52, 28, 34)
_HILLS = (((150, 196, 196), 170, 2), ((122, 184, 146), 110, 3), ((96, 164, 104), 56, 5))
"""From far to near: the colour, the height, and how many there are."""


class FlappyView(PipesView):
    pipe_colour = (214, 150, 72)

    def scenery(self) -> pygame.Surface:
        sky, chance = gradient(SCENERY, (96, 174, 236), (226, 242, 246)), Random(2)
        width, height = SCENERY
        for x in range(90, width - 60, 200):
            y = chance.randrange(60, 300)
            for across, radius in ((-44, 18), (-18, 30), (16, 24), (44, 16)):
                pygame.draw.aacircle(sky, (246, 250, 255), (x + across, y - radius), radius)
            sky.fill((246, 250, 255), (x - 44, y - 16, 88, 17))
        for colour, rise, count in _HILLS:
            ridge = [
                (x, height - rise * (1 + 0.22 * math.sin(count * math.tau * x / width + count)))
                for x in range(0, width + 1, 4)
            ]
            pygame.draw.polygon(sky, colour, [*ridge, (width, height), (0, height)])
        sky.fill((104, 76, 52), (0, height - 6, width, 6))
        return sky

    def sprite(self, pose: int) -> pygame.Surface:
        bird = pygame.Surface(SPRITE, pygame.SRCALPHA)
        pygame.draw.polygon(bird, shade(_RED, -0.3), [(44, 60), (0, 30), (8, 62), (2, 88), (44, 90)])
        pygame.draw.polygon(bird, _BEAK, [(158, 52), (199, 74), (158, 92)])
        body = pygame.Rect(26, 10, 144, 120)
        pygame.draw.ellipse(bird, _RED, body)
        pygame.draw.ellipse(bird, (255, 222, 200), (72, 78, 80, 46))
        pygame.draw.ellipse(bird, _INK, body, 5)
        pygame.draw.polygon(bird, shade(_RED, -0.35), [(62, 58), (112, 72), (84, 90), (34, 30 + 44 * pose)])
        pygame.draw.circle(bird, WHITE, (134, 48), 19)
        pygame.draw.circle(bird, _INK, (140, 48), 9)
        return bird

    def tilt(self, w: Any) -> float:
        return float(max(-60, -3 * w.s.fall_speed / PIXEL))


VIEW = FlappyView
