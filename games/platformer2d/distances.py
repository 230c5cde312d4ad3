"""How far each place is from the goal for a player who walks, climbs, jumps and falls.

A jump is taken as a list of moves from cell to cell: up, sideways or down. Ups and sidesteps may be left
out, downs may not. A search backwards from the goal finds for each cell the stages of that list from which
the goal can be reached, as the bits of one number. It errs on the hopeful side, and ignores enemies.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import kernel
from gpagents.games.platformer2d.placing import territories
from gpagents.games.platformer2d.terrain import PIT_ROWS, has, over
from gpagents.games.platformer2d.world import FLOOR, GOAL, HAZARD, LADDER, SOLID, Kind, Rules
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.levels.model import Grid, Mask

UNREACHABLE = -1
_STAGES = 62


def jump_moves(rules: Rules) -> str:
    """The longest jump and the fall after it, as the letters u, s and d."""
    run, gravity, fastest_fall = int(rules.run_speed), int(rules.gravity), int(rules.fall_speed)
    x = int(TILE + 2 * rules.half_width + rules.ledge_frames * run)
    y, rise, moves = 0, int(rules.jump_speed), "s" * (x >> SHIFT)
    while len(moves) < _STAGES:
        rows = ((y + rise) >> SHIFT) - (y >> SHIFT)
        moves += "u" * rows + "d" * -rows + "s" * (((x + run) >> SHIFT) - (x >> SHIFT))
        x, y, rise = x + run, y + rise, max(rise - gravity, -fastest_fall)
    return moves[: _STAGES - 1] + "d"


@kernel
def search_back(
    goals: NDArray[np.intp], free: Mask, footing: Mask, floor: Mask, width: int, up: int, side: int, down: int
) -> NDArray[np.int32]:
    """Steps to a goal from each cell with footing. `up`, `side` and `down` have a bit for each such move."""
    every, last = up | side | down, 1 << (_STAGES - 1)
    distance = np.full(len(free), UNREACHABLE, np.int32)
    seen = np.zeros(len(free), np.int64)
    frontier, steps = [(cell, every) for cell in goals], 0
    while frontier:
        following = []
        for cell, stages in frontier:
            while stages >> 1 & ~down & ~stages:
                stages |= stages >> 1 & ~down
            if stages & 1 and footing[cell] and distance[cell] == UNREACHABLE:
                distance[cell], stages = steps, every
            stages &= ~seen[cell]
            seen[cell] |= stages
            falling = 0 if floor[cell] else (stages >> 1 | stages & last) & down
            for before, earlier in (
                (cell + width, stages >> 1 & up),
                (cell - 1, stages >> 1 & side),
                (cell + 1, stages >> 1 & side),
                (cell - width, falling),
            ):
                if free[before] and earlier & ~seen[before]:
                    following.append((before, earlier))
        frontier, steps = following, steps + 1
    return distance


def _search(tiles: Grid, free: Mask, footing: Mask, floor: Mask, moves: str) -> NDArray[np.int32]:
    free[0] = free[-PIT_ROWS:] = False
    bits = (sum(1 << stage for stage, move in enumerate(moves) if move == kind) for kind in "usd")
    goals = np.flatnonzero(has(tiles, GOAL) & free)
    return search_back(goals, free.ravel(), footing.ravel(), floor.ravel(), tiles.shape[1], *bits)


def flying_distances(tiles: Grid) -> NDArray[np.int32]:
    """Steps to the goal for something that only solid cells stop. No player can do better."""
    everywhere = np.ones(tiles.shape, np.bool_)
    return _search(tiles, ~has(tiles, SOLID), everywhere, ~everywhere, "us".ljust(_STAGES, "d"))


def walking_distances(tiles: Grid, movers: NDArray[Any], rules: Rules) -> NDArray[np.int32]:
    ladder, floor = has(tiles, LADDER), has(tiles, FLOOR)
    footing = over(floor) | ladder | has(tiles, GOAL)
    platforms = movers[movers["kind"] == Kind.PLATFORM]
    for left, right, top, bottom in zip(*(edge >> SHIFT for edge in territories(platforms)), strict=True):
        footing[top + rules.sky - 1 : bottom + rules.sky, left + 1 : right + 2] = True
    return _search(tiles, ~has(tiles, SOLID | HAZARD), footing, floor & ~ladder, jump_moves(rules))
