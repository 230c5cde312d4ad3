"""What the body overlaps: coins, keys, hazards and the goal."""

import numpy as np

from gpagents.games.compiling import as_int, compiled, out_of_line
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.cells import body_box, cell_at, cell_in
from gpagents.games.platformer2d.movers import COINS
from gpagents.games.platformer2d.world import COIN, COIN_TAKEN, GOAL, HAZARD, World
from gpagents.games.shared.platforming import SHIFT, TILE
from gpagents.games.state import Outcome

_BRUSH = TILE // 6 + 1
"""Spikes don't fill their tile, so the outer third of the body may brush it, up to this much."""


@compiled
def take(w: World, cell: int) -> bool:
    """Take what lies in a cell, and say whether it was still there."""
    mark = as_int(w.marks.values[np.uint64(cell)])
    if not mark & COIN_TAKEN:
        set_mark(w.marks, cell, mark | COIN_TAKEN)
    return not mark & COIN_TAKEN


@compiled
def core(middle: int, half: int) -> tuple[int, int]:
    """Along one axis, the ends of the part of the body that hazards hurt."""
    return middle + min(-2 * half // 3, _BRUSH - half), middle + max(2 * (half - 1) // 3, half - 1 - _BRUSH)


@compiled
def _is_hurt(w: World) -> bool:
    (left, right), (top, bottom) = core(w.s.x, w.rules.half_width), core(w.s.y, w.rules.half_height)
    for row in range(top >> SHIFT, (bottom >> SHIFT) + 1):
        for cell in range(cell_at(w.rules, left, row << SHIFT), cell_at(w.rules, right, row << SHIFT) + 1):
            if w.tiles[np.uint64(cell)] & HAZARD:
                return True
    return False


@out_of_line
def touch(w: World) -> int:
    """Returns the bits of all the cells that the body overlaps."""
    s, box, bits = w.s, body_box(w.rules, w.s.x, w.s.y), 0
    for index in range(box.cells):
        cell = cell_in(w.rules, box, index)
        bits |= w.tiles[np.uint64(cell)]
        if w.tiles[np.uint64(cell)] & COIN and take(w, cell):
            s.score += 1
            s.tally[COINS] = s.score
    if bits & GOAL:
        s.outcome = Outcome.WON
    elif bits & HAZARD and _is_hurt(w):
        s.outcome = Outcome.KILLED
    return bits
