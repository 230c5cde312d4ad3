"""What play has changed in a level's tiles, as far as it can be seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.legend import Tile
from gpagents.games.platformer2d.cells import cell_at, crumbling_since
from gpagents.games.platformer2d.legend import LEGEND
from gpagents.games.platformer2d.world import BROKEN, COIN_TAKEN, KEY_COLOURS, World
from gpagents.games.shared.platforming import TILE
from gpagents.levels.model import Grid, Mask

_BY_NAME = {tile.name: tile for tile in LEGEND}
_MOVING = b"eywY=%x"


def held(w: World, thing: str) -> list[Tile]:
    """The tiles, `key` or `door`, of the colours that the player holds."""
    return [_BY_NAME[f"{colour}_{thing}"] for bit, colour in enumerate(KEY_COLOURS) if w.s.keys >> bit & 1]


def _marks(w: World, grid: Grid, first: int) -> NDArray[Any]:
    """The marks that begin at `first`, one for each cell of the grid."""
    marks = w.marks.values[first : first + len(w.tiles)].reshape(-1, w.rules.width)
    return marks[w.rules.sky :][: grid.shape[0], 1 : grid.shape[1] + 1]


def giving_way(w: World, grid: Grid, rows: slice, columns: slice) -> list[tuple[int, int, int]]:
    """The crumbling blocks that aren't whole: x and y within this part, and the frames since each went."""
    crumbling = grid[rows, columns] == ord("c")
    if not crumbling.any():
        return []
    stood_on = crumbling & (_marks(w, grid, w.rules.crumble_marks)[rows, columns] != 0)
    down, across = range(grid.shape[0])[rows], range(grid.shape[1])[columns]
    return [
        (x, y, int(w.s.frame - since - w.rules.crumble_frames))
        for y, x in np.argwhere(stood_on).tolist()
        if (since := crumbling_since(w, cell_at(w.rules, across[x] * TILE, down[y] * TILE)))
    ]


def out_of_place(w: World, grid: Grid, rows: slice, columns: slice) -> Mask:
    """The cells of this part whose tile moves, has gone or is going."""
    cells = np.isin(grid[rows, columns], [*_MOVING, *(ord(door.char) for door in held(w, "door"))])
    cells |= _marks(w, grid, 0)[rows, columns] & (COIN_TAKEN | BROKEN) != 0
    for x, y, _ in giving_way(w, grid, rows, columns):
        cells[y, x] = True
    return cells
