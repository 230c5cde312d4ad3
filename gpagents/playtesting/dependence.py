"""Which of an importer's caveats a win or a reason for `impossible` depends on."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of
from gpagents.engine.clock import Stop
from gpagents.engine.episode import Episode
from gpagents.games.contract import Game
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.state import Outcome, World
from gpagents.levels.caveats import Caveat, Cells
from gpagents.levels.model import EMPTY, Level, Mask
from gpagents.playtesting.findings import Way

_FRAMES_AT_ONCE, _WAY_POINTS = 20_000, 4000
_FARTHEST = 2**18
"""A coordinate that is past every level, and small enough for three to share one number."""


def _keys(cells: Cells) -> NDArray[np.int64]:
    """One number for each cell. All cells above the map count as the row -1."""
    x, y, z = (cells.clip((-_FARTHEST, -1, -_FARTHEST), _FARTHEST) + _FARTHEST).T
    return np.asarray((z << 40) + (y << 20) + x)


class Footprint:
    """Every cell that the player's body touches or stands on, in any frame of one episode."""

    def __init__(self, level: Level, world: World, agent: Agent, seed: int, stop: Stop) -> None:
        episode = Episode(level, brain_of([agent]), seed, world)
        game, s = episode.game, episode.world.s
        low, high = game.body(world) if game.body else ((0, 0, 0), (0, 0, 0))
        # Points at most a cell apart miss no cell of a body that is larger than one.
        offsets = list(product(*([*np.arange(a, b, game.scale), b] for a, b in zip(low, high, strict=True))))

        def contacts(positions: NDArray[np.float64]) -> Cells:
            """Rows of the cell that holds the position, and a cell that is touched from there."""
            pairs = [
                np.hstack([game.cells_at(positions), (positions + offset) // game.scale])
                for offset in offsets
            ]
            rows = np.stack(pairs).astype(np.int64)
            moved = np.diff(rows, axis=1, prepend=rows[:, :1] + 1).any(axis=2)
            return np.unique(rows[moved], axis=0)

        positions = [np.array([[s.x, s.y, s.z]], float)]
        self._at_start = contacts(positions[0])
        parts = [self._at_start]
        while not episode.over and not stop.is_set():
            trail = episode.record(_FRAMES_AT_ONCE)
            played = np.column_stack([trail[axis] for axis in "xyz"])
            parts.append(contacts(played))
            positions.append(played[:: 1 + episode.frame // _WAY_POINTS])
        self.way: Way = [(x, y, z) for x, y, z in (np.concatenate(positions) / game.scale).tolist()]
        self.won, self.frames = episode.outcome == Outcome.WON, episode.frame
        self._contacts = np.concatenate(parts)
        self.cells = self._contacts[:, :3]
        """Those that the player's middle passes through."""
        self._touched = set(_keys(self._contacts[:, 3:]).tolist())

    def hindrances(self, caveats: Iterable[Caveat]) -> list[Caveat]:
        """The caveats that could stop this route."""
        return [
            each
            for each in caveats
            if each.may_hinder
            and (each.cells is None or not self._touched.isdisjoint(_keys(each.cells).tolist()))
        ]

    def begins_in(self, caveat: Caveat) -> bool:
        return caveat.cells is None or bool(np.isin(_keys(self._at_start[:, 3:]), _keys(caveat.cells)).any())

    def touching_from(self, cells: Cells) -> Cells:
        """Where the player was while touching any of these cells."""
        return self._contacts[np.isin(_keys(self._contacts[:, 3:]), _keys(cells)), :3]

    def touching_box(self, low: Cells, high: Cells) -> Cells:
        """Where the player was while touching the box between two corners."""
        return _touching(self._contacts, low, high)

    def begins_in_box(self, low: Cells, high: Cells) -> bool:
        return bool(len(_touching(self._at_start, low, high)))


def _touching(contacts: Cells, low: Cells, high: Cells) -> Cells:
    return np.asarray(contacts[((contacts[:, 3:] >= low) & (contacts[:, 3:] <= high)).all(axis=1), :3])


def _within_reach(game: Game, level: Level) -> Mask:
    """The cells that a player who could fly might enter or touch, as `[z, y, x]` with a margin of one."""
    from scipy import ndimage  # Slow to import, and seldom needed.

    assert level.start
    grids = level.grids[:1] if game.grids_are == "overlays" else level.grids
    height, width = (max(grid.shape[axis] for grid in grids) for axis in (0, 1))
    tiles = np.zeros((len(grids) + 2, height + 2, width + 2), np.uint8)
    for side in game.open_sides:
        np.moveaxis(tiles, "zyx".index(side[1]), 0)[0 if side[0] == "-" else -1] = EMPTY
    is_cubic = game.grids_are == "layers"
    if is_cubic:
        tiles[1:-1, 1:-1, 1:-1] = EMPTY
    for z, grid in enumerate(grids, 1):
        tiles[z, 1 : 1 + grid.shape[0], 1 : 1 + grid.shape[1]] = grid
    passable = np.isin(np.arange(256), [ord(tile.char) for tile in game.legend if tile.role != BLOCKING_ROLE])
    sides, around = (ndimage.generate_binary_structure(3, axes) for axes in (1, 3))
    sides[[0, 2]] &= is_cubic
    around[[0, 2]] &= is_cubic
    regions, count = ndimage.label(passable[tiles], sides)
    entered = np.zeros(count + 1, bool)
    x, y, z = level.start
    # In cubes, a start may be given on the ground under it.
    entered[regions[z + 1 : z + 2 + is_cubic, y + 1, x + 1]] = True
    # A teleport leads to its like, and so does a door between maps.
    links = ("teleport", "door") if game.grids_are == "maps" and game.max_grids > 1 else ("teleport",)
    ends = [regions[tiles == ord(tile.char)] for tile in game.legend if tile.role in links]
    for joined in ends * len(ends):
        entered[joined] |= entered[joined].any()
    entered[0] = False
    return np.asarray(ndimage.binary_dilation(entered[regions], around))


def possible_helps(game: Game, level: Level) -> list[Caveat]:
    """The caveats that could open a way: all that may help, but those that are sealed away."""
    helps: Sequence[Caveat] = [each for each in level.origin.caveats if each.may_help]
    if all(each.cells is None for each in helps):
        return list(helps)
    reach = _within_reach(game, level)

    def matters(caveat: Caveat) -> bool:
        if caveat.cells is None:
            return True
        # A goal that was only guessed may really be on the player's side of the seal.
        if caveat.kind == "guessed" and level.goal and (caveat.cells == level.goal).all(axis=1).any():
            return True
        x, y, z = (caveat.cells + 1).clip(0, np.array(reach.shape[::-1]) - 1).T
        return bool(reach[z, y, x].any())

    return list(filter(matters, helps))
