"""The 2D platformer's rules: running, climbing, landing, touching things, and keeping track of progress."""

import numpy as np

from gpagents.games.compiling import compiled
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.movers import COINS, meet_movers
from gpagents.games.platformer2d.world import (
    BUSY,
    COIN,
    COIN_TAKEN,
    FAR,
    FLOOR,
    GOAL,
    HAZARD,
    LADDER,
    OVER_DANGER,
    SOLID,
    STOOD_ON,
    Control,
    World,
    across,
    beside,
    cell_at,
    tile_at,
)
from gpagents.games.shared.platforming import TILE, approach, jump_or_fall
from gpagents.games.state import NEVER, Controls, Outcome, held_way, is_held


@compiled
def _run(w: World, held: int) -> None:
    s, rules = w.s, w.rules
    way = held_way(held, Control.RIGHT, Control.LEFT)
    s.facing = way or s.facing
    if s.climbing:
        s.run = way * min(rules.climb_speed, rules.run_speed)
    else:
        grip = rules.acceleration if s.on_ground else rules.air_acceleration
        s.run = approach(s.run, way * rules.run_speed, grip)
    move = s.run + s.carry_x
    s.x += move
    front = s.x + rules.half_width - 1 if move > 0 else s.x - rules.half_width
    if beside(w, front) & SOLID:
        s.x = (front & -TILE) - rules.half_width if move > 0 else (front & -TILE) + TILE + rules.half_width
        s.run = 0


@compiled
def ladder_in_reach(w: World) -> bool:
    """Behind the player's middle or feet, or just underfoot."""
    return (tile_at(w, w.s.x, w.s.y) | tile_at(w, w.s.x, w.s.y + w.rules.half_height)) & LADDER != 0


@compiled
def _climb(w: World, way: int) -> None:
    """`way` is 1 for up. A jump lets go of the ladder until it has stopped rising."""
    s = w.s
    feet = s.y + w.rules.half_height
    holds = (tile_at(w, s.x, s.y) | tile_at(w, s.x, feet - (way >= 0))) & LADDER != 0
    s.climbing = holds and (s.climbing or s.rise <= 0)
    s.on_ground |= s.climbing
    if s.climbing and s.run == 0:
        # In line with the ladder, the body fits through a hole in a floor.
        s.x = approach(s.x, (s.x & -TILE) + TILE // 2, w.rules.run_speed // 3)


@compiled
def _rise_or_fall(w: World) -> None:
    s, rules = w.s, w.rules
    feet = s.y + rules.half_height
    s.y += s.carry_y - s.rise
    s.on_ground = False
    if s.rise > s.carry_y:
        if across(w, s.y - rules.half_height) & SOLID:
            s.y, s.rise = ((s.y - rules.half_height) & -TILE) + TILE + rules.half_height, 0
        return
    line = (s.y + rules.half_height) & -TILE
    if feet <= line and across(w, line) & FLOOR:
        down_the_ladder = s.climbing and tile_at(w, s.x, line) & LADDER and not across(w, line) & SOLID
        if not down_the_ladder:
            s.y, s.rise, s.on_ground, s.climbing = line - rules.half_height, 0, True, False


@compiled
def _touch(w: World) -> None:
    s, rules = w.s, w.rules
    for corner in range(4):
        dx = rules.half_width - 1 if corner & 1 else -rules.half_width
        dy = rules.half_height - 1 if corner & 2 else -rules.half_height
        cell = cell_at(rules, s.x + dx, s.y + dy)
        if w.tiles[cell] & COIN and not w.marks.values[cell] & COIN_TAKEN:
            set_mark(w.marks, cell, w.marks.values[cell] | COIN_TAKEN)
            s.score += 1
            s.tally[COINS] = s.score
        if w.tiles[cell] & GOAL:
            s.outcome = Outcome.WON
        # Spikes don't fill their tile, so the very corners of the body may brush it.
        if tile_at(w, s.x + 2 * dx // 3, s.y + 2 * dy // 3) & HAZARD and s.outcome != Outcome.WON:
            s.outcome = Outcome.KILLED


@compiled
def _stand(w: World) -> None:
    """Note a safe place, and give search more time if it is a new one."""
    s, rules = w.s, w.rules
    cell, s.ground = s.cell, s.y + rules.half_height
    if not (s.climbing or s.riding or w.tiles[np.uint64(cell + rules.width)] & FLOOR):
        cell += 1 if s.x & (TILE // 2) else -1
    if cell != s.place:
        s.place, s.last_move = cell, s.frame
        s.progress = (rules.start_distance - w.distance[np.uint64(cell)]) * rules.progress_a_step
        mark = w.marks.values[np.uint64(cell)]
        if not mark & STOOD_ON:
            set_mark(w.marks, cell, mark | STOOD_ON)
            s.last_discovery = s.frame
    s.deadline = min(s.last_move, s.last_discovery + 2 * rules.patience) + rules.patience + s.patience


@compiled
def reset(w: World) -> None:
    s, rules = w.s, w.rules
    s.x, s.y, s.facing = rules.start_x, rules.start_y, -1 if rules.goal_x < rules.start_x else 1
    s.cell = s.place = cell_at(rules, s.x, s.y)
    s.on_ground = across(w, s.y + rules.half_height) & FLOOR != 0
    s.platform_dx, s.ground = FAR, s.y + rules.half_height
    s.last_stomp = -NEVER


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules, held = w.s, w.rules, controls.held
    feet_before = s.y + rules.half_height
    _run(w, held)
    upwards = held_way(held, Control.UP, Control.DOWN)
    if upwards or s.climbing:
        _climb(w, upwards)
    if jump_or_fall(s, rules, is_held(held, Control.JUMPING), is_held(s.held, Control.JUMPING)):
        s.climbing, s.carry_y = False, 0
    elif s.climbing:
        s.rise, s.carry_y = upwards * rules.climb_speed, 0
    _rise_or_fall(w)
    s.carry_x, s.carry_y, s.riding = 0, 0, False
    if s.frame >= s.next_look:
        meet_movers(w, feet_before)
    s.cell = cell_at(rules, s.x, s.y)
    tile = w.tiles[np.uint64(s.cell)]
    s.crossing = (s.crossing | (tile & OVER_DANGER != 0)) & (not s.on_ground)
    if s.y >= rules.bottom:
        s.outcome = Outcome.FELL
    elif tile & BUSY:
        _touch(w)
    if (s.on_ground or s.climbing) and s.outcome == Outcome.PLAYING:
        _stand(w)
    else:
        # However long a fall takes, it is judged when it ends.
        s.deadline = s.frame
