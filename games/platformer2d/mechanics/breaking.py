"""Breakable blocks: a bump from below breaks one. With `break_by = touch`, so does a push from any side."""

import numpy as np

from gpagents.games.compiling import as_int, out_of_line
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.cells import body_box, cell_in, tile_now
from gpagents.games.platformer2d.world import BREAKABLE, BROKEN, World


@out_of_line
def break_blocks(w: World, right: int, down: int) -> None:
    """The player has pushed this way against something solid."""
    if down < 0 or w.rules.breaks_by_touch:
        box = body_box(w.rules, w.s.x + right, w.s.y + down)
        for index in range(box.cells):
            cell = cell_in(w.rules, box, index)
            if tile_now(w, cell) & BREAKABLE:
                set_mark(w.marks, cell, as_int(w.marks.values[np.uint64(cell)]) | BROKEN)
                w.s.era += 1
