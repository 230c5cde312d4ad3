"""A dash: a level burst of `dash_distance` the way ahead, once between landings. A wall or jump ends it."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.moving import is_pressed
from gpagents.games.platformer2d.world import Control, World
from gpagents.games.state import held_way


@compiled
def can_dash(w: World) -> bool:
    return w.rules.dash_distance > 0 and not w.s.has_dashed


@compiled
def dash(w: World, held: int) -> int:
    """Begin or go on with a dash, and return this frame's move to the right: 0 if there is no dash."""
    s, rules = w.s, w.rules
    if can_dash(w) and is_pressed(w, held, Control.DASHING):
        s.facing = held_way(held, Control.RIGHT, Control.LEFT) or s.facing
        s.dash_left, s.has_dashed, s.climbing = rules.dash_distance, True, False
    move = min(s.dash_left, rules.dash_speed)
    if move:
        s.dash_left -= move
        s.run = s.facing * (rules.dash_speed if s.dash_left else min(rules.dash_speed, rules.run_speed))
    return s.facing * move
