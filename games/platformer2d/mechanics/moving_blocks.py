"""Moving blocks: solid from every side. One carries its rider, pushes what is in its way, and can crush."""

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.platformer2d.movers import platform_at, zone_of
from gpagents.games.platformer2d.moving import move_down, move_right
from gpagents.games.platformer2d.world import Kind, World
from gpagents.games.state import Outcome

NO_BLOCK = -1


@compiled
def _reach(w: World, block: int, frame: int) -> tuple[int, int, int, int]:
    """The left, right, top and bottom of where the body's middle would be inside a block."""
    x, top = platform_at(w, block, frame)
    mover, rules = w.movers[np.uint64(block)], w.rules
    half = mover.half_width + rules.half_width
    return x - half, x + half, top - rules.half_height, top + mover.height + rules.half_height


@out_of_line
def _block_at(w: World, x: int, y: int, frame: int) -> int:
    """A block that the body would overlap with its middle here, which is near the player."""
    zone = zone_of(w)
    for entry in range(w.zones[np.uint64(zone)], w.zones[np.uint64(zone + 1)]):
        block = as_int(w.zones[np.uint64(entry)])
        if w.movers[np.uint64(block)].kind == Kind.BLOCK:
            left, right, top, bottom = _reach(w, block, frame)
            if left < x < right and top < y < bottom:
                return block
    return NO_BLOCK


@compiled
def is_in_block(w: World, x: int, y: int) -> bool:
    return w.rules.has_blocks and _block_at(w, x, y, w.s.frame) != NO_BLOCK


@out_of_line
def stop_at_blocks(w: World, right: int, down: int) -> bool:
    """Take back as much of a move along one axis as went into blocks, and say whether any did."""
    s, is_stopped = w.s, False
    while True:
        block = _block_at(w, s.x, s.y, s.frame)
        if block == NO_BLOCK:
            return is_stopped
        left_side, right_side, top, bottom = _reach(w, block, s.frame)
        if right:
            s.x = left_side if right > 0 else right_side
        else:
            s.y = top if down >= 0 else bottom
        is_stopped = True


@out_of_line
def move_blocks(w: World) -> None:
    """Blocks move before the player does. One that can't push the player clear of it crushes."""
    s, x, y, right, down = w.s, w.s.x, w.s.y, 0, 0
    block = _block_at(w, x, y + 1, s.frame - 1) if s.on_ground else NO_BLOCK
    if block != NO_BLOCK:
        now, before = platform_at(w, block, s.frame), platform_at(w, block, s.frame - 1)
        right, down = now[0] - before[0], now[1] - before[1]
    # The ride, then a push from each side that the player can be pressed on.
    for _ in range(4):
        if right:
            move_right(w, right)
        if down:
            move_down(w, down)
        block = _block_at(w, s.x, s.y, s.frame)
        if block == NO_BLOCK:
            return
        now_at, was_at = _reach(w, block, s.frame), _reach(w, block, s.frame - 1)
        down = now_at[2] - s.y if y <= was_at[2] else now_at[3] - s.y if y >= was_at[3] else 0
        right = 0 if down else now_at[0] - s.x if x <= was_at[0] else now_at[1] - s.x if x >= was_at[1] else 0
    s.outcome = Outcome.KILLED
