"""Dropping through: while down is held, ledges and platforms don't hold the player up."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.world import FLOOR, SOLID, Control, World, across
from gpagents.games.state import is_held


@compiled
def drop(w: World, held: int) -> None:
    w.s.dropping = w.rules.drop_through and is_held(held, Control.DOWN)


@compiled
def is_on_ledge(w: World) -> bool:
    """Whether the player stands on cells that aren't solid."""
    return w.s.on_ground and across(w, w.s.y + w.rules.half_height) & (SOLID | FLOOR) == FLOOR
