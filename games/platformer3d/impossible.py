"""Sound reasons why nobody can win, from the start or from a state. Each grants more than the rules do."""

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


def _can_jump_to_goal(w: World, launches: NDArray[np.int8], x: int, y: int, z: int) -> bool:
    rules, physics = w.rules, Physics.of(w.rules)
    tops = np.full(launches.shape[1:], _NOWHERE)
    underfoot = ([(end >> SHIFT) + SIDE_MARGIN for end in (at - RADIUS, at + RADIUS - 1)] for at in (y, x))
    tops[np.ix_(*underfoot)] = z + LOW_MARGIN * TILE
    goal = (rules.goal_y >> SHIFT) + SIDE_MARGIN, (rules.goal_x >> SHIFT) + SIDE_MARGIN
    # A jump may begin some frames after leaving a ledge, and a frame's walk comes before its fall.
    late = int(rules.ledge_frames) + 3
    # Long falls cover much ground. Short ones first often settle it, or leave little that is lower.
    for drop in (_SHORT_DROP, len(launches)):
        spread_jumps(launches, physics.arc(drop), physics.speed, late, max(int(tops.min()), 0), tops)
        if tops[goal] + HEIGHT > rules.goal_z + LOW_MARGIN * TILE:
            return True
    return False


def _out_of_reach(w: World, x: int, y: int, z: int, where: str, minds_lava: bool) -> str | None:
    """For a player who stands at x, y, z."""
    from scipy import ndimage  # slow to import, and seldom needed

    rules = w.rules
    cells = w.cells.reshape(-1, rules.layer // rules.row, rules.row)
    here = cell_at(rules, x, y, z)
    goal = np.unravel_index(cell_at(rules, rules.goal_x, rules.goal_y, rules.goal_z), cells.shape)
    regions = ndimage.label(cells & SOLID == 0)[0]
    inside = regions == regions.flat[here]
    if not inside[goal]:
        return f"the goal is sealed off from {where}"
    if minds_lava and (inside & (cells & BURNS != 0)).any():
        # The player's middle may pass between cubes that meet at a corner, and may win as it enters lava.
        regions = ndimage.label(inside & (cells & BURNS == 0), np.ones((3, 3, 3)))[0]
        if not (regions[tuple(slice(max(at - 2, 0), at + 3) for at in goal)] == regions.flat[here]).any():
            return f"lava seals the goal off from {where}"
    del regions
    if not _can_jump_to_goal(w, _launches(cells, inside), x, y, z):
        return f"the goal is too high or too far for any chain of jumps from {where}"
    return None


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
    # On an imported map, what counts as lava is only assumed.
    position = middle(int(start.x)), middle(int(start.y)), int(start.z) * TILE
    return _out_of_reach(w, *position, "the start", minds_lava=not level.origin.imported)


def why_lost(level: Level, w: World) -> str | None:
    """A player in mid-air gets no answer."""
    s = w.s
    return _out_of_reach(w, int(s.x), int(s.y), int(s.z), "here", minds_lava=True) if s.on_ground else None
