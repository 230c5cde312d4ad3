"""Gaps and walls: a stretch of a way through the air, held against what the player clears."""

from collections.abc import Sequence
from itertools import count, takewhile
from math import hypot

import numpy as np

from gpagents.levels.model import Point
from gpagents.playtesting.diagnosing.measuring import Clearance
from gpagents.playtesting.diagnosing.obstacles import (
    Obstacle,
    Repair,
    building,
    clearing,
    in_the_way,
    place,
)
from gpagents.playtesting.diagnosing.terrain import Terrain

_DEEPEST_MEASURED = 12
_THICKEST = 8
_SPARE_TILES = 3
"""A repair is tried with the fewest tiles that the measures allow, and then with more, so often in all."""


class Leap:
    """`way` begins on a footing, and ends on the next one or at the target."""

    def __init__(self, terrain: Terrain, way: Sequence[int], clearance: Clearance) -> None:
        self._terrain, self._way, self._clearance = terrain, way, clearance
        self._heights = [terrain.height(cell) - terrain.height(way[0]) for cell in way]
        self._ends = np.array([terrain.point(way[0]), terrain.point(way[-1])])
        offset = abs(self._ends[1] - self._ends[0])[: 1 if terrain.game.down == "+y" else 2]
        self._width = round(hypot(*np.maximum(offset - 1, 0)))
        self._peak = max(self._heights)

    @property
    def is_a_step_down(self) -> bool:
        return self._peak == 0 and self._width == 0

    def obstacle(self, target: str) -> Obstacle:
        is_too_high = self._peak > 0 and self._peak > self._clearance.height(self._peak)
        return self._wall(target) if is_too_high or not self._width else self._gap()

    def _stones(self, tiles: int) -> Repair:
        """Evenly spread on the line from one floor to the other, and on top of any hazards."""
        terrain, (first, last), cells = self._terrain, self._ends, []
        for index in range(1, tiles + 1):
            offset = np.trunc((last - first) * index / (tiles + 1)).astype(int)
            cell = terrain.cell(Point(*(first + offset).tolist()))
            while terrain.hazard[cell]:
                cell += terrain.up
            cells.append(cell - terrain.up)
        return building(terrain, cells)

    def _gap(self) -> Obstacle:
        terrain, width, rise = self._terrain, self._width, self._heights[-1]
        level_with_floor = [
            cell - (height + 1) * terrain.up for cell, height in zip(self._way, self._heights, strict=True)
        ]
        cells = list(dict.fromkeys(level_with_floor))[1:-1] or level_with_floor[:1]
        tops = [
            height
            for height in range(min(rise, 0), self._peak + 1)
            if any(terrain.hazard[cell + height * terrain.up] for cell in cells)
        ]
        clears = self._clearance.width(width, max(rise, -_DEEPEST_MEASURED), max(tops, default=None))
        if tops:
            cells = [cell + tops[-1] * terrain.up for cell in cells]
        name = f"the {'stretch of hazards' if tops else 'gap'} at {place(terrain, cells[0])}"
        slope = f", with its far side {abs(rise)} {'higher' if rise > 0 else 'lower'}" * bool(rise)
        cause = f"{name} is {width} wide, and the jump clears {clears}{slope}"
        if not (is_plain := 0 < clears < width):
            cause = f"no way was found over {name}, which is {width} wide"
            cause += ", though the jump clears that in the open" * bool(clears)
        fewest = max(width // (clears + 1), 1) if clears else 1
        repairs = [self._stones(tiles) for tiles in range(fewest, min(fewest + _SPARE_TILES, width + 1))]
        return Obstacle("gap", cause, cells, repairs, is_plain)

    def _wall(self, target: str) -> Obstacle:
        terrain, way, up = self._terrain, self._way, self._terrain.up
        crest = self._heights.index(self._peak)
        # `beside` is level with the top, on the near side. A way that only rises ends at its target.
        beside, ahead = way[crest], way[crest + 1] - way[crest] if crest + 1 < len(way) else 0
        drop = next(
            n for n in count(1) if terrain.footing[beside - n * up] or not terrain.tiles[beside - n * up]
        )
        height = drop if terrain.footing[beside - drop * up] and drop > self._peak else self._peak
        # A wide body stops short of the wall by its own width.
        front = beside + ahead * (len(terrain.body) // terrain.body_height if ahead == 1 else 1)
        face = list(takewhile(terrain.blocked.__getitem__, (front - n * up for n in range(1, height + 1))))
        if len(face) < height:
            height, face = self._peak, face[: self._peak]
        clears = self._clearance.height(height)
        if len(face) == height:
            kind, cells, size = "wall", face, f"{height} high"
            name = f"the wall{' of hazards' * bool(terrain.hazard[face].all())} at {place(terrain, face[0])}"
        else:
            kind, cells, size = "height", [way[-1] - up * bool(terrain.footing[way[-1]])], f"{height} up"
            name = f"{'the ledge' if terrain.footing[way[-1]] else target} at {place(terrain, cells[0])}"
        cause = f"{name} is {size}, and the jump clears {clears}"
        if not (is_plain := clears < height):
            cause = f"no way was found up to {name}, which is {size}, though the jump clears that in the open"
        fewest = max((height - 1) // max(clears, 1), 1)
        repairs = [clearing(terrain, face[: max(height - clears, 1)])] * (len(face) == height <= 2 * clears)
        for tiles in range(fewest, fewest + _SPARE_TILES):
            repairs += [
                self._stairs(beside, ahead or 1, height, tiles),
                self._stones(tiles) * (self._width > 0),
            ]
        repairs += [self._tunnel(beside - height * up, ahead)] * (len(face) == height)
        return Obstacle(kind, cause, cells, repairs, is_plain)

    def _stairs(self, beside: int, ahead: int, height: int, tiles: int) -> Repair:
        """Steps of even height that rise towards the wall. They come from the side that has room."""
        terrain = self._terrain
        drops = [height * step // (tiles + 1) + 1 for step in range(1, tiles + 1)]
        backs = [
            -ahead,
            *(step for step in terrain.steps if abs(step) not in (abs(ahead), abs(terrain.up))),
            0,
        ]
        for back in backs:
            cells = [beside + index * back - drop * terrain.up for index, drop in enumerate(drops)]
            if repair := building(terrain, cells):
                return repair
        return []

    def _tunnel(self, foot: int, ahead: int) -> Repair:
        terrain, way = self._terrain, [foot + ahead]
        while len(way) <= _THICKEST and terrain.has_room[way[-1]] and in_the_way(terrain, way[-1:]):
            way.append(way[-1] + ahead)
        is_through = len(way) <= _THICKEST and terrain.has_room[way[-1]]
        return clearing(terrain, in_the_way(terrain, way)) if is_through else []
