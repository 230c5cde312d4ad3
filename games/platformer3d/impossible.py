"""Sound reasons why a level can't be won. Each check grants the player more than the rules do."""

from math import hypot

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import kernel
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


@kernel
def spread_jumps(
    launches: NDArray[np.int8], arc: NDArray[np.int64], speed: int, late: int, start: tuple[int, int, int]
) -> NDArray[np.int64]:
    """The greatest height that feet can have over each column, if jumps could pass through walls.

    `launches[z, y, x]` is 1 where one can stand, and 2 where an enemy's head may be a cube higher still.
    """
    height, depth, width = launches.shape
    tops, used = np.full((depth, width), _NOWHERE), np.full((depth, width), _NOWHERE)
    tops[start[1], start[0]] = start[2] * TILE
    waiting, done = [(start[0], start[1])], 0
    while done < len(waiting):
        x, y = waiting[done]
        done += 1
        launch = _NOWHERE
        for z in range(min((tops[y, x] >> SHIFT) + 1, height)):
            if launches[z, y, x]:
                launch = max(launch, (z + launches[z, y, x] - 1) * TILE)
        if launch <= used[y, x]:
            continue
        used[y, x] = launch
        frames = late + 1
        while frames - late < len(arc) and launch + arc[frames - late] >= 0:
            frames += 1
        radius = (frames * speed + WIDEST_SLACK) // TILE + 1
        for to_y in range(max(y - radius, 0), min(y + radius + 1, depth)):
            for to_x in range(max(x - radius, 0), min(x + radius + 1, width)):
                east = max(abs(to_x - x) * TILE - WIDEST_SLACK, 0)
                south = max(abs(to_y - y) * TILE - WIDEST_SLACK, 0)
                frame = max(int(np.sqrt(east * east + south * south)) // speed - late, 0)
                if frame < len(arc) and launch + arc[frame] > tops[to_y, to_x]:
                    tops[to_y, to_x] = launch + arc[frame]
                    waiting.append((to_x, to_y))
    return tops


def _launches(cells: NDArray[np.uint8], inside: NDArray[np.bool_]) -> NDArray[np.int8]:
    # A body can rest on the bed of a pool of lava only while its middle is in a cell that doesn't burn.
    safe = inside & (cells & BURNS == 0)
    for axis in (1, 2):
        safe = safe | np.roll(safe, 1, axis) | np.roll(safe, -1, axis)
    launches = np.zeros(cells.shape, np.int8)
    launches[1:] = (inside & safe)[1:] & (cells[:-1] & (SOLID | FENCE) == SOLID)
    launches[cells & PATROLLED != 0] = 2
    return launches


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
    if not inside.flat[cell_at(rules, rules.goal_x, rules.goal_y, rules.goal_z)]:
        return "the goal is sealed off from the start"
    physics = Physics.of(rules)
    begin = (int(start.x) + SIDE_MARGIN, int(start.y) + SIDE_MARGIN, int(start.z) + LOW_MARGIN)
    # A jump may begin some frames after leaving a ledge, and a frame's walk comes before its fall.
    late = int(rules.ledge_frames) + 3
    tops = spread_jumps(_launches(cells, inside), physics.arc(len(cells)), physics.speed, late, begin)
    top = tops[(rules.goal_y >> SHIFT) + SIDE_MARGIN, (rules.goal_x >> SHIFT) + SIDE_MARGIN]
    if top + HEIGHT <= rules.goal_z + LOW_MARGIN * TILE:
        return "the goal is too high or too far for any chain of jumps from the start"
    return None
