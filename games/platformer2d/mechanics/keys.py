"""Keys and doors: a key is kept, and from then on every door of its colour is air (see `tile_now`)."""

import numpy as np

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.touching import take
from gpagents.games.platformer2d.world import World


@compiled
def take_key(w: World, cell: int) -> None:
    s, colour = w.s, w.labels[np.uint64(cell)]
    if take(w, cell) and not s.keys & colour:
        s.keys, s.era = s.keys | colour, s.era + 1
