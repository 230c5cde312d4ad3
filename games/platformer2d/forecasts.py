"""What would come of running on, jumping or stopping: each is imagined under the true rules.

A forecast ends just after the next landing, so it tells what is safe and nothing of where to go.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled, frame_kernel, out_of_line
from gpagents.games.imagining import count_frame, restore, save
from gpagents.games.platformer2d.looking import column_at, distance_to, floor_below, sight_of
from gpagents.games.platformer2d.world import Control, World
from gpagents.games.shared.platforming import TILE
from gpagents.games.state import NEVER, NO_ACTION, Controls, Outcome, play_frame

MOST_FRAMES = 300
"""A plan that hasn't landed by then isn't safe."""
_WARNING = 12
"""Frames. A run is followed over an edge that it reaches this soon."""
_TIME_TO_REACT = 16
"""Frames. An enemy met this soon after a landing counts against it."""
_SOONEST_LANDING = 10
"""Frames. A floor that a jump passes over sooner is too near to stop on."""


class Plan(IntEnum):
    RUN = 0
    JUMP = 1
    STOP = 2


class Landing(NamedTuple):
    is_safe: bool
    is_blocked: bool
    """Whether a wall is just ahead of it."""
    crossed: bool
    """Whether the way to it leads over a pit or a hazard."""
    x: int
    feet: int
    frame: int


@compiled
def _landing(w: World, feet: int, crossed: bool) -> Landing:
    return Landing(True, sight_of(w).wall == 1, crossed, w.s.x, feet, w.s.frame)


@compiled
def _is_out_of_danger(w: World, plan: int) -> bool:
    """After a landing only enemies count: the next edge or hazard is a matter for the next plan."""
    s = w.s
    at_brink = plan != Plan.STOP and distance_to(w, as_int(sight_of(w).gap)) < TILE
    return s.enemies_near == 0 or at_brink or not (s.on_ground or s.climbing)


@compiled
def _follow(w: World, plan: int) -> Landing:
    """Hold a plan's controls. A jump may also end on the highest new floor that it passes over."""
    s, half_height = w.s, w.rules.half_height
    first, ground, crossed, was_rising = s.frame, s.ground, s.crossing, s.rise > 0
    way = 1 << Control.RIGHT.value if s.facing > 0 else 1 << Control.LEFT.value
    held = 0 if plan == Plan.STOP else way | (plan == Plan.JUMP) << Control.JUMPING.value
    nowhere, here = Landing(False, False, False, s.x, NEVER, first), _landing(w, ground, False)
    best, has_landed, keeps_running = nowhere, False, plan == Plan.RUN and s.on_ground
    last = first + MOST_FRAMES
    while s.outcome == Outcome.PLAYING and s.frame < last:
        play_frame(w, Controls(held, NO_ACTION, 0))
        count_frame(w)
        stands, age = s.on_ground or s.climbing, s.frame - first
        if s.outcome != Outcome.PLAYING or (has_landed and _is_out_of_danger(w, plan)):
            break
        if plan == Plan.JUMP and age == 1 and s.rise <= 0 and not was_rising:
            return nowhere
        if has_landed:
            continue
        crossed, keeps_running = crossed or s.crossing, keeps_running and stands
        if keeps_running:
            has_landed = age == _WARNING
            if has_landed:
                best, last = here, first + _TIME_TO_REACT
        elif stands and (plan != Plan.STOP or s.run == 0):
            has_landed, last = True, s.frame + _TIME_TO_REACT
            if s.ground <= best.feet:
                best = _landing(w, s.ground, crossed)
        elif plan == Plan.JUMP and age >= _SOONEST_LANDING and column_at(w, s.cell).safe:
            floor = floor_below(w)
            if floor <= best.feet and (crossed or floor < ground):
                best = _landing(w, floor, crossed)
    if s.outcome == Outcome.WON:
        return best if has_landed else Landing(True, False, crossed, s.x, s.y + half_height, s.frame)
    return nowhere if s.outcome == Outcome.KILLED and s.frame <= best.frame + _TIME_TO_REACT else best


@out_of_line
def forecast(w: World, plan: int) -> Landing:
    save(w)
    landing = _follow(w, plan)
    restore(w)
    return landing


@frame_kernel
def find_landings(w: World, spots: NDArray[np.float64]) -> None:
    """Fill in `spots[plan]` with the x and y of each safe plan's landing, in tiles."""
    for plan in range(len(spots)):
        landing = forecast(w, plan)
        if landing.is_safe:
            spots[plan, 0], spots[plan, 1] = landing.x / TILE, landing.feet / TILE
