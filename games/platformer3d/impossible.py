"""Sound reasons why a level can't be won. Each check grants the player more than the rules do."""

import heapq
from math import hypot

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.platformer3d.leaps import WIDEST_SLACK, Physics
from gpagents.games.platformer3d.world import (
    BURNS,
    FENCE,
    HEIGHT,
    LOW_MARGIN,
    PATROLLED,
    RADIUS,
    SIDE_MARGIN,
    SOLID,
    World,
    cell_at,
    middle,
)
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.levels.model import Level

_NOWHERE = -(2**40)
_SHORT_DROP = 8
"""Cubes."""
Heights = NDArray[np.int64]


@compiled
def _highest_launch(column: NDArray[np.int8], top: int) -> int:
    """From where in a column a player can jump, whose feet get as high as `top`."""
    for z in range(min(top >> SHIFT, len(column) - 1), -1, -1):
        if column[z]:
            return int(z + column[z] - 1) * TILE
    return _NOWHERE


@compiled
def _range(arc: Heights, speed: int, late: int, drop: int) -> int:
    """Columns that a jump may cross before it is `drop` below its start."""
    frames = 1
    while frames < len(arc) and arc[frames] >= -drop:
        frames += 1
    return ((frames + late) * speed + WIDEST_SLACK) // TILE + 1


@kernel
def spread_jumps(
    launches: NDArray[np.int8], arc: Heights, speed: int, late: int, lowest: int, tops: Heights
) -> None:
    """Raise `tops`, the greatest height of feet over each column, as if jumps could pass through walls.

    `launches[z, y, x]` is 1 where one can stand, and 2 where an enemy's head may be a cube higher still.
    A jump is followed to the end of `arc`, or down to the height `lowest`.
    """
    depth, width = tops.shape
    best = np.empty_like(tops)
    # The highest launches go first, since they outdo most of the others.
    waiting = [(0, 0, 0) for _ in range(0)]
    for y in range(depth):
        for x in range(width):
            best[y, x] = _highest_launch(launches[:, y, x], tops[y, x])
            if best[y, x] != _NOWHERE:
                heapq.heappush(waiting, (-best[y, x], x, y))
    while waiting:
        priority, x, y = heapq.heappop(waiting)
        launch = best[y, x]
        if launch != -priority:
            continue
        radius = _range(arc, speed, late, launch - lowest)
        # Whatever lies on the side of a neighbour that is as high is left to that neighbour.
        west, east = x - radius * (best[y, x - 1] < launch), x + radius * (best[y, x + 1] < launch)
        north, south = y - radius * (best[y - 1, x] < launch), y + radius * (best[y + 1, x] < launch)
        for to_y in range(max(north, 0), min(south + 1, depth)):
            for to_x in range(max(west, 0), min(east + 1, width)):
                along = max(abs(to_x - x) * TILE - WIDEST_SLACK, 0)
                across = max(abs(to_y - y) * TILE - WIDEST_SLACK, 0)
                frame = max(int(np.sqrt(along * along + across * across)) // speed - late, 0)
                if frame < len(arc) and launch + arc[frame] > tops[to_y, to_x]:
                    tops[to_y, to_x] = launch + arc[frame]
                    higher = _highest_launch(launches[:, to_y, to_x], tops[to_y, to_x])
                    if higher > best[to_y, to_x]:
                        best[to_y, to_x] = higher
                        heapq.heappush(waiting, (-higher, to_x, to_y))


def _launches(cells: NDArray[np.uint8], inside: NDArray[np.bool_]) -> NDArray[np.int8]:
    # A body can rest on the bed of a pool of lava only while its middle is in a cell that doesn't burn.
    safe = inside & (cells & BURNS == 0)
    for axis in (1, 2):
        safe = safe | np.roll(safe, 1, axis) | np.roll(safe, -1, axis)
    launches = np.zeros(cells.shape, np.int8)
    launches[1:] = (inside & safe)[1:] & (cells[:-1] & (SOLID | FENCE) == SOLID)
    launches[cells & PATROLLED != 0] = 2
    return launches


def _can_jump_to_goal(w: World, launches: NDArray[np.int8]) -> bool:
    rules, start, physics = w.rules, w.spots[w.rules.start], Physics.of(w.rules)
    tops = np.full(launches.shape[1:], _NOWHERE)
    tops[start.y + SIDE_MARGIN, start.x + SIDE_MARGIN] = (int(start.z) + LOW_MARGIN) * TILE
    goal = (rules.goal_y >> SHIFT) + SIDE_MARGIN, (rules.goal_x >> SHIFT) + SIDE_MARGIN
    # A jump may begin some frames after leaving a ledge, and a frame's walk comes before its fall.
    late = int(rules.ledge_frames) + 3
    # Long falls cover much ground. Short ones first often settle it, or leave little that is lower.
    for drop in (_SHORT_DROP, len(launches)):
        spread_jumps(launches, physics.arc(drop), physics.speed, late, max(int(tops.min()), 0), tops)
        if tops[goal] + HEIGHT > rules.goal_z + LOW_MARGIN * TILE:
            return True
    return False


def why_impossible(level: Level, w: World) -> str | None:
    rules, start = w.rules, w.spots[w.rules.start]
    walk = hypot(
        *(
            max(abs(goal - middle(int(at))) - TILE // 2 - RADIUS, 0)
            for goal, at in ((rules.goal_x, start.x), (rules.goal_y, start.y))
        )
    )
    # Sliding round a corner adds up to half a stride.
    if walk > rules.time_limit * rules.speed * 1.2:
        return f"the goal is too far to walk to in {rules.time_limit} frames"
    if rules.has_route:
        return None
    from scipy import ndimage  # slow to import, and seldom needed

    cells = w.cells.reshape(-1, rules.layer // rules.row, rules.row)
    regions = ndimage.label(cells & SOLID == 0)[0]
    inside = regions == regions.flat[start.cell]
    del regions
    if not inside.flat[cell_at(rules, rules.goal_x, rules.goal_y, rules.goal_z)]:
        return "the goal is sealed off from the start"
    if not _can_jump_to_goal(w, _launches(cells, inside)):
        return "the goal is too high or too far for any chain of jumps from the start"
    return None
