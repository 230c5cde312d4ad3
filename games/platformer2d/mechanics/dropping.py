"""Dropping through: while down is held, ledges and platforms don't hold the player up."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.cells import across
from gpagents.games.platformer2d.mechanics.moving_blocks import is_in_block
from gpagents.games.platformer2d.world import SOLID, Control, World
from gpagents.games.state import is_held


@compiled
def drop(w: World, held: int) -> None:
    w.s.dropping = w.rules.drop_through and is_held(held, Control.DOWN)


@compiled
def is_on_ledge(w: World) -> bool:
    """Whether the player stands on something, none of which is solid."""
    s = w.s
    return s.on_ground and not (across(w, s.y + w.rules.half_height) & SOLID or is_in_block(w, s.x, s.y + 1))
