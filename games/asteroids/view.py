"""Draws the field. The sensor overlay shows the whiskers, the nearest rocks, the gunsight and the danger."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import pygame
from pygame import Vector2

from gpagents.games.asteroids import senses as sensing
from gpagents.games.asteroids.rules import Control
from gpagents.games.asteroids.world import PIXEL, Body, World
from gpagents.games.drawing.shapes import SENSE_OFF, SENSE_ON, Colour, badge, shade, write
from gpagents.games.drawing.view import Position, View
from gpagents.games.state import Outcome, is_held

MARGIN, SPACE, STAR = (4, 5, 10), (13, 16, 34), (190, 200, 235)
ROCK, SHIP, FLAME, SHOT = (150, 138, 128), (110, 226, 240), (255, 160, 60), (255, 244, 190)
DANGER = (255, 96, 96)

_HULL = (Vector2(1.5, 0), Vector2(-1, 1), Vector2(-0.5, 0), Vector2(-1, -1))
_EXHAUST = (Vector2(-0.7, 0.45), Vector2(-2.2, 0), Vector2(-0.7, -0.45))
_CORNERS, _STARS = 11, 110


@lru_cache(1024)
def _outline(number: int) -> list[Vector2]:
    """A lumpy polygon that stays close to the unit circle, which is what shots and the ship collide with."""
    chance = random.Random(number)
    turn = 360 / _CORNERS
    return [
        Vector2(chance.uniform(0.84, 1.1), 0).rotate(turn * (n + chance.uniform(-0.3, 0.3)))
        for n in range(_CORNERS)
    ]


class _Field:
    """One picture of a world, on a surface of the field's proportions."""

    def __init__(self, surface: pygame.Surface, w: World) -> None:
        self.surface, self.s, self.rules = surface, w.s, w.rules
        self.zoom = surface.width / int(w.rules.width)
        self.ship = self.scaled(w.s.x, w.s.y)

    def scaled(self, x: float, y: float) -> Vector2:
        return Vector2(float(x), float(y)) * self.zoom

    def centre(self, body: Body) -> Vector2:
        return self.ship + self.scaled(body.dx, body.dy)

    def copies(self, point: Vector2, reach: float) -> Iterator[Vector2]:
        """Everywhere that something of this reach shows, since the field wraps."""
        width, height = self.surface.size
        for across, down in product((-width, 0, width), (-height, 0, height)):
            copy = point + Vector2(across, down)
            if -reach < copy.x < width + reach and -reach < copy.y < height + reach:
                yield copy

    def shape(
        self, centre: Vector2, corners: Sequence[Vector2], size: float, angle: float, colour: Colour
    ) -> None:
        offsets = [corner.rotate(float(angle)) * float(size) * self.zoom for corner in corners]
        for copy in self.copies(centre, 3 * size * self.zoom):
            points = [copy + offset for offset in offsets]
            pygame.draw.polygon(self.surface, shade(colour, -0.55), points)
            pygame.draw.aalines(self.surface, colour, True, points)

    def ring(self, centre: Vector2, radius: float, colour: Colour, width: int = 1) -> None:
        for copy in self.copies(centre, radius):
            pygame.draw.aacircle(self.surface, colour, copy, radius, width)

    def draw_stars(self) -> None:
        self.surface.fill(SPACE)
        sky = random.Random(0)
        for _ in range(_STARS):
            spot = sky.random() * self.surface.width, sky.random() * self.surface.height
            self.surface.fill(shade(STAR, -0.8 * sky.random()), (spot, (1, 1)))

    def draw_rocks_and_shots(self) -> None:
        for rock in self.s.rocks[: self.s.rock_count]:
            spin = (rock.outline % 9 - 4) * self.s.frame / 6
            radius, colour = self.rules.radius[rock.generation], shade(ROCK, 0.15 * (1 + rock.generation))
            self.shape(self.centre(rock), _outline(int(rock.outline)), radius, spin, colour)
        for shot in self.s.shots[: self.s.shot_count]:
            self.ring(self.centre(shot), max(2, 2.5 * PIXEL * self.zoom), SHOT, 0)

    def draw_ship(self) -> None:
        s, radius = self.s, self.rules.ship_radius
        if s.outcome == Outcome.KILLED:
            burst = [Vector2(1 + 1.4 * (n % 2), 0).rotate(20 * n) for n in range(18)]
            self.shape(self.ship, burst, radius, s.heading, FLAME)
        elif is_held(s.held, Control.THRUST):
            self.shape(self.ship, _EXHAUST, radius * (1 + 0.15 * (s.frame % 3)), s.heading, FLAME)
        self.shape(self.ship, _HULL, radius, s.heading, SHIP)

    def draw_whiskers(self) -> None:
        for whisker in range(len(sensing.WHISKERS)):
            reach = sensing.whisker_reach(self.s, self.rules, whisker)
            ray = self.scaled(reach, 0).rotate(float(self.s.heading + sensing.WHISKER_ANGLE * whisker))
            touches = reach < self.rules.whisker_length
            for root in self.copies(self.ship, ray.length()):
                pygame.draw.aaline(
                    self.surface, SENSE_ON if touches else shade(SENSE_OFF, -0.6), root, root + ray
                )
            if touches:
                self.ring(self.ship + ray, 3, SENSE_ON, 0)

    def draw_sights(self) -> None:
        s, rules = self.s, self.rules
        for number, rock in enumerate(s.rocks[: min(s.rock_count, sensing.NEAREST_ROCKS)], 1):
            for copy in self.copies(self.centre(rock), 10):
                write(self.surface, str(number), (copy.x, copy.y), 12, SENSE_OFF, "center")
        if s.rock_count:
            self.ring(self.ship + self.scaled(*sensing.aim_at(s, rules, s.rocks[0])), 6, SHIP)
        if (threat := sensing.first_threat(s, rules)) != sensing.NO_ROCK:
            rock = s.rocks[threat]
            self.ring(self.centre(rock), rules.radius[rock.generation] * self.zoom * 1.1 + 4, DANGER, 2)


class AsteroidsView(View):
    size = (640, 480)

    def draw(
        self, surface: pygame.Surface, w: World, senses: bool = False, ghosts: Sequence[Position] = ()
    ) -> None:
        surface.fill(MARGIN)
        area = pygame.Rect(0, 0, int(w.rules.width), int(w.rules.height)).fit(surface.get_rect())
        if not area:
            return
        field = _Field(surface.subsurface(area), w)
        field.draw_stars()
        for x, y, _ in ghosts:
            field.ring(field.scaled(x, y), w.rules.ship_radius * field.zoom, shade(SHIP, -0.5))
        field.draw_rocks_and_shots()
        if senses:
            field.draw_whiskers()
            field.draw_sights()
        field.draw_ship()
        badge(field.surface, f"score {w.s.score:.0f}   hits {w.s.hits}/{w.rules.all_hits}")


VIEW = AsteroidsView
