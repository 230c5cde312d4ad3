"""What the 3D player can sense: the cubes around it, its own footprints, and what is in sight."""

from functools import partial

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer3d.enemies import NOTICE, enemy_position, is_alive, nearby
from gpagents.games.platformer3d.rules import BEARINGS, WALKING, WALKS
from gpagents.games.platformer3d.world import (
    HEIGHT,
    SOLID,
    WATCHED,
    Ground,
    World,
    cell_at,
    footprint,
    ground_at,
    has,
    is_blocked,
    middle,
    slice_is_solid,
)
from gpagents.games.shared.angles import cosine, sine, times
from gpagents.games.shared.platforming import TILE, units
from gpagents.games.vocabulary import Word, Words

_ENEMY_RANGE = units(2)
FARTHEST = 8
_BESIDE = units(0.95)
_TOUCH = units(0.02)
TURNS = np.array([0, -90, 90])
"""From the heading to ahead, left and right."""
_FEELER, _WALKING_FEELER = units(0.75), units(0.5)
_IS_WALKED = WALKS & (np.cos(np.radians(BEARINGS - TURNS[:, None])) > 0.5)
"""By side, then by the held controls: 1 where that side is within 45 degrees of the way walked."""
_FEELER_ENDS = np.array(
    [
        [[times(length, part(heading + turn)) for part in (cosine, sine)] for heading in range(360)]
        for length in (_FEELER, _WALKING_FEELER)
        for turn in TURNS.tolist()
    ],
    np.int32,
).reshape(2, len(TURNS), 360, 2)
"""From the player's middle, by `_IS_WALKED`, side, heading and axis."""


# With all of these to choose from, search takes several times as long to find a program that explores.
_detail = partial(Word, group="detail")


class Sensor(Words):
    """Up to `collide_back` in threes (ahead, left, right), which `sense` relies on."""

    FRESHEST_AHEAD = Word(
        "The way ahead is open, on foot or by a jump, and no open way is less trodden.", assist=True
    )
    FRESHEST_LEFT = Word("The way to the left is open, and no open way is less trodden.", assist=True)
    FRESHEST_RIGHT = Word("The way to the right is open, and no open way is less trodden.", assist=True)
    FLOOR_AHEAD = Word("There is safe ground just ahead, level or lower.")
    FLOOR_LEFT = Word("There is safe ground just to the left, level or lower.")
    FLOOR_RIGHT = Word("There is safe ground just to the right, level or lower.")
    WALL_AHEAD = Word("A wall too high to jump onto is just ahead.")
    WALL_LEFT = _detail("A wall too high to jump onto is just to the left.")
    WALL_RIGHT = _detail("A wall too high to jump onto is just to the right.")
    STEP_AHEAD = Word("A step low enough to jump onto is just ahead.")
    STEP_LEFT = _detail("A step low enough to jump onto is just to the left.")
    STEP_RIGHT = _detail("A step low enough to jump onto is just to the right.")
    GAP_AHEAD = Word("A pit or lava is just ahead.")
    GAP_LEFT = _detail("A pit or lava is just to the left.")
    GAP_RIGHT = _detail("A pit or lava is just to the right.")
    LANDING_AHEAD = _detail("A gap is just ahead, with ground beyond it that an easy jump reaches.")
    LANDING_LEFT = _detail("A gap is just to the left, with ground beyond it that an easy jump reaches.")
    LANDING_RIGHT = _detail("A gap is just to the right, with ground beyond it that an easy jump reaches.")
    ENEMY_AHEAD = Word("An enemy is within two cubes, more ahead than to a side.")
    ENEMY_LEFT = Word("An enemy is within two cubes, on the left.")
    ENEMY_RIGHT = Word("An enemy is within two cubes, on the right.")
    GOAL_AHEAD = Word("The goal is in sight, more ahead than to a side.")
    GOAL_LEFT = _detail("The goal is in sight, on the left.")
    GOAL_RIGHT = _detail("The goal is in sight, on the right.")
    COMPASS_AHEAD = Word("The goal lies more ahead than to a side, seen or not.", group="compass")
    COMPASS_LEFT = Word("The goal lies on the left, seen or not.", group="compass")
    COMPASS_RIGHT = Word("The goal lies on the right, seen or not.", group="compass")
    COLLIDE_FRONT = _detail("The player touches a cube in front.")
    COLLIDE_LEFT = _detail("The player touches a cube on its left.")
    COLLIDE_RIGHT = _detail("The player touches a cube on its right.")
    COLLIDE_BACK = _detail("The player touches a cube behind.")
    COLLIDE_ABOVE = _detail("The player's head touches a cube.")
    ON_GROUND = Word("The player stands on a cube.")
    FALLING = _detail("The player is on its way down.")
    DROP_AHEAD = _detail("There is safe but lower ground just ahead.")
    HAZARD_AHEAD = _detail("Lava is just ahead.")
    GOAL_VISIBLE = _detail("The goal is in sight, in any direction.")
    COMPASS_ABOVE = Word("The goal is a cube or more higher than the player.", group="compass")
    WALL_DISTANCE = _detail("Cubes ahead to the next wall or step, up to 8.", 0, FARTHEST, 0.5)
    GAP_DISTANCE = _detail("Cubes ahead to the next pit or lava, up to 8.", 0, FARTHEST, 0.5)
    ENEMY_DISTANCE = _detail("Cubes to the nearest enemy on this floor, up to 2.5.", 0, NOTICE / TILE, 0.5)


_SIDES = np.array([sensor % 3 if sensor < Sensor.COLLIDE_BACK else 0 for sensor in range(len(Sensor))])
"""For each sensor, the way that it looks, as an index of `TURNS`."""
_FELT = sum(1 << sensor for sensor in range(Sensor.FLOOR_AHEAD, Sensor.ENEMY_AHEAD))
_FELT |= 1 << Sensor.DROP_AHEAD | 1 << Sensor.HAZARD_AHEAD


@compiled
def _point_towards(w: World, bearing: int, length: int) -> tuple[int, int]:
    return w.s.x + times(length, cosine(bearing)), w.s.y + times(length, sine(bearing))


@compiled
def feeler(w: World, side: int) -> tuple[int, int]:
    """Where the next cube is felt. That is nearer the way one walks, so a gap shows at the moment to jump."""
    is_walked = _IS_WALKED[np.uint64(side), np.uint64(w.s.held & WALKING)]
    end = _FEELER_ENDS[np.uint64(is_walked), np.uint64(side), np.uint64(w.s.heading)]
    return w.s.x + end[0], w.s.y + end[1]


@compiled
def quarter_of(bearing: int) -> int:
    """Footprints lie on the grid, so they are read along the nearest of its four directions."""
    return int(np.uint64(bearing + 405) // np.uint64(90)) & 3


@compiled
def exit_towards(w: World, bearing: int) -> int:
    return as_int(footprint(w).exits[np.uint64(quarter_of(bearing))])


@compiled
def _guarded_exits(w: World) -> int:
    """A bit for each way from here that ends at an enemy. Over a gap there is no turning back, so none."""
    s, guarded = w.s, 0
    if not footprint(w).by_a_patrol or ground_at(w, s.x, s.y) < 0:
        return 0
    for entry in nearby(w):
        index = as_int(w.districts[entry])
        if is_alive(w, index):
            x, y = enemy_position(w, index, s.frame)
            for quarter in range(4):
                end = w.spots[max(footprint(w).exits[quarter], 0)]
                apart = max(abs(middle(as_int(end.x)) - x), abs(middle(as_int(end.y)) - y))
                guarded |= ((apart < _BESIDE) & (end.z * TILE == w.enemies[index].z)) << quarter
    return guarded


@compiled
def _is_freshest(w: World, quarter: int) -> bool:
    here, visits = footprint(w), w.marks.values
    way = here.exits[np.uint64(quarter)]
    if way < 0:
        return False
    # A gap can be jumped only from a cube that the player has stood on, not from one that it flies over.
    if w.s.place != w.s.spot and abs(w.spots[way].x - here.x) + abs(w.spots[way].y - here.y) > 1:
        return False
    fresher = 0
    for other in range(4):
        end = here.exits[other]
        fresher |= ((end >= 0) & (visits[np.uint64(max(end, 0))] < visits[np.uint64(way)])) << other
    return (fresher | 1 << quarter) & ~_guarded_exits(w) == 1 << quarter


@compiled
def _lies_towards(bearing: int, east: int, south: int) -> bool:
    """Whether an offset is within 45 degrees of a bearing."""
    cos, sin = cosine(bearing), sine(bearing)
    return east * cos + south * sin >= abs(south * cos - east * sin)


@compiled
def _nearest_enemy(w: World, bearing: int, any_bearing: bool) -> int:
    """The square of the distance."""
    s, nearest = w.s, NOTICE * NOTICE
    if not has(w, cell_at(w.rules, s.x, s.y, s.z), WATCHED):
        return nearest
    for entry in nearby(w):
        index = as_int(w.districts[entry])
        if abs(w.enemies[index].z - s.z) <= TILE + TILE // 2 and is_alive(w, index):
            x, y = enemy_position(w, index, s.frame)
            if any_bearing or _lies_towards(bearing, x - s.x, y - s.y):
                nearest = min(nearest, (x - s.x) * (x - s.x) + (y - s.y) * (y - s.y))
    return nearest


@compiled
def distance_ahead(w: World, to_gap: bool) -> float:
    """In half cubes. A wall hides the gaps behind it."""
    s = w.s
    east, south = times(TILE // 2, cosine(s.heading)), times(TILE // 2, sine(s.heading))
    for halves in range(1, 2 * FARTHEST):
        cell = cell_at(w.rules, s.x + east * halves, s.y + south * halves, s.z)
        is_gap = Ground.FIRE <= w.ground[cell] <= Ground.PIT
        if has(w, cell, SOLID) or (is_gap and to_gap):
            return halves / 2 if is_gap == to_gap else FARTHEST
    return FARTHEST


@compiled
def _feel(w: World, kind: int, side: int) -> bool:
    """The sensors that read the cube just beside the player."""
    x, y = feeler(w, side)
    ground = ground_at(w, x, y)
    if kind == Sensor.FLOOR_AHEAD:
        return bool(ground >= 0)
    if kind == Sensor.WALL_AHEAD:
        return bool(ground == Ground.WALL)
    if kind == Sensor.STEP_AHEAD:
        return bool(ground == Ground.STEP)
    if kind == Sensor.DROP_AHEAD:
        return bool(ground >= 0 and w.spots[ground].z < footprint(w).z)
    if kind == Sensor.HAZARD_AHEAD:
        return bool(ground == Ground.FIRE)
    is_gap = bool(Ground.FIRE <= ground <= Ground.PIT)
    return is_gap and (kind == Sensor.GAP_AHEAD or exit_towards(w, w.s.heading + TURNS[np.uint64(side)]) >= 0)


@compiled
def sense(w: World, sensor: int) -> float:
    s, rules = w.s, w.rules
    side = _SIDES[np.uint64(sensor)]
    kind = sensor - side
    if _FELT >> sensor & 1:
        return _feel(w, kind, side)
    bearing = s.heading + TURNS[np.uint64(side)]
    if kind == Sensor.FRESHEST_AHEAD:
        return _is_freshest(w, quarter_of(bearing))
    if kind == Sensor.ENEMY_AHEAD or kind == Sensor.ENEMY_DISTANCE:
        nearest = _nearest_enemy(w, bearing, kind == Sensor.ENEMY_DISTANCE)
        return nearest < _ENEMY_RANGE**2 if kind == Sensor.ENEMY_AHEAD else float(np.sqrt(nearest)) / TILE
    if kind == Sensor.GOAL_AHEAD or kind == Sensor.COMPASS_AHEAD:
        known = footprint(w).sees_goal if kind == Sensor.GOAL_AHEAD else rules.compass
        return known and _lies_towards(bearing, rules.goal_x - s.x, rules.goal_y - s.y)
    if kind == Sensor.COLLIDE_FRONT or kind == Sensor.COLLIDE_BACK:
        x, y = _point_towards(w, bearing, _TOUCH if kind == Sensor.COLLIDE_FRONT else -_TOUCH)
        return is_blocked(w, x, y)
    if kind == Sensor.COLLIDE_ABOVE:
        return slice_is_solid(w, s.x, s.y, s.z + HEIGHT + _TOUCH)
    if kind == Sensor.ON_GROUND:
        return s.on_ground
    if kind == Sensor.FALLING:
        return s.rise < 0
    if kind == Sensor.GOAL_VISIBLE:
        return footprint(w).sees_goal
    if kind == Sensor.COMPASS_ABOVE:
        return rules.compass and rules.goal_z - s.z >= TILE
    return distance_ahead(w, kind == Sensor.GAP_DISTANCE)
