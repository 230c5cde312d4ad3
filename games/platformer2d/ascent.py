"""A bound on where the player can get to, for one who glides sideways without limit but must jump to rise.

It follows one point: the bottom middle of the part of the body that hazards hurt. That point is never in a
wall, nor in a hazard while the player lives. Each thing to push off from allows it up to some row, and the
highest of those rows is then allowed everywhere.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import kernel
from gpagents.games.platformer2d.layout import KEYS, Layout, any_at
from gpagents.games.platformer2d.placing import Movers, territories
from gpagents.games.platformer2d.terrain import PIT_ROWS, has, over
from gpagents.games.platformer2d.touching import core
from gpagents.games.platformer2d.world import (
    BREAKABLE,
    CRUMBLING,
    DOOR,
    FASTEST,
    FLOOR,
    HAZARD,
    KEY,
    LADDER,
    SOLID,
    SPRING,
    STRONG,
    TELEPORT,
    Rules,
    World,
)
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.levels.model import Mask


@kernel
def flood_upwards(free: Mask, lifts: NDArray[np.int16], seeds: NDArray[np.intp], top: int) -> Mask:
    """The free cells that join the seeds, from the row `top` down. Each raises `top` to its lift above it."""
    height, width = free.shape
    seen, waiting = np.zeros(free.shape, np.bool_), list(seeds)
    reached, too_high = np.zeros(free.shape, np.bool_), waiting[:0]
    while waiting:
        first_top = top
        while waiting:
            row, column = divmod(waiting.pop(), width)
            if row < top:
                too_high.append(row * width + column)
                continue
            reached[row, column], top = True, min(top, row - lifts[row, column])
            for y, x in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
                if 0 <= y < height and 0 <= x < width and free[y, x] and not seen[y, x]:
                    seen[y, x] = True
                    waiting.append(y * width + x)
        if top < first_top:
            waiting, too_high = too_high, waiting
    return reached


def top_speed(rules: Rules) -> int:
    """Sideways, by the player's own power."""
    dash, push = rules.dash_speed * (rules.dash_distance > 0), rules.wall_push * rules.wall_jump
    return max(rules.run_speed, dash, push)


class Ascent:
    """From the state that `w` is in. The player wins by touching `targets`."""

    def __init__(self, w: World, targets: Mask) -> None:
        self._w, rules = w, w.rules
        self._tiles = w.tiles.reshape(-1, rules.width)
        self._layout = Layout(self._tiles, w.labels, rules)
        self._beside, self._tall = (-(-int(size) // TILE) for size in (rules.half_width, rules.body_height))
        self._below_middle = int(core(0, int(rules.half_height))[1])
        self._in_the_air = int(rules.air_jumps) * self._height(rules.air_jump_speed)
        self._jump = self._height(rules.jump_speed) + self._in_the_air
        self._helps = self._lifts_of_helps()
        self._deadly = self._sure_hazards(targets)

    def _height(self, speed: int) -> int:
        """That an upward speed carries the player. A rise that is held back may get a little higher."""
        height = sum(range(int(speed), 0, -int(self._w.rules.gravity)))
        return height + (TILE + height // 8) * bool(speed > FASTEST)

    def _cell_of(self, x: int, y: int) -> tuple[int, int]:
        """The row and the column of the point, for a body whose middle is there."""
        row = ((int(y) + self._below_middle) >> SHIFT) + int(self._w.rules.sky)
        return min(row, len(self._tiles) - PIT_ROWS - 1), (int(x) >> SHIFT) + 1

    def _touching(self, cells: Mask) -> Mask:
        """Where the point may be while the body touches any of these."""
        return any_at(cells, range(-self._tall, 2), range(-self._beside, self._beside + 1))

    def _arrivals(self) -> list[tuple[Mask, int, int]]:
        """For each teleport that leads somewhere: its cells, and where it puts the body's middle."""
        if not self._layout.present & TELEPORT:
            return []
        rules = self._w.rules
        labels = np.where(has(self._tiles, TELEPORT), self._w.labels.reshape(self._tiles.shape), -1)
        return [(labels == at, rules.arrival_x[at], rules.arrival_y[at]) for at in range(labels.max() + 1)]

    def _lifts_of_helps(self) -> NDArray[np.int16]:
        """The rows that ladders, springs, platforms and enemies to bounce on may add, generously."""
        rules, tiles, lifts = self._w.rules, self._tiles, np.zeros(self._tiles.shape, np.int16)
        movers, near_movers = cast(Movers, self._w.movers), np.zeros(tiles.shape, np.bool_)
        movers = movers[~movers["spiky"]]
        left, right, top, bottom = territories(movers)
        rows = ((np.array([top - movers["hop"] - TILE, bottom]) >> SHIFT) + rules.sky).clip(0)
        for first, last, start, end in zip(
            *rows, (left >> SHIFT).clip(0) + 1, (right >> SHIFT) + 2, strict=True
        ):
            near_movers[first : last + 1, start:end] = True
        for cells, speed in (
            (near_movers, rules.bounce_speed),
            (has(tiles, LADDER), rules.climb_speed),
            (has(tiles, SPRING), rules.spring_speed + rules.gravity),
            (has(tiles, STRONG), rules.strong_spring_speed + rules.gravity),
        ):
            if cells.any():
                rise = min((self._height(speed) + self._jump >> SHIFT) + 1, len(tiles))
                np.maximum(lifts, rise, out=lifts, where=self._touching(cells))
        return lifts

    def _sure_hazards(self, targets: Mask) -> Mask:
        """Those that the point can't get through.

        There are none if a frame's move is so long that it could slip between two that meet at a corner.
        """
        rules, s = self._w.rules, self._w.s
        carried = rules.platform_speed * bool(cast(Movers, self._w.movers)["speed"].any())
        if rules.has_blocks or top_speed(rules) + carried > core(0, int(rules.half_width))[1]:
            return np.zeros(self._tiles.shape, np.bool_)
        # A win counts in the frame of a death, and a body may be put down in a hazard and leave it in time.
        deadly = has(self._tiles, HAZARD) & ~self._touching(targets)
        for x, y in [(s.x, s.y), *(arrival[1:] for arrival in self._arrivals())]:
            left, right = ((end >> SHIFT) + 1 for end in core(int(x), int(rules.half_width)))
            top, bottom = ((end >> SHIFT) + rules.sky for end in core(int(y), int(rules.half_height)))
            deadly[top : bottom + 1, left : right + 1] = False
        return deadly

    def _floors(self) -> Mask:
        """Without open doors, and blocks that have crumbled for good."""
        rules, s, tiles = self._w.rules, self._w.s, self._tiles
        floors = has(tiles, FLOOR) & ~self._layout.coloured(DOOR, s.keys)
        if self._layout.present & CRUMBLING and not rules.regrow_frames:
            since = self._w.marks.values[rules.crumble_marks :][: tiles.size].reshape(tiles.shape)
            floors &= (since == 0) | (since > s.frame - rules.crumble_frames)
        return floors

    def _flood(self, keys: int, seeds: list[tuple[int, int]], top: int, minds_hazards: bool) -> Mask:
        tiles, rules = self._tiles, self._w.rules
        walls = (tiles & (SOLID | BREAKABLE | CRUMBLING) == SOLID) & ~self._layout.coloured(DOOR, keys)
        standing = any_at(over(self._floors()) & ~walls, [0], range(-self._beside, self._beside + 1))
        rise = min(self._jump + int(rules.half_height) - self._below_middle >> SHIFT, len(tiles))
        free = ~(walls | self._deadly) if minds_hazards else ~walls
        free[-PIT_ROWS:] = False
        lifts = np.maximum(self._helps, standing * np.int16(rise))
        return flood_upwards(free, lifts, np.ravel_multi_index(tuple(np.transpose(seeds)), tiles.shape), top)

    def touched(self, minds_hazards: bool = True, minds_height: bool = True, keys: int = 0) -> Mask:
        """The cells that the body may yet touch, given these `keys` besides any that it has or finds."""
        rules, s, sky = self._w.rules, self._w.s, int(self._w.rules.sky)
        rise = self._height(s.rise) + (self._jump if s.on_ground or s.footing else self._in_the_air)
        seeds, keys = [self._cell_of(s.x, s.y)], keys | int(s.keys)
        is_bounded = minds_height and not (rules.wall_jump or rules.has_blocks)
        top = min((int(s.y) + self._below_middle - rise >> SHIFT) + sky, seeds[0][0]) * is_bounded
        # A teleport keeps the player's speed.
        kept, arrivals = max(int(self._helps.max()), (max(rise, self._jump) >> SHIFT) + 1), self._arrivals()
        while True:
            reached = self._flood(keys, seeds, top, minds_hazards)
            touched = any_at(reached, range(-1, self._tall + 1), range(-self._beside, self._beside + 1))
            found = sum(key for key in KEYS if (touched & self._layout.coloured(KEY, key)).any())
            ends = {self._cell_of(x, y) for cells, x, y in arrivals if (touched & cells).any()}
            new_top = min([top, *(row - kept for row, _ in ends)])
            if not found & ~keys and ends <= set(seeds) and new_top == top:
                return touched
            keys, seeds, top = keys | found, sorted({*seeds, *ends}), new_top
