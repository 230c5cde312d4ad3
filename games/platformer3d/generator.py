"""Yards, hills, rooms and jump courses, laid out over a winding plan of square plots.

Each is beatable by construction: between linked plots the ground never rises more than one cube, no gap is
wider than a jump, and whatever stands inside a plot leaves the rest of it connected.
"""

from dataclasses import dataclass
from itertools import product
from random import Random

import numpy as np

from gpagents.games.platformer3d.legend import (
    AIR,
    BRICK,
    COIN,
    DIRT,
    ENEMY,
    GLASS,
    GRASS,
    LAVA,
    SAND,
    STONE,
    WOOD,
)
from gpagents.levels.model import Level, Point

_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_SIDE = 5
"""Of a plot's inside. Offsets from its middle run from -2 to 2."""
_CORNERS = tuple(product((-1, 1), repeat=2))
"""Pits and pillars go only here, where they can't cut a plot in two."""
_LOWEST, _HIGHEST = 2, 7
_VOID = 0

Square = tuple[int, int]


@dataclass(frozen=True)
class Plot:
    x: int
    y: int
    """Its middle."""
    back: Square
    """The way to the plot that it is reached from; (0, 0) for the first."""

    def at(self, along: int, across: int) -> Square:
        """The [y, x] index of a column, counted from the middle towards the plot before, and sideways."""
        east, south = self.back if any(self.back) else _WAYS[0]
        return self.y + along * south + across * east, self.x + along * east - across * south

    def inside(self, reach: int = _SIDE // 2) -> tuple[slice, slice]:
        return slice(self.y - reach, self.y + reach + 1), slice(self.x - reach, self.x + reach + 1)


def _plan(rng: Random, length: int, dead_ends: int) -> dict[Square, Square]:
    """Squares with the way back from each: a route of `length`, then dead ends. Only linked squares touch."""
    plan = {(0, 0): (0, 0)}
    while len(plan) < length + dead_ends:
        squares = list(plan)
        free = [
            ((x + east, y + south), (-east, -south))
            for x, y in (squares[-1:] if len(plan) < length else squares[: length - 1])
            for east, south in _WAYS
            if (x + east, y + south) not in plan
            and sum((x + east + dx, y + south + dy) in plan for dx, dy in _WAYS) == 1
        ]
        if free:
            square, back = rng.choice(free)
            plan[square] = back
        elif len(plan) < length:
            plan = {(0, 0): (0, 0)}
        else:
            break
    return plan


class Site:
    """A level being built: a plan, the height of the ground in each column, and then cubes."""

    def __init__(self, rng: Random, difficulty: float, pitch: int) -> None:
        self.rng, self.difficulty, self.pitch = rng, difficulty, pitch
        length = 3 + round(10 * difficulty)
        plan = _plan(rng, length, round(4 * difficulty))
        west, north = (min(square[axis] for square in plan) for axis in (0, 1))
        self.plots = [
            Plot((x - west) * pitch + 3, (y - north) * pitch + 3, back) for (x, y), back in plan.items()
        ]
        self.last = self.plots[length - 1]
        depth, width = max(plot.y for plot in self.plots) + 4, max(plot.x for plot in self.plots) + 4
        self.tops = np.full((depth, width), _VOID)
        self.block = np.full((_HIGHEST + 6, depth, width), AIR, np.uint8)

    def chance(self, easiest: float, hardest: float) -> bool:
        return self.rng.random() < easiest + (hardest - easiest) * self.difficulty

    def gap_width(self, widest: int = 2) -> int:
        """For the link between two plots; 0 is none."""
        return 1 + sum(self.chance(0, 1) for _ in range(widest - 1)) if self.chance(0.3, 0.9) else 0

    def next_top(self, plot: Plot, may_rise: bool = True) -> int:
        """A height for a plot, within one cube of the plot before."""
        before = int(self.tops[plot.at(self.pitch, 0)]) if any(plot.back) else _LOWEST + 1
        return min(max(before + self.rng.choice((-1, 0, may_rise, may_rise)), _LOWEST), _HIGHEST)

    def pile(self, surface: int, below: int, thickness: int = _HIGHEST) -> None:
        depth = self.tops - np.arange(len(self.block))[:, None, None]
        self.block[(depth > 1) & (depth <= thickness)] = below
        self.block[depth == 1] = surface

    def stack(self, column: Square, tiles: bytes, down: int = 0) -> None:
        """Put tiles on the ground, or sunk `down` cubes into it."""
        bottom = self.tops[column] - down
        self.block[bottom : bottom + len(tiles), *column] = list(tiles)

    def dig(self, column: Square, lava: bool) -> None:
        if lava:
            self.stack(column, bytes([LAVA]), down=1)
        else:
            self.block[:, *column] = AIR

    def cut_across(self, plot: Plot, width: int) -> list[Square]:
        """The columns of a trench where a plot meets the one before."""
        return [plot.at(2 + along, across) for along in range(width) for across in range(-2, 3)]

    def finish(self, name: str) -> Level:
        for plot in self.plots[1:]:
            for tile, wanted in ((ENEMY, self.chance(0, 0.4)), (COIN, self.chance(0.6, 0.6))):
                y, x = plot.at(*self.rng.choice(_WAYS))
                top = self.tops[y, x]
                if wanted and self.block[top, y, x] == AIR and self.block[top - 1, y, x] not in (AIR, LAVA):
                    self.block[top, y, x] = tile
        start, goal = (Point(p.x, p.y, int(self.tops[p.y, p.x])) for p in (self.plots[0], self.last))
        used = int(np.flatnonzero((self.block != AIR).any(axis=(1, 2)))[-1])
        grids = tuple(self.block[: max(used, start.z, goal.z) + 1])
        settings = {"heading": str(90 * self.rng.randrange(4)), "patrol": "2"}
        return Level("platformer3d", name, grids, start, goal, settings)


def yard(rng: Random, difficulty: float) -> Site:
    """A flat floor within boundary walls, with trenches, pits and pillars."""
    site = Site(rng, difficulty, _SIDE)
    for plot in site.plots:
        site.tops[plot.inside(3)] = _LOWEST
    site.pile(SAND, STONE)
    for plot in site.plots:
        site.block[_LOWEST : _LOWEST + 2, *plot.inside(3)] = BRICK
    for plot in site.plots:
        site.block[_LOWEST:, *plot.inside()] = AIR
    for plot in site.plots[1:]:
        lava = site.chance(0.5, 0.5)
        for column in site.cut_across(plot, site.gap_width()):
            site.dig(column, lava)
        if site.chance(0.2, 0.6):
            site.stack(plot.at(*rng.choice(_CORNERS)), bytes([WOOD] * rng.randint(1, 2)))
        elif site.chance(0, 1):
            site.dig(plot.at(*rng.choice(_CORNERS)), lava)
    return site


def hills(rng: Random, difficulty: float) -> Site:
    """A ridge of rolling ground in the sky, cut by chasms and rivers of lava."""
    site = Site(rng, difficulty, _SIDE)
    trenches = [site.cut_across(plot, site.gap_width()) for plot in site.plots[1:]]
    y, x = np.indices(site.tops.shape)
    tops = np.full_like(site.tops, _LOWEST)
    for plot in site.plots:
        peak_y, peak_x = plot.at(rng.randint(-2, 2), rng.randint(-2, 2))
        slope = ((x - peak_x) ** 2 + (y - peak_y) ** 2) // rng.randint(7, 14)
        tops = np.maximum(tops, rng.randint(_LOWEST, _LOWEST + 2 + round(3 * difficulty)) - slope)
    # Wear the hills down until no step is over one cube, counting a trench and its banks as one step.
    step = np.ones_like(tops)
    for column in (column for trench in trenches for column in trench):
        step[column] = 0
    for _, axis, shift in product(range(4 * _HIGHEST), (0, 1), (-1, 1)):
        tops = np.minimum(tops, np.roll(tops, shift, axis) + step)
    for plot in site.plots:
        site.tops[plot.inside()] = tops[plot.inside()]
    site.pile(GRASS, DIRT)
    for plot, trench in zip(site.plots[1:], trenches, strict=True):
        lava = site.chance(0.4, 0.4)
        for column in trench:
            site.dig(column, lava)
        if site.chance(0.4, 0.4):
            site.stack(plot.at(*rng.choice(_CORNERS)), bytes([STONE] * 3))
    return site


def rooms(rng: Random, difficulty: float) -> Site:
    """Roofed rooms on different floors, with doorways, windows, skylights and moats of lava."""
    site = Site(rng, difficulty, _SIDE + 1)
    for plot in site.plots:
        site.tops[plot.inside()] = top = site.next_top(plot)
        site.block[: top + 4, *plot.inside(3)] = BRICK
    for plot in site.plots:
        top = site.tops[plot.y, plot.x]
        site.block[top - 1, *plot.inside()] = WOOD
        site.block[top : top + 3, *plot.inside()] = AIR
        site.block[top + 3, *plot.inside()] = GLASS
        for east, south in _WAYS:
            site.block[top + 1, plot.y + 3 * south, plot.x + 3 * east] = GLASS
    for plot in site.plots[1:]:
        # Doorways keep clear of the middle of a wall, where the windows are and a moat may end.
        door = plot.at(3, rng.choice((-2, -1, 1, 2)))
        site.tops[door] = max(site.tops[plot.y, plot.x], site.tops[plot.at(site.pitch, 0)])
        site.stack(door, bytes([STONE, AIR, AIR]), down=1)
        if plot is not site.last and site.chance(0.2, 1):
            lengthwise = site.chance(0.3, 0.3)
            for offset in range(-2, 3):
                site.dig(plot.at(offset, 0) if lengthwise else plot.at(0, offset), lava=True)
        elif site.chance(0.5, 0.5):
            site.stack(plot.at(*rng.choice(_CORNERS)), bytes([STONE] * 3))
    return site


def course(rng: Random, difficulty: float) -> Site:
    """Small platforms in the sky, joined by jumps and narrow bridges."""
    widest = 2 if difficulty < 0.75 else 3
    site = Site(rng, difficulty, 3 + widest)
    for plot in site.plots:
        gap = site.gap_width(widest) if any(plot.back) else widest
        site.tops[plot.inside(1)] = top = site.next_top(plot, may_rise=gap < 3)
        lanes = (rng.randint(-1, 1),) if gap == 0 or site.chance(0, 0.6) else (-1, 0, 1)
        for along, across in product(range(2, 2 + widest - gap), lanes):
            site.tops[plot.at(along, across)] = top
    site.pile(rng.choice((GRASS, WOOD, SAND)), STONE, thickness=2)
    return site


STYLES = (yard, hills, rooms, course)


def generate(seed: int, difficulty: float) -> Level:
    rng = Random(seed)
    style = rng.choice(STYLES)
    return style(rng, difficulty).finish(f"{style.__name__}-{seed}")
