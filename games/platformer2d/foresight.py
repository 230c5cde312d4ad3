"""What would come of running on, jumping or stopping, judged roughly, a stride of a few frames at a time.

It looks no further than the next landing, so it tells what is safe and nothing of where to go.
"""

from enum import IntEnum
from math import sqrt
from typing import NamedTuple

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d.movers import enemy_at
from gpagents.games.platformer2d.world import (
    FAR,
    SOLID,
    Column,
    Control,
    Near,
    World,
    cell_at,
    distance_to,
    sight_of,
)
from gpagents.games.shared.platforming import SHIFT, TILE, approach
from gpagents.games.state import NEVER, is_held

_MOST_STRIDES = 16
_TIME_TO_REACT = 16
"""Frames. An enemy met this soon after a landing counts against it."""
_SOONEST_LANDING = 10
"""Frames. A floor that a jump passes over sooner is too near to stop on."""
_EDGE_WARNING = 3 * TILE // 4
"""On top of the braking distance."""
_CLEARANCE = TILE // 8
"""Over and under an enemy. As much of a graze is allowed sideways, where timing is too rough to tell."""
_GLIMPSE = 4
"""Frames between the moments at which a passing enemy is checked."""


class Plan(IntEnum):
    RUN = 0
    JUMP = 1
    STOP = 2


class Fate(IntEnum):
    CLEAR = 0
    BLOCKED = 1
    DEADLY = 2


class Landing(NamedTuple):
    fate: int
    x: int
    feet: int
    frames: int
    crossed: bool
    """Whether the way to it leads over a pit or a hazard."""
    steady_x: int
    steady_from: int
    """Where and when the player's speed stops changing."""


@compiled
def _floor_of(column: Column, feet: int) -> int:
    return (((feet - 1) >> SHIFT) + int(column.floor) + 1) << SHIFT


@compiled
def _slide(w: World) -> int:
    return int(w.s.run * w.s.run * w.rules.braking / 2)


@compiled
def _fly(w: World, x: int, rise: int, time: int, may_brake: bool) -> Landing:
    """Where an arc comes down or, if it `may_brake`, the highest new floor that it passes over."""
    s, rules, frames = w.s, w.rules, w.rules.stride
    feet, run, full_speed = s.y + rules.half_height, s.run, s.facing * rules.run_speed
    steady_x, steady_from, crossed, front = x, time, s.crossing, s.facing * rules.half_width
    best = Landing(Fate.DEADLY.value, x, NEVER, time, False, x, time)
    for _ in range(_MOST_STRIDES):
        time += frames
        ahead, speeding_up = x + run * frames, run != full_speed
        if speeding_up:
            run = approach(run, full_speed, frames * rules.air_acceleration)
            ahead = (ahead + x + run * frames) >> 1
        row = (feet - 1) >> SHIFT
        cells = rules.origin + row * rules.width
        chest = cells - rules.width if (feet - 1) & (TILE - 1) < rules.half_height else cells
        column = w.columns[np.uint64(cells + (ahead >> SHIFT))]
        blocked = column.floor < 0 or w.tiles[np.uint64(chest + ((ahead + front) >> SHIFT))] & SOLID != 0
        if blocked:
            ahead, run, column = x, 0, w.columns[np.uint64(cells + (x >> SHIFT))]
        if blocked or speeding_up:
            steady_x, steady_from = ahead, time
        x, floor = ahead, _floor_of(column, feet)
        rising = rise > 0
        slower = max(rise - rules.gravity * frames, -rules.fall_speed)
        feet, rise = feet - ((rise + slower) * frames >> 1), slower
        lands = feet >= floor
        if not column.safe:
            crossed = True
        elif floor <= best.feet and (
            lands or (may_brake and (crossed or floor < s.ground) and time >= _SOONEST_LANDING)
        ):
            fate = Fate.BLOCKED.value if blocked and lands else Fate.CLEAR.value
            best = Landing(fate, x, floor, time, crossed, steady_x, steady_from)
        if lands or feet >= rules.bottom:
            break
        # Left as a plain clamp, this makes each stride wait for the last one's look-up.
        if rising and (feet - rules.body_height) >> SHIFT <= row - int(column.ceiling):
            feet, rise = ((row - int(column.ceiling) + 1) << SHIFT) + rules.body_height, 0
    return best


@compiled
def _halt(w: World) -> Landing:
    s, rules = w.s, w.rules
    wall = int(w.sights[np.uint64(2 * s.cell + (s.run > 0))].wall)
    slide = min(_slide(w), (wall - 1) * TILE + ((~s.x if s.run > 0 else s.x) & (TILE - 1)))
    if s.on_ground:
        # Most of the body may hang over an edge.
        slide = max(slide - 2 * rules.half_width // 3, 0)
    x, feet, rise = s.x + slide if s.run > 0 else s.x - slide, s.y + rules.half_height, _let_go(w)
    column = w.columns[np.uint64(cell_at(rules, x, feet - 1))]
    if not (column.safe or s.platform_below):
        return Landing(Fate.DEADLY.value, x, NEVER, 0, False, x, 0)
    floor = _floor_of(column, feet) if column.safe else feet
    braking = frames = int(abs(s.run) * rules.braking)
    if s.enemies_near:
        falling = (rise + sqrt(rise * rise + 2 * rules.gravity * max(floor - feet, 0))) / rules.gravity
        frames = max(braking, int(falling))
    return Landing(Fate.CLEAR.value, x, floor, frames, False, x, braking)


@compiled
def _let_go(w: World) -> int:
    return min(w.s.rise, w.rules.hop_speed)


@compiled
def _when(line: int, first: int, middle: int, last: int, end: Landing) -> int:
    """The frame in which a distance falls to `line`, given what it is now, once steady, and at the end."""
    if first <= line:
        return 0
    if middle <= line:
        return int(end.steady_from * (first - line) / (first - middle))
    rest = end.frames + _TIME_TO_REACT - end.steady_from
    return end.steady_from + (int(rest * (middle - line) / (middle - last)) if last <= line else rest)


@compiled
def _is_hit(w: World, near: Near, rise: int, end: Landing, time: int, last_time: int) -> bool:
    """Whether an enemy kills a player who is level with it sideways between these two times."""
    s, rules, above = w.s, w.rules, False
    y, height = as_int(near.y), rules.enemy_size
    while True:
        if not near.level:
            _, y, height, _ = enemy_at(w, as_int(near.mover), s.frame + time)
        falling = rules.gravity * time >= rise
        feet = s.y + rules.half_height - rise * time + (rules.gravity * time * time >> 1)
        feet = min(feet, end.feet) if falling else feet
        if height and feet > y - height - _CLEARANCE and (above or feet < y + rules.body_height + _CLEARANCE):
            return not (above and falling) or w.movers[near.mover].spiky
        if time >= last_time:
            return False
        above, time = feet < y - height, min(time + _GLIMPSE, last_time)


@compiled
def _rise_of(w: World, plan: int) -> int:
    if plan == Plan.JUMP:
        return w.s.rise if w.s.rise > 0 else w.rules.jump_speed
    return _let_go(w)


@compiled
def landing(w: World, plan: int) -> Landing:
    """Where a plan ends, enemies apart."""
    s = w.s
    if plan == Plan.STOP:
        return _halt(w)
    edge = max(distance_to(w, as_int(sight_of(w).edge)), 0) if plan == Plan.RUN and s.on_ground else 0
    if edge and edge >= min(_EDGE_WARNING + _slide(w), FAR):
        fate = Fate.BLOCKED.value if sight_of(w).wall == 1 else Fate.CLEAR.value
        return Landing(fate, s.x, s.ground, 0, False, s.x, 0)
    return _fly(
        w, s.x + s.facing * edge, _rise_of(w, plan), edge * w.rules.stride >> SHIFT, plan == Plan.JUMP
    )


@compiled
def is_safe(w: World, plan: int, end: Landing) -> bool:
    """Whether a plan's landing is on a floor, and no enemy kills the player on the way or just after."""
    s, rules = w.s, w.rules
    if end.fate == Fate.DEADLY or s.enemies_near == 0:
        return end.fate != Fate.DEADLY
    reach, end_x = rules.enemy_size // 2 + rules.half_width - _CLEARANCE, end.x
    if plan != Plan.STOP:
        wall = int(w.sights[np.uint64(2 * cell_at(rules, end.x, end.feet - 1) + (s.facing > 0))].wall)
        end_x += s.facing * min(_TIME_TO_REACT * rules.run_speed, (wall - 1) * TILE)
    out_of_reach = max(end.feet, s.y + rules.half_height) + rules.enemy_size + _CLEARANCE
    for slot in range(s.enemies_near):
        near = s.near[slot]
        x = near.x + near.run * (s.frame - s.last_look)
        first, middle = x - s.x, x + near.run * end.steady_from - end.steady_x
        last = x + near.run * (end.frames + _TIME_TO_REACT) - end_x
        passed = (min(first, middle, last) < reach) & (max(first, middle, last) > -reach)
        if passed & ((near.y < out_of_reach) | (not near.level)):
            if last > first:
                first, middle, last = -first, -middle, -last
            enter, leave = _when(reach, first, middle, last, end), _when(-reach, first, middle, last, end)
            if _is_hit(w, near, _rise_of(w, plan), end, enter, leave + _GLIMPSE):
                return False
    return True


@compiled
def can_jump(w: World) -> bool:
    """Whether holding jump now would begin a jump or keep one going."""
    return w.s.rise > 0 or (w.s.footing > 0 and not is_held(w.s.held, Control.JUMPING))
