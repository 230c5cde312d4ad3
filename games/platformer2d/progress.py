"""How far along the player is, as read from the tables of `estimating.py`. It is for fitness alone."""

import numpy as np

from gpagents.games.compiling import as_int, compiled
from gpagents.games.platformer2d.world import COIN_TAKEN, NO_TABLE, Stop, World, by_world


@compiled
def _steps(w: World, table: int, cell: int) -> int:
    return as_int(w.distance[np.uint64(table + w.rules.key_layers[np.uint64(w.s.keys)] + cell)])


@compiled
def _next_stop(w: World) -> Stop:
    s = w.s
    while s.next_stop < len(w.tour) - 1 and w.marks.values[np.uint64(w.tour[s.next_stop].cell)] & COIN_TAKEN:
        s.next_stop += 1
    return w.tour[s.next_stop]


@compiled
def _towards_goal(w: World, cell: int) -> float:
    return (w.rules.start_distance - _steps(w, 0, cell)) * w.rules.progress_a_step


def _with_mechanics(w: World, cell: int) -> float:
    s, rules = w.s, w.rules
    if rules.coins_to_win:
        stop, width = _next_stop(w), rules.width
        if stop.table == NO_TABLE:
            steps = abs(cell // width - stop.cell // width) + abs(cell % width - stop.cell % width)
        else:
            steps = _steps(w, stop.table, cell)
        # The way to the next coin is worth less than the coin, however far off the tour the player strays.
        progress = (s.score + (stop.leg - steps) / (stop.leg + steps + 1)) / rules.coins_to_win
    else:
        steps, progress = _steps(w, 0, cell), _towards_goal(w, cell)
    # Only places to push off from have a distance, so a jump in the open air leaves progress as it was.
    return s.progress if steps == rules.no_distance and not (s.on_ground or s.climbing) else progress


progress_at = by_world(_towards_goal, _with_mechanics)
