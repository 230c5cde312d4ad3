"""The 3D platformer's rules: turning, walking, jumping, and what the player runs into."""

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line, rarely
from gpagents.games.contract import Term
from gpagents.games.marks import set_mark
from gpagents.games.platformer3d.enemies import ENEMY_HEIGHT, ENEMY_RADIUS, enemy_position, is_alive, nearby
from gpagents.games.platformer3d.world import (
    BURNS,
    DEATH_DEPTH,
    HEIGHT,
    HOLDS_COIN,
    PATROLLED,
    RADIUS,
    SOLID,
    World,
    cell_at,
    crosses,
    footprint,
    ground_at,
    has,
    middle,
    overhang,
    side_is_solid,
    slice_is_solid,
)
from gpagents.games.shared.angles import cosine, sine, times
from gpagents.games.shared.platforming import SHIFT, TILE, approach, jump_or_fall
from gpagents.games.state import Controls, Outcome, held_way, is_held
from gpagents.games.vocabulary import Word, Words


class Control(Words):
    UP = Word("Walk forwards.", key="up,w")
    DOWN = Word("Walk backwards.", key="down,s")
    LEFT = Word("Step sideways to the left.", key="a")
    RIGHT = Word("Step sideways to the right.", key="d")
    JUMPING = Word("Jump. Each jump needs a press of its own.", key="space")


class Action(Words):
    ROTATE_X = Word("Turn by whole degrees: positive to the right, negative to the left.", -180, 180, 15)


TERMS = (
    Term("coins", "Coins taken."),
    Term("stomps", "Enemies stomped."),
    Term("facing", "Facing the way it walks: 1 if always, and 1/2 after a whole route sideways."),
    Term("cells", "Different cubes passed over."),
)
COINS, STOMPS, FACING, CELLS_SEEN = range(len(TERMS))

WALKING = sum(1 << control for control in (Control.UP, Control.DOWN, Control.LEFT, Control.RIGHT))
_FORWARDS = np.array([held_way(held, Control.UP, Control.DOWN) for held in range(WALKING + 1)])
_RIGHTWARDS = np.array([held_way(held, Control.RIGHT, Control.LEFT) for held in range(WALKING + 1)])
WALKS = (_FORWARDS | _RIGHTWARDS) & 1
BEARINGS = np.rint(np.degrees(np.arctan2(_RIGHTWARDS, _FORWARDS))).astype(np.int64)
"""By the held controls: whether they walk, and the turn from the heading to the way walked."""
_OVERHANG = TILE // 2 + RADIUS
"""From the middle of a cell, how far off a body still overlaps it."""

# Search gives up on a player that stays on one cube for as long as this many take to walk, or that finds
# no new cube in this many walks for each that it has seen.
_STANDING = 10
_WANDERING = 3


@compiled
def _leave_footprint(w: World, spot: int) -> None:
    s = w.s
    visits = w.marks.values[np.uint64(spot)]
    set_mark(w.marks, spot, visits + 1)
    s.spot = spot
    if visits == 0:
        s.spots_seen += 1
        s.tally[CELLS_SEEN] = s.spots_seen
        s.last_discovery = s.frame
    frames_a_cube = TILE // w.rules.speed + 1
    if s.frame - s.last_discovery <= (_STANDING + _WANDERING * s.spots_seen) * frames_a_cube:
        s.deadline = s.frame + _STANDING * max(frames_a_cube, 10)


@compiled
def reset(w: World) -> None:
    s, start = w.s, w.spots[w.rules.start]
    s.x, s.y, s.z = middle(as_int(start.x)), middle(as_int(start.y)), start.z * TILE
    s.heading, s.on_ground, s.place = w.rules.heading, True, w.rules.start
    s.tally[FACING] = 1
    _leave_footprint(w, w.rules.start)


@compiled
def stands(w: World) -> bool:
    return w.s.on_ground


@compiled
def _steer(w: World, controls: Controls) -> None:
    s = w.s
    if controls.action == Action.ROTATE_X:
        s.heading = (s.heading + controls.argument) % 360
    held = np.uint64(controls.held & WALKING)
    bearing, speed = s.heading + BEARINGS[held], w.rules.speed * WALKS[held]
    s.east, s.south = times(speed, cosine(bearing)), times(speed, sine(bearing))
    s.forwards = _FORWARDS[held]


@compiled
def _room(position: int, stride: int) -> int:
    """How far a body can go the way of `stride` before it enters the next row of cells."""
    return -(position + RADIUS) & (TILE - 1) if stride > 0 else -((position - RADIUS) & (TILE - 1))


@compiled
def _runs_into_cube(w: World, stride: int, along_x: bool) -> bool:
    """The body is never in a cube, so only a side that enters new cells can meet one."""
    s, rules = w.s, w.rules
    front = (s.x if along_x else s.y) + (RADIUS - 1 if stride > 0 else -RADIUS)
    if not rarely(crosses(front, stride)):
        return False
    if along_x:
        corner, wide = cell_at(rules, front + stride, s.y - RADIUS, s.z), overhang(s.y) * rules.row
    else:
        corner, wide = cell_at(rules, s.x - RADIUS, front + stride, s.z), overhang(s.x)
    return side_is_solid(w, corner, wide, crosses(s.z, HEIGHT - 1) * rules.layer)


@compiled
def _walk(w: World) -> None:
    """Along x and then y, so the player slides along walls, and round a corner that it only clips."""
    s, rules = w.s, w.rules
    s.walked += 1
    if s.forwards < 1:
        # Against the route's length, not the frames walked, or dawdling forwards would make up for it.
        s.askew += 1 - s.forwards
        s.tally[FACING] = rules.route_frames / (rules.route_frames + s.askew)
    if not _runs_into_cube(w, s.east, True):
        s.x += s.east
    else:
        s.x += _room(s.x, s.east)
        if s.south == 0 and not has(w, cell_at(rules, s.x + np.sign(s.east) * TILE, s.y, s.z), SOLID):
            s.y = approach(s.y, middle(s.y >> SHIFT), rules.speed // 2)
    if not _runs_into_cube(w, s.south, False):
        s.y += s.south
    else:
        s.y += _room(s.y, s.south)
        if s.east == 0 and not has(w, cell_at(rules, s.x, s.y + np.sign(s.south) * TILE, s.z), SOLID):
            s.x = approach(s.x, middle(s.x >> SHIFT), rules.speed // 2)


@compiled
def _rise_or_fall(w: World) -> None:
    s = w.s
    rising = s.rise > 0
    edge = s.z + (HEIGHT - 1 if rising else 0)
    leading = edge + s.rise
    stopped = crosses(edge, s.rise) and slice_is_solid(w, s.x, s.y, leading)
    s.on_ground = stopped and not rising
    if stopped:
        cube = leading >> SHIFT << SHIFT
        s.z, s.rise = cube - HEIGHT if rising else cube + TILE, 0
    else:
        s.z += s.rise


@compiled
def _keep_track(w: World) -> None:
    """Footprints are left by the part of the body nearest the last one, so turning leaves no new ones."""
    s, last = w.s, footprint(w)
    x, y = (
        approach(s.x, middle(as_int(last.x)), RADIUS - 1),
        approach(s.y, middle(as_int(last.y)), RADIUS - 1),
    )
    below = ground_at(w, x, y)
    if (below == s.spot) & (s.place == s.spot):
        return
    if s.on_ground and (below < 0 or s.z != w.spots[np.uint64(below)].z * TILE):
        below = ground_at(w, s.x, s.y)
    if rarely((below != s.spot) & (below >= 0)):
        _leave_footprint(w, below)
    if s.on_ground and s.place != s.spot and s.z == footprint(w).z * TILE:
        s.place = s.spot
        s.progress = 1 - footprint(w).distance * w.rules.progress_a_step


@out_of_line
def _take_coin(w: World, cell: int) -> None:
    low, high = 0, len(w.coins) - 1
    while low < high:
        halfway = (low + high) >> 1
        low, high = (halfway + 1, high) if w.coins[halfway] < cell else (low, halfway)
    if w.marks.values[w.rules.first_coin_mark + low] == 0:
        set_mark(w.marks, w.rules.first_coin_mark + low, 1)
        w.s.score += 1
        w.s.tally[COINS] = w.s.score


@out_of_line
def _meet_enemies(w: World, z_before: int) -> None:
    s = w.s
    for entry in nearby(w):
        index = as_int(w.districts[entry])
        z = w.enemies[index].z
        if z - HEIGHT < s.z < z + ENEMY_HEIGHT and is_alive(w, index):
            x, y = enemy_position(w, index, s.frame)
            if max(abs(x - s.x), abs(y - s.y)) < RADIUS + ENEMY_RADIUS:
                if s.z < z_before and z_before >= z + ENEMY_HEIGHT // 2:
                    set_mark(w.marks, w.rules.first_enemy_mark + index, s.frame)
                    s.tally[STOMPS] += 1
                    s.rise, s.on_ground = w.rules.jump_speed * 2 // 3, False
                else:
                    s.outcome = Outcome.KILLED


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules, z_before = w.s, w.rules, w.s.z
    if controls.action == Action.ROTATE_X or (controls.held ^ s.held) & WALKING:
        _steer(w, controls)
    jump_or_fall(s, rules, is_held(controls.held, Control.JUMPING), is_held(s.held, Control.JUMPING))
    if s.east | s.south:
        _walk(w)
    _rise_or_fall(w)
    _keep_track(w)
    cell = cell_at(rules, s.x, s.y, s.z + HEIGHT // 2)
    if rarely(has(w, cell, BURNS | HOLDS_COIN | PATROLLED)):
        if has(w, cell, HOLDS_COIN):
            _take_coin(w, cell)
        if has(w, cell, PATROLLED):
            _meet_enemies(w, z_before)
        if has(w, cell, BURNS):
            s.outcome = Outcome.KILLED
    if (
        rarely(abs(s.x - rules.goal_x) < _OVERHANG)
        and abs(s.y - rules.goal_y) < _OVERHANG
        and -HEIGHT < s.z - rules.goal_z < TILE
    ):
        s.outcome = Outcome.WON
    elif rarely(s.z < DEATH_DEPTH):
        s.outcome = Outcome.FELL
