"""The 2D platformer's frame. Levels that use none of the mechanics take a short way through it."""

import numpy as np

from gpagents.games.compiling import compiled, rarely
from gpagents.games.platformer2d.cells import across, beside, cell_at
from gpagents.games.platformer2d.mechanics.frame import step_with_mechanics
from gpagents.games.platformer2d.movers import meet_movers
from gpagents.games.platformer2d.moving import (
    climb_jump_or_fall,
    end_rise_or_fall,
    move_down,
    move_right,
    steer,
)
from gpagents.games.platformer2d.places import cell_stood_in, note_place
from gpagents.games.platformer2d.touching import touch
from gpagents.games.platformer2d.world import (
    BUSY,
    COIN,
    FAR,
    FLOOR,
    GOAL,
    HAZARD,
    OVER_DANGER,
    World,
    by_world,
)
from gpagents.games.state import NEVER, Controls, Outcome


@compiled
def reset(w: World) -> None:
    s, rules = w.s, w.rules
    s.x, s.y, s.facing = rules.start_x, rules.start_y, -1 if rules.goal_x < rules.start_x else 1
    s.cell = s.place = cell_at(rules, s.x, s.y + rules.foot)
    s.on_ground = across(w, s.y + rules.half_height) & FLOOR != 0
    s.platform_dx, s.ground = FAR, s.y + rules.half_height
    s.last_stomp = -NEVER
    # A start on a teleport counts as an arrival.
    s.in_teleport = rules.starts_in_teleport


@compiled
def _overlapped(w: World) -> int:
    """The bits of the cells under a body that is at most a tile wide."""
    return beside(w, w.s.x - w.rules.half_width) | beside(w, w.s.x + w.rules.half_width - 1)


@compiled
def stands(w: World) -> bool:
    return w.s.on_ground or w.s.climbing or w.s.sliding


def _plain_step(w: World, controls: Controls) -> None:
    s, rules, held = w.s, w.rules, controls.held
    feet_before = s.y + rules.half_height
    steer(w, held)
    if move_right(w, s.run + s.carry_x):
        s.run = 0
    climb_jump_or_fall(w, held)
    fall = s.carry_y - s.rise
    end_rise_or_fall(w, fall, move_down(w, fall))
    if s.frame >= s.next_look:
        meet_movers(w, feet_before)
    s.cell = cell_at(rules, s.x, s.y)
    tile = w.tiles[np.uint64(s.cell)]
    s.crossing = (s.crossing | (tile & OVER_DANGER != 0)) & (not s.on_ground)
    if rarely(s.y >= rules.bottom):
        s.outcome = Outcome.FELL
    elif tile & BUSY and rarely(_overlapped(w) & (COIN | GOAL | HAZARD) != 0):
        touch(w)
    if (s.on_ground or s.climbing) and s.outcome == Outcome.PLAYING:
        cell, s.ground = cell_stood_in(w), s.y + rules.half_height
        note_place(w, cell, cell)
    else:
        # However long a fall takes, it is judged when it ends.
        s.deadline = s.frame


def _full_step(w: World, controls: Controls) -> None:
    step_with_mechanics(w, controls.held)


_step = by_world(_plain_step, _full_step)


@compiled
def step(w: World, controls: Controls) -> None:
    _step(w, controls)
