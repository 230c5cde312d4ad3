"""Teleports: touching one, or pressing up in it, puts the player at its other end, as fast as it was."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.mechanics.moving_blocks import is_in_block
from gpagents.games.platformer2d.moving import is_pressed
from gpagents.games.platformer2d.world import Control, World


@compiled
def teleport(w: World, held: int, arrival: int) -> bool:
    """`arrival` is that of a teleport which the body overlaps, or -1.

    After an arrival, the player must step clear before a touch counts again. A moving block that covers the
    other end holds the teleport up.
    """
    s = w.s
    is_set_off = is_pressed(w, held, Control.UP) if w.rules.teleports_by_up else not s.in_teleport
    s.in_teleport = arrival >= 0
    if arrival < 0 or not is_set_off:
        return False
    x, y = s.x, s.y
    s.x, s.y = w.rules.arrival_x[arrival], w.rules.arrival_y[arrival]
    if is_in_block(w, s.x, s.y):
        s.x, s.y, s.in_teleport = x, y, False
        return False
    s.in_teleport, s.on_ground, s.climbing, s.riding = True, False, False, False
    s.carry_x = s.carry_y = s.next_look = 0
    return True
