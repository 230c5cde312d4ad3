"""Air jumps: a new press of jump in the air jumps again, `air_jumps` times between landings."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.moving import is_pressed
from gpagents.games.platformer2d.world import Control, World


@compiled
def jump_in_the_air(w: World, held: int) -> bool:
    s = w.s
    if s.air_jumps_used == w.rules.air_jumps or not is_pressed(w, held, Control.JUMPING):
        return False
    s.rise, s.carry_y, s.pressed = max(s.rise, w.rules.air_jump_speed), 0, 0
    s.air_jumps_used += 1
    return True
