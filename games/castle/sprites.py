"""The castle's things, enemies and weapons, each on a clear square whose lower edge is the floor."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache

import pygame

from gpagents.games.castle.legend import BREED_COLOURS, Breed, Weapon
from gpagents.games.castle.raycast import SIDE
from gpagents.games.castle.textures import COLOURS
from gpagents.games.drawing.shapes import Colour, shade

_SKIN, _IRON, _BLACK, _BLOOD = (232, 178, 140), (84, 88, 100), (26, 24, 28), (150, 20, 24)
_GOLD, _WOOD, _BONE, _RED = (244, 200, 56), (124, 82, 42), (226, 222, 204), (214, 40, 40)
_SLEEVE = (70, 84, 64)


class Pose(IntEnum):
    LEFT_STEP = 0
    RIGHT_STEP = 1
    BACK_LEFT_STEP = 2
    BACK_RIGHT_STEP = 3
    AIMING = 4
    FIRING = 5
    FLINCHING = 6
    DEAD = 7


class _Sketch:
    """Shapes lit from the left."""

    def __init__(self) -> None:
        self.surface = pygame.Surface((SIDE, SIDE), pygame.SRCALPHA)

    def box(self, colour: Colour, x: int, y: int, width: int, height: int, radius: int = 0) -> None:
        pygame.draw.rect(self.surface, shade(colour, -0.3), (x, y, width, height), border_radius=radius)
        pygame.draw.rect(self.surface, colour, (x, y, width - (width + 2) // 5, height), border_radius=radius)

    def oval(self, colour: Colour, x: int, y: int, width: int, height: int) -> None:
        pygame.draw.ellipse(self.surface, shade(colour, -0.3), (x, y, width, height))
        pygame.draw.ellipse(self.surface, colour, (x, y, width - 1, height - 1))

    def shape(self, colour: Colour, points: Sequence[tuple[float, float]]) -> None:
        pygame.draw.polygon(self.surface, colour, points)

    def flash(self, x: int, y: int, radius: int) -> None:
        for colour, size in (((255, 150, 30), radius), ((255, 244, 170), radius * 0.55)):
            spokes = (pygame.Vector2(size / (1 + n % 2), 0).rotate(22.5 * n) for n in range(16))
            self.shape(colour, [(x + spoke.x, y + spoke.y) for spoke in spokes])


_Boxes = Sequence[tuple[Colour, int, int, int, int, int]]
_THINGS: dict[str, _Boxes] = {
    "ammunition": [((70, 92, 52), 25, 55, 14, 9, 1), *((_GOLD, x, 50, 2, 6, 1) for x in (27, 30, 33, 36))],
    "clip": [(_IRON, 29, 56, 6, 8, 1), (_GOLD, 30, 54, 4, 2, 1)],
    "machine_gun": [
        (_WOOD, 16, 55, 9, 6, 1),
        (_IRON, 24, 54, 16, 4, 0),
        (_BLACK, 40, 55, 9, 2, 0),
        (_BLACK, 33, 58, 3, 6, 0),
    ],
    "chain_gun": [
        (_IRON, 14, 52, 16, 12, 3),
        *((_BLACK, 30, y, 21, 2, 0) for y in (53, 56, 59)),
        (_GOLD, 44, 52, 3, 10, 0),
    ],
    "scraps": [((140, 84, 50), 27, 56, 10, 5, 3), ((150, 156, 170), 24, 59, 16, 5, 2)],
    "meal": [(_BONE, 21, 61, 22, 3, 1), ((186, 108, 46), 25, 54, 12, 8, 4), (_BONE, 36, 55, 6, 2, 1)],
    "first_aid": [((244, 244, 244), 23, 52, 18, 12, 2), (_RED, 30, 54, 3, 9, 0), (_RED, 27, 57, 9, 3, 0)],
    "elixir": [(_BONE, 30, 44, 4, 9, 0), (_WOOD, 29, 42, 6, 3, 1), (COLOURS["elixir"], 25, 51, 14, 13, 6)],
    "coins": [
        (_GOLD, x, 61 - 3 * n, 7, 2, 1) for x, pile in ((22, 2), (29, 4), (36, 3)) for n in range(pile)
    ],
    "chalice": [
        (_GOLD, 26, 46, 12, 9, 4),
        (_GOLD, 31, 54, 2, 8, 0),
        (_GOLD, 27, 61, 10, 3, 1),
        (_RED, 30, 49, 3, 3, 1),
    ],
    "chest": [(_WOOD, 21, 49, 22, 15, 3), (_GOLD, 21, 54, 22, 2, 0), (_GOLD, 30, 53, 4, 6, 1)],
    "crown": [
        (_GOLD, 24, 57, 17, 7, 1),
        *((_GOLD, x, 51, 3, 7, 1) for x in (24, 31, 38)),
        (_RED, 31, 59, 3, 3, 1),
    ],
    "pillar": [(_BONE, 24, 0, 16, 64, 0), *((shade(_BONE, -0.1), 20, y, 24, 5, 1) for y in (0, 59))],
    "barrel": [(_WOOD, 19, 34, 26, 30, 6), *((_IRON, 19, y, 26, 2, 0) for y in (40, 56))],
    "table": [*((shade(_WOOD, -0.2), x, 46, 4, 18, 0) for x in (15, 45)), (_WOOD, 11, 43, 42, 4, 1)],
    "lamp": [(_BLACK, 31, 0, 2, 6, 0), ((255, 244, 190), 28, 7, 8, 6, 3), ((44, 112, 70), 24, 5, 16, 4, 2)],
    "bones": [
        (_BONE, 18, 61, 15, 2, 1),
        (_BONE, 24, 58, 10, 2, 1),
        (_BONE, 35, 56, 8, 8, 3),
        (_BLACK, 37, 59, 2, 2, 0),
    ],
    "ghost": [((240, 244, 255), 23, 30, 18, 34, 7), ((240, 244, 255), 26, 17, 12, 12, 6)],
}
for _key in ("gold_key", "silver_key"):
    _THINGS[_key] = [
        (COLOURS[_key], 20, 52, 10, 10, 5),
        (_BLACK, 23, 55, 4, 4, 2),
        (COLOURS[_key], 29, 55, 15, 3, 0),
        *((COLOURS[_key], x, 58, 2, 4, 0) for x in (37, 41)),
    ]
THINGS = tuple(_THINGS)


@cache
def thing(name: str) -> pygame.Surface:
    sketch = _Sketch()
    for box in _THINGS[name]:
        sketch.box(*box)
    return sketch.surface


def _soldier(sketch: _Sketch, breed: Breed, pose: Pose) -> None:
    coat, bulk = BREED_COLOURS[breed], 4 if breed == Breed.BOSS else 0
    lean, top = 3 * (pose == Pose.FLINCHING), 13 - 2 * bulk
    turned = pose in (Pose.BACK_LEFT_STEP, Pose.BACK_RIGHT_STEP)
    for leg, x in enumerate((25 - bulk, 33)):
        lift = 3 * (pose < Pose.AIMING and pose % 2 == leg)
        sketch.box(shade(coat, -0.2), x, 42, 6 + bulk, 14)
        sketch.box(_BLACK, x - 1, 55 - lift, 8 + bulk, 9, 2)
    for x in (19 - 2 * bulk, 40 + bulk):
        sketch.box(shade(coat, -0.12), x + lean, top + 13, 5 + bulk, 15 + bulk, 2)
    sketch.box(coat, 23 - bulk + lean, top + 11, 18 + 2 * bulk, 33 - top, 3)
    sketch.box(_BLACK, 23 - bulk + lean, 39, 18 + 2 * bulk, 2)
    sketch.oval(shade(_WOOD, -0.2) if turned else _SKIN, 27 + 2 * lean, top + 1, 10, 12)
    sketch.box(coat if breed in (Breed.OFFICER, Breed.SS) else _IRON, 26 + 2 * lean, top - 1, 12, 6, 3)
    if turned:
        return
    sketch.box(_GOLD, 31 + lean, 39, 3, 2)
    for x in (29, 33):
        sketch.box(_BLACK, x + 2 * lean, top + 6, 2, 2)
    if pose == Pose.FLINCHING:
        sketch.oval(_BLOOD, 29, 28, 9, 8)
    for x in (17, 47) if breed == Breed.BOSS else (32,):
        if pose in (Pose.AIMING, Pose.FIRING):
            sketch.oval(_SKIN, x - 4, 27, 9, 7)
            sketch.oval(_IRON, x - 3 - bulk // 2, 23, 7 + bulk, 7 + bulk)
            sketch.oval(_BLACK, x - 1, 25 + bulk // 2, 3, 3)
        else:
            sketch.box(_IRON, x - 7, 34, 14, 3 + bulk, 1)
        if pose == Pose.FIRING:
            sketch.flash(x, 26, 10)


def _dog(sketch: _Sketch, pose: Pose) -> None:
    fur, leap = BREED_COLOURS[Breed.DOG], 10 * (pose in (Pose.AIMING, Pose.FIRING))
    for leg, x in enumerate((25, 35)):
        sketch.box(shade(fur, -0.2), x, 52 - leap, 4, 12 - 3 * (pose % 2 == leg), 1)
    sketch.oval(fur, 23, 41 - leap, 18, 16)
    if pose in (Pose.BACK_LEFT_STEP, Pose.BACK_RIGHT_STEP):
        sketch.box(shade(fur, -0.4), 30 + pose % 2 * 2, 34, 3, 12, 1)
        return
    for x in (25, 35):
        sketch.shape(shade(fur, -0.4), [(x, 38 - leap), (x + 1, 29 - leap), (x + 4, 36 - leap)])
    sketch.oval(shade(fur, 0.15), 25, 33 - leap, 14, 14)
    sketch.box(_BLOOD, 29, 43 - leap, 6, 3 + leap // 3, 1)
    for colour, x, y in (
        (_BLACK, 28, 37),
        (_BLACK, 34, 37),
        (_BLACK, 31, 41),
        (_BONE, 29, 43),
        (_BONE, 33, 43),
    ):
        sketch.box(colour, x, y - leap, 2, 2)


@cache
def enemy(breed: Breed, pose: Pose) -> pygame.Surface:
    sketch = _Sketch()
    if pose == Pose.DEAD:
        sketch.oval(_BLOOD, 14, 59, 36, 5)
        sketch.box(BREED_COLOURS[breed], 20, 55, 24, 7, 3)
        sketch.oval(BREED_COLOURS[breed] if breed == Breed.DOG else _SKIN, 13, 54, 8, 8)
        sketch.box(_BLACK, 43, 56, 7, 6, 2)
    elif breed == Breed.DOG:
        _dog(sketch, pose)
    else:
        _soldier(sketch, breed, pose)
    return sketch.surface


def _barrel(sketch: _Sketch, x: int, y: int, width: int, length: int) -> None:
    """A bar that runs from its muzzle at `x`, `y` towards the viewer's right hand, and widens on the way."""
    near_x, near_y, near_width = x + length, y + 0.8 * length, width + length / 3
    top = [(x, y), (x + width, y), (near_x + near_width, near_y), (near_x, near_y)]
    back = [top[3], top[2], (near_x + near_width, near_y + near_width), (near_x, near_y + near_width)]
    sketch.shape(shade(_IRON, -0.45), [top[0], top[3], back[3], (x, y + width)])
    sketch.shape(shade(_IRON, 0.15), top)
    sketch.shape(shade(_IRON, -0.2), back)


@cache
def weapon(kind: Weapon, firing: bool) -> pygame.Surface:
    """As its holder sees it."""
    sketch = _Sketch()
    if kind == Weapon.KNIFE:
        x, y = (22, 18) if firing else (30, 32)
        sketch.shape((210, 216, 228), [(x, y), (x + 7, y + 4), (x + 17, y + 17), (x + 12, y + 20)])
        sketch.shape(_GOLD, [(x + 8, y + 22), (x + 19, y + 14), (x + 20, y + 16), (x + 9, y + 24)])
        sketch.shape(_SLEEVE, [(x + 15, y + 30), (x + 25, y + 23), (x + 41, y + 46), (x + 24, y + 46)])
        sketch.box(_WOOD, x + 13, y + 19, 13, 13, 5)
        return sketch.surface
    x, y = 30 + firing, 36 + 2 * firing
    if firing:
        sketch.flash(x + 1, y - 1, 6 + 2 * kind)
    if kind == Weapon.CHAIN_GUN:
        for dx, dy in ((6, 0), (3, -2), (0, 0), (0, 4)):
            _barrel(sketch, x + dx - 2, y + dy, 2, 18)
        sketch.box(_IRON, x + 12, y + 12, 21, 20, 6)
        sketch.box(_GOLD, x + 7, y + 20, 6, 10, 1)
    elif kind == Weapon.MACHINE_GUN:
        sketch.box(_BLACK, x + 9, y + 12, 4, 16)
        _barrel(sketch, x, y, 2, 8)
        _barrel(sketch, x + 6, y + 4, 5, 16)
        sketch.box(_WOOD, x + 21, y + 21, 13, 10, 3)
    else:
        sketch.box(_WOOD, x + 7, y + 14, 15, 16, 4)
        sketch.box(_SLEEVE, x + 12, y + 24, 15, 8, 3)
        _barrel(sketch, x, y, 4, 11)
    sketch.box(_BLACK, x + 1, y - 2, 2, 3)
    return sketch.surface
