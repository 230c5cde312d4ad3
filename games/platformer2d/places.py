"""Where the player has been, for search: its place, its progress, and when it counts as stuck."""

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.marks import set_mark
from gpagents.games.platformer2d.cells import tile_now
from gpagents.games.platformer2d.progress import progress_at
from gpagents.games.platformer2d.world import ERA_SHIFT, FLOOR, STOOD_ON, World
from gpagents.games.shared.platforming import TILE

_ERAS = 1 << 12
"""Places tell this many eras apart, so that one fits in a float."""


@compiled
def cell_stood_in(w: World) -> int:
    """The player's own, unless it overhangs an edge: then the nearest that has the floor under it."""
    s = w.s
    if not (s.climbing or s.riding):
        side, offset = 1 if s.x & (TILE // 2) else -1, 0
        while abs(offset) <= 2:
            if tile_now(w, s.cell + offset + w.rules.width) & FLOOR:
                return s.cell + offset
            offset = -offset if offset * side > 0 else side - offset
    return s.cell


@compiled
def situation(w: World) -> int:
    """What sets two visits to a cell apart, in the bits of a place that lie above the cell's."""
    s = w.s
    return (s.era % _ERAS << 8 | s.keys << 5 | s.air_jumps_used << 1 | s.has_dashed) << 32


@compiled
def note_place(w: World, cell: int, place: int) -> None:
    """Note a place to go on from, and give search more time if it is a new one."""
    s, rules = w.s, w.rules
    if place != s.place:
        s.place, s.last_move, s.progress = place, s.frame, progress_at(w, cell)
        mark = as_int(w.marks.values[np.uint64(cell)])
        # A key makes old ground worth crossing again.
        if not mark & STOOD_ON or mark >> ERA_SHIFT != s.era:
            set_mark(w.marks, cell, mark % (1 << ERA_SHIFT) | STOOD_ON | s.era << ERA_SHIFT)
            s.last_discovery = s.frame
    s.deadline = min(s.last_move, s.last_discovery + 2 * rules.patience) + rules.patience + s.patience
