"""Surveying a level: where one can stand, what leads where, and how far each spot is from the goal.

Routes follow straight jumps and ignore enemies. That is near enough to steer search, but proves nothing.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.platformer3d.leaps import DEEPEST, EASY_RAYS, OUT_OF_REACH
from gpagents.games.platformer3d.world import (
    BURNS,
    FENCE,
    NO_SPOT,
    OPAQUE,
    SOLID,
    Ground,
    Spot,
    World,
    cell_at,
    has,
    middle,
)
from gpagents.games.shared.platforming import TILE

UNREACHABLE = 2**30
_MOST_LANDINGS = 2048
Table = NDArray[np.int64]


@compiled
def _is_open(w: World, cell: int) -> bool:
    return not has(w, cell, SOLID | BURNS)


@compiled
def _find_ground(w: World, climb: int) -> None:
    layer, spot = w.rules.layer, 0
    for cell in range(len(w.cells)):
        if has(w, cell, SOLID):
            w.ground[cell] = Ground.PIT if has(w, cell, FENCE) else Ground.WALL
        elif has(w, cell, BURNS):
            w.ground[cell] = Ground.FIRE
        elif spot < len(w.spots) and w.spots[spot].cell == cell:
            w.ground[cell] = spot
            spot += 1
            for down in range(1, climb + 1):
                if not has(w, cell - down * layer, SOLID) or has(w, cell - down * layer, FENCE):
                    break
                w.ground[cell - down * layer] = Ground.STEP
        else:
            w.ground[cell] = w.ground[cell - layer]


@compiled
def _cast(w: World, spot: Spot, columns: Table, lifts: Table, landings: Table, count: int) -> tuple[int, int]:
    """Add the spots that a jump along one ray can end on. Returns their new count, and the steps taken."""
    layer, column, z = w.rules.layer, spot.cell + 0, 0
    for step in range(len(lifts)):
        lift = lifts[step]
        while z < lift and _is_open(w, column + (z + 1) * layer):
            z += 1
        while z > lift > OUT_OF_REACH and _is_open(w, column + (z - 1) * layer):
            z -= 1
        if z > lift:
            return count, step
        ahead = spot.cell + columns[step, 0] + columns[step, 1] * w.rules.row
        entry, last = OUT_OF_REACH, NO_SPOT
        for height in range(z, min(z, 0) - DEEPEST, -1):
            if not _is_open(w, column + height * layer):
                break
            if _is_open(w, ahead + height * layer):
                entry = max(entry, height)
                landing = w.ground[ahead + height * layer]
                if landing >= 0 and landing != last and count < len(landings):
                    landings[count] = last = landing
                    count += 1
        if entry == OUT_OF_REACH or (last >= 0 and w.spots[last].z >= spot.z):
            return count, step
        column, z = ahead, entry
    return count, len(lifts)


@compiled
def _find_landings(w: World, spot: Spot, columns: Table, lifts: Table, landings: Table) -> int:
    """Set the spot's exits, and list everywhere that it leads, some places twice."""
    headroom = 0
    while headroom < len(lifts) - 1 and _is_open(w, spot.cell + (headroom + 1) * w.rules.layer):
        headroom += 1
    count, at_a_brink = 0, False
    for ray in range(len(columns)):
        if ray == EASY_RAYS and not at_a_brink:
            break
        first = count
        count, steps = _cast(w, spot, columns[ray], lifts[headroom, ray], landings, count)
        at_a_brink |= steps > 0
        if ray < EASY_RAYS:
            spot.exits[ray] = landings[first] if count > first else NO_SPOT
    return count


@compiled
def _apart(one: Spot, other: Spot) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y) + abs(one.z - other.z)


@compiled
def _sees_goal(w: World, spot: Spot) -> bool:
    rules = w.rules
    x, y, z = middle(spot.x + 0), middle(spot.y + 0), middle(spot.z + 0)
    east, south, up = rules.goal_x - x, rules.goal_y - y, rules.goal_z + TILE // 2 - z
    if east * east + south * south + up * up > rules.sight * rules.sight:
        return False
    parts = 4 * (abs(east) + abs(south) + abs(up)) // TILE + 1
    for part in range(parts):
        cell = cell_at(rules, x + east * part // parts, y + south * part // parts, z + up * part // parts)
        if has(w, cell, OPAQUE):
            return False
    return True


@kernel
def survey(w: World, aim: int, climb: int, columns: Table, lifts: Table) -> None:
    """Fill in `w.ground` and `w.spots`, with distances to the cell `aim`, by Dijkstra's method."""
    _find_ground(w, climb)
    spots = w.spots
    landings, listed_from = np.empty(_MOST_LANDINGS, np.int64), np.empty(len(spots), np.int32)
    # Links are counted first and stored second, which keeps each at four bytes.
    ends, sources = np.zeros(len(spots) + 1, np.int64), np.empty(0, np.int32)
    for storing in range(2):
        listed_from.fill(NO_SPOT)
        for source in range(len(spots)):
            for found in range(_find_landings(w, spots[source], columns, lifts, landings)):
                landing = landings[found]
                if listed_from[landing] != source:
                    listed_from[landing] = source
                    ends[landing] += 1 - 2 * storing
                    if storing:
                        sources[ends[landing]] = source
        if not storing:
            for index in range(len(spots)):
                ends[index + 1] += ends[index]
                spots[index].sees_goal = _sees_goal(w, spots[index])
                spots[index].distance = UNREACHABLE
            sources = np.empty(ends[-1], np.int32)
    if w.ground[aim] < 0:
        return
    # One more than nothing, since the goal may hang a jump above `aim`.
    spots[w.ground[aim]].distance = 1
    queue = [1 << 32 | w.ground[aim]]
    while queue:
        distance, nearest = divmod(heapq.heappop(queue), 1 << 32)
        if distance == spots[nearest].distance:
            for link in range(ends[nearest], ends[nearest + 1]):
                before = spots[sources[link]]
                through = distance + _apart(before, spots[nearest])
                if through < before.distance:
                    before.distance = through
                    heapq.heappush(queue, through << 32 | sources[link])
