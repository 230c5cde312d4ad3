"""A frame of a level that has mechanics: the order in which their rules apply."""

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.platformer2d.cells import body_box, cell_at, cell_in
from gpagents.games.platformer2d.looking import column_at
from gpagents.games.platformer2d.mechanics.air_jumps import jump_in_the_air
from gpagents.games.platformer2d.mechanics.breaking import break_blocks
from gpagents.games.platformer2d.mechanics.coins import count_coins
from gpagents.games.platformer2d.mechanics.crumbling import (
    crumble_underfoot,
    hold_off_regrowth,
    note_collapse,
)
from gpagents.games.platformer2d.mechanics.dash import dash
from gpagents.games.platformer2d.mechanics.dropping import drop
from gpagents.games.platformer2d.mechanics.keys import take_key
from gpagents.games.platformer2d.mechanics.moving_blocks import is_in_block, move_blocks, stop_at_blocks
from gpagents.games.platformer2d.mechanics.springs import keep_rising, spring
from gpagents.games.platformer2d.mechanics.teleports import teleport
from gpagents.games.platformer2d.mechanics.walls import find_grip, jump_off_wall, slide_down_wall
from gpagents.games.platformer2d.movers import meet_movers
from gpagents.games.platformer2d.moving import (
    climb_jump_or_fall,
    end_rise_or_fall,
    move_down,
    move_right,
    steer,
)
from gpagents.games.platformer2d.places import cell_stood_in, note_place, situation
from gpagents.games.platformer2d.touching import touch
from gpagents.games.platformer2d.world import CRUMBLING, FASTEST, KEY, SPRING, TELEPORT, Control, World
from gpagents.games.shared.platforming import TILE
from gpagents.games.state import Outcome, is_held


@out_of_line
def _go_right(w: World, move: int) -> bool:
    """Among cells and moving blocks. It says whether either stopped the move."""
    is_stopped = move_right(w, move)
    return (w.rules.has_blocks and stop_at_blocks(w, move, 0)) or is_stopped


@compiled
def _run_or_dash(w: World, held: int) -> bool:
    """Returns whether the player dashes."""
    s, burst = w.s, dash(w, held)
    if not burst:
        steer(w, held)
    move = (burst or s.run) + s.carry_x
    if move and _go_right(w, move):
        break_blocks(w, 1 if move > 0 else -1, 0)
        s.run = s.dash_left = 0
    return burst != 0


@compiled
def _set_rise(w: World, held: int, is_dashing: bool) -> bool:
    """Returns whether the player jumps off a wall or the air."""
    s, x, rise = w.s, w.s.x, w.s.rise
    jumps = climb_jump_or_fall(w, held)
    if s.x != x:
        # Lining up with a ladder could put a wide body in a wall.
        move, s.x = s.x - x, x
        _go_right(w, move)
    keep_rising(w, rise)
    find_grip(w)
    leaps = not jumps and (jump_off_wall(w) or jump_in_the_air(w, held))
    slide_down_wall(w, held)
    if jumps or leaps:
        s.dash_left = 0
    elif is_dashing:
        s.rise, s.sliding = 0, False
    return leaps


@compiled
def _rise_or_fall(w: World, held: int) -> None:
    s, rules = w.s, w.rules
    move = max(s.carry_y - s.rise, -FASTEST)
    if s.rise > FASTEST:
        # A rise that is held back loses only as much speed as its way costs, so it gets just as high.
        s.rise += rules.gravity * (s.rise - FASTEST) // s.rise
    is_stopped = move_down(w, move)
    meets_block = rules.has_blocks and stop_at_blocks(w, 0, move)
    end_rise_or_fall(w, move, is_stopped or meets_block)
    s.riding = s.on_ground and is_in_block(w, s.x, s.y + 1)
    if is_stopped and (move < 0 or is_held(held, Control.DOWN)):
        break_blocks(w, 0, -1 if move < 0 else 1)


@compiled
def _meet_movers(w: World, feet_before: int) -> None:
    s, y = w.s, w.s.y
    meet_movers(w, feet_before)
    if s.y != y and is_in_block(w, s.x, s.y):
        # A lift passes through the player under a block, as it does under a ceiling.
        s.y, s.on_ground, s.riding = y, False, False


@compiled
def _use_tiles(w: World, held: int) -> bool:
    """Returns whether a spring or a teleport moves the player on."""
    s, score, arrival = w.s, w.s.score, -1
    bits = touch(w)
    count_coins(w, score)
    if bits & (KEY | TELEPORT | CRUMBLING):
        box = body_box(w.rules, s.x, s.y)
        for index in range(box.cells):
            cell = cell_in(w.rules, box, index)
            if w.tiles[np.uint64(cell)] & KEY:
                take_key(w, cell)
            elif w.tiles[np.uint64(cell)] & TELEPORT:
                arrival = max(arrival, as_int(w.labels[np.uint64(cell)]))
            elif w.tiles[np.uint64(cell)] & CRUMBLING:
                hold_off_regrowth(w, cell)
    if s.on_ground and (s.y + w.rules.half_height) % TILE == 0:
        crumble_underfoot(w)
    return s.outcome == Outcome.PLAYING and (
        teleport(w, held, arrival) or (bits & SPRING != 0 and spring(w, bits))
    )


@out_of_line
def step_with_mechanics(w: World, held: int) -> None:
    s, rules = w.s, w.rules
    feet_before = s.y + rules.half_height
    note_collapse(w)
    drop(w, held)
    if rules.has_blocks:
        move_blocks(w)
        if s.outcome != Outcome.PLAYING:
            return
    is_launched = _set_rise(w, held, _run_or_dash(w, held))
    _rise_or_fall(w, held)
    if s.frame >= s.next_look:
        _meet_movers(w, feet_before)
    if s.y + rules.foot >= rules.bottom:
        s.outcome = Outcome.FELL
    else:
        is_launched |= _use_tiles(w, held)
    s.cell = cell_at(rules, s.x, s.y + rules.foot)
    s.crossing = not s.on_ground and (s.crossing or not column_at(w, s.cell).safe)
    stands = s.on_ground or s.climbing
    if stands:
        s.air_jumps_used, s.has_dashed = 0, s.dash_left > 0
        s.ground, s.wall_side, s.sliding = s.y + rules.half_height, 0, False
    # Search goes on from these moments in the air too. Only so can it end an endless bounce as stuck.
    if (stands or is_launched or s.sliding) and s.outcome == Outcome.PLAYING:
        cell = cell_stood_in(w) if stands else s.cell
        note_place(w, cell, cell | situation(w))
    else:
        s.deadline = s.frame
