"""Surveying a level: where one can stand, what leads where, and how far each spot is from the goal.

Routes follow straight jumps and ignore enemies. That is near enough to steer search, but proves nothing.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, kernel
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
_MOST_LINKS = 2**25
_MOST_LANDINGS = 128
"""Of one jump. Among very many spots, a jump keeps only its share of `_MOST_LINKS`, nearest first."""
Table = NDArray[np.int64]
Indices = NDArray[np.int32]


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
def _cast(
    w: World, spot: Spot, level_from: int, columns: Table, lifts: Table, landings: Table
) -> tuple[int, int]:
    """List the spots that a jump along one ray can end on. Returns their count, and the steps taken.

    Spots are in order of height, and those from `level_from` on are at least as high as this one.
    """
    layer, column, z, count = w.rules.layer, as_int(spot.cell), 0, 0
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
                landing = w.ground[np.uint64(ahead + height * layer)]
                if landing >= 0 and landing != last and count < len(landings):
                    landings[np.uint64(count)] = last = landing
                    count += 1
        if entry == OUT_OF_REACH or last >= level_from or count == len(landings):
            return count, step
        column, z = ahead, entry
    return count, len(lifts)


@compiled
def _find_landings(
    w: World, spot: Spot, level_from: int, columns: Table, lifts: Table, landings: Table
) -> int:
    """Set the spot's exits, and list everywhere that it leads, some places twice."""
    headroom = 0
    while headroom < len(lifts) - 1 and _is_open(w, spot.cell + (headroom + 1) * w.rules.layer):
        headroom += 1
    count, at_a_brink, share = 0, False, len(landings) // len(columns)
    for ray in range(len(columns)):
        if ray == EASY_RAYS and not at_a_brink:
            break
        room = landings[count : count + share]
        found, steps = _cast(w, spot, level_from, columns[ray], lifts[headroom, ray], room)
        count, at_a_brink = count + found, at_a_brink or steps > 0
        if ray < EASY_RAYS:
            spot.exits[ray] = room[0] if found else NO_SPOT
    return count


@compiled
def _apart(one: Spot, other: Spot) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y) + abs(one.z - other.z)


@compiled
def _sees_goal(w: World, spot: Spot) -> bool:
    rules = w.rules
    x, y, z = middle(as_int(spot.x)), middle(as_int(spot.y)), middle(as_int(spot.z))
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
def survey(w: World, climb: int, columns: Table, lifts: Table) -> tuple[Indices, Indices]:
    """Fill in `w.ground` and `w.spots`. What leads to spot i is `sources[ends[i] : ends[i + 1]]`."""
    _find_ground(w, climb)
    spots = w.spots
    share = min(max(_MOST_LINKS // (len(spots) * len(columns)), 1), _MOST_LANDINGS)
    landings, listed_from = np.empty(share * len(columns), np.int64), np.empty(len(spots), np.int32)
    # Links are counted first and stored second, which keeps each at four bytes.
    ends, sources = np.zeros(len(spots) + 1, np.int32), np.empty(0, np.int32)
    for storing in range(2):
        listed_from.fill(NO_SPOT)
        level_from = 0
        for source in range(len(spots)):
            if spots[source].z != spots[level_from].z:
                level_from = source
            for found in range(_find_landings(w, spots[source], level_from, columns, lifts, landings)):
                landing = np.uint64(landings[found])
                if listed_from[landing] != source:
                    listed_from[landing] = source
                    ends[landing] += 1 - 2 * storing
                    if storing:
                        sources[ends[landing]] = source
        if not storing:
            for index in range(len(spots)):
                ends[index + 1] += ends[index]
                spots[index].sees_goal = _sees_goal(w, spots[index])
            sources = np.empty(ends[-1], np.int32)
    return ends, sources


@kernel
def measure_routes(spots: list[Spot], aim: int, ends: Indices, sources: Indices, distances: Indices) -> None:
    """Lower `distances` from `UNREACHABLE` to those to the spot `aim`, by Dijkstra's method."""
    # One more than nothing, since the goal may hang a jump above `aim`.
    distances[aim] = 1
    queue = [1 << 32 | aim]
    while queue:
        entry = heapq.heappop(queue)
        distance, nearest = entry >> 32, entry & 0xFFFFFFFF
        if distance != distances[nearest]:
            continue
        for link in range(ends[nearest], ends[nearest + 1]):
            before = sources[link]
            # Most sources are settled already, and this spares fetching their records.
            if distances[before] > distance + 1:
                through = distance + _apart(spots[before], spots[nearest])
                if through < distances[before]:
                    distances[before] = through
                    heapq.heappush(queue, through << 32 | before)
