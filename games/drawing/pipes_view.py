"""Drawing for the pipe games: scrolling scenery, the pipes, the player and its ghosts."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import pygame

from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, Colour, badge, shade
from gpagents.games.drawing.view import Position, View
from gpagents.games.shared.pipes import PIXEL, distance_to_pipe, gap_of, miss
from gpagents.games.state import Outcome
from gpagents.levels.model import Level

SCENERY = (800, 600)
SPRITE = (200, 140)
"""The sizes at which games draw their art, which is then scaled to fit."""

_MARGIN = (14, 16, 24)
_FAR = 0.25
"""The scenery's speed as a share of the pipes'."""
_COLLAR = 24
_GHOST_ALPHA = 90
_SPRITE_OVERHANG = 1.3
"""Fins and feathers reach a little past the box that collides."""


class PipesView(View):
    size = (640, 480)
    pipe_colour: Colour

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._scenery = self._fitted = self.scenery()
        self._poses = [self.sprite(pose) for pose in range(3)]
        self._zoom = 1.0
        self._left = 0
        """Where on the course the screen begins."""

    @abstractmethod
    def scenery(self) -> pygame.Surface:
        """The background, whose left edge must continue its right edge."""

    @abstractmethod
    def sprite(self, pose: int) -> pygame.Surface:
        """The player facing right, with its tail or wing up (0), level (1) or down (2)."""

    @abstractmethod
    def tilt(self, w: Any) -> float:
        """Degrees by which the player's nose is raised."""

    def draw(
        self, surface: pygame.Surface, w: Any, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        s, rules = w.s, w.rules
        surface.fill(_MARGIN)
        area = pygame.Rect(0, 0, rules.width, rules.height).fit(surface.get_rect())
        screen = surface.subsurface(area.clip(surface.get_rect()))
        self._zoom, self._left = area.height / rules.height, s.x - rules.player_x
        self._draw_scenery(screen)
        for pipe in range(max(0, s.passed - 1 - rules.player_x // rules.spacing), rules.pipes):
            if pipe * rules.spacing > self._left:
                break
            self._draw_pair(screen, w, pipe)
        self._draw_players(screen, w, ghosts)
        if senses and s.passed < rules.pipes:
            self._draw_senses(screen, w)
        badge(screen, f"{s.passed} / {rules.pipes} pipes")

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        return round((x - self._left) * self._zoom), round(y * self._zoom)

    def _draw_scenery(self, screen: pygame.Surface) -> None:
        if self._fitted.size != screen.size:
            self._fitted = pygame.transform.smoothscale(self._scenery, screen.size)
        shift = round(self._left * self._zoom * _FAR) % max(1, screen.width)
        screen.blit(self._fitted, (-shift, 0))
        screen.blit(self._fitted, (screen.width - shift, 0))

    def _draw_pair(self, screen: pygame.Surface, w: Any, pipe: int) -> None:
        rules = w.rules
        left, middle = rules.width + pipe * rules.spacing, gap_of(w.s, rules, pipe)
        x, top = self._pixel(left, middle - rules.gap / 2)
        width, bottom = round(rules.pipe_width * self._zoom), self._pixel(left, middle + rules.gap / 2)[1]
        collar, inset = round(_COLLAR * PIXEL * self._zoom), width // 20
        self._draw_tube(screen, pygame.Rect(x + inset, -4, width - 2 * inset, top + 4))
        self._draw_tube(screen, pygame.Rect(x + inset, bottom, width - 2 * inset, screen.height))
        self._draw_tube(screen, pygame.Rect(x, top - collar, width, collar))
        self._draw_tube(screen, pygame.Rect(x, bottom, width, collar))

    def _draw_tube(self, screen: pygame.Surface, tube: pygame.Rect) -> None:
        pygame.draw.rect(screen, self.pipe_colour, tube)
        for start, end, light in ((0.1, 0.34, 0.2), (0.16, 0.24, 0.45), (0.68, 1, -0.14), (0.86, 1, -0.28)):
            stripe = (tube.x + start * tube.width, tube.y, (end - start) * tube.width, tube.height)
            pygame.draw.rect(screen, shade(self.pipe_colour, light), stripe)
        pygame.draw.rect(screen, shade(self.pipe_colour, -0.6), tube, 2)

    def _draw_players(self, screen: pygame.Surface, w: Any, ghosts: Sequence[Position]) -> None:
        box = pygame.Vector2(float(w.rules.player_width), float(w.rules.player_height))
        pose = self._poses[(0, 1, 2, 1)[w.s.frame // 5 % 4]]
        sprite = pygame.transform.smoothscale(pose, box * self._zoom * _SPRITE_OVERHANG)
        player = pygame.transform.rotozoom(sprite, self.tilt(w), 1)
        if w.s.outcome not in (Outcome.PLAYING, Outcome.WON):
            player = pygame.transform.flip(player, False, True)
        sprite.set_alpha(_GHOST_ALPHA)
        for x, y, _ in ghosts:
            screen.blit(sprite, sprite.get_rect(center=self._pixel(x, y)))
        screen.blit(player, player.get_rect(center=self._pixel(w.s.x, w.s.y)))

    def _draw_senses(self, screen: pygame.Surface, w: Any) -> None:
        s, rules = w.s, w.rules
        colour = SENSE_ON if miss(s, rules) > 0 else SENSE_OFF
        nose = s.x + rules.player_width / 2
        ahead = nose + max(0, distance_to_pipe(s, rules))
        corners = [self._pixel(nose, s.y), self._pixel(ahead, s.y), self._pixel(ahead, s.gap_y)]
        pygame.draw.lines(screen, colour, False, corners, 2)
        pygame.draw.aacircle(screen, colour, corners[-1], 4)
