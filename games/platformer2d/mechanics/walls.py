"""Wall slides and wall jumps. The sides of the level give no grip, or they would lead over everything."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.cells import beside
from gpagents.games.platformer2d.mechanics.moving_blocks import is_in_block
from gpagents.games.platformer2d.world import SOLID, Control, World, by_world
from gpagents.games.shared.platforming import TILE
from gpagents.games.state import held_way


@compiled
def _touches_cell(w: World, side: int) -> bool:
    return beside(w, w.s.x + side * w.rules.half_width - (side < 0)) & SOLID != 0


def _touches_cell_or_block(w: World, side: int) -> bool:
    return _touches_cell(w, side) or is_in_block(w, w.s.x + side, w.s.y)


touches_wall = by_world(_touches_cell, _touches_cell_or_block)
"""On the right for a side of 1, and on the left for -1."""


@compiled
def find_grip(w: World) -> None:
    """In the air, note the wall that the player touches: the one ahead, if there are two."""
    s, rules = w.s, w.rules
    s.wall_side = 0
    if rules.wall_jump and not (s.on_ground or s.climbing):
        for side in (-s.facing, s.facing):
            if 0 < s.x + side * rules.half_width < (rules.width - 2) * TILE and touches_wall(w, side):
                s.wall_side = side


@compiled
def jump_off_wall(w: World) -> bool:
    s, rules = w.s, w.rules
    if not (s.wall_side and s.pressed):
        return False
    s.rise, s.run, s.facing = max(s.rise, rules.jump_speed), -s.wall_side * rules.wall_push, -s.wall_side
    s.pressed = s.wall_side = 0
    return True


@compiled
def slide_down_wall(w: World, held: int) -> None:
    """Pressing on the wall slows a fall."""
    s = w.s
    s.sliding = s.rise < 0 and s.wall_side * held_way(held, Control.RIGHT, Control.LEFT) > 0
    if s.sliding:
        s.rise = max(s.rise, -w.rules.wall_slide_speed)
