"""How much of the way to the goal lies behind each cell, going by the roles in a game's legend.

The rules are unknown, so this is a guide for search and never a verdict. What is likely to be hard, such as
crossing a hazard or rising far above any floor, only costs more.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.legend import BLOCKING_ROLE, Tile
from gpagents.levels.model import Grid, Level, Mask

Costs = NDArray[np.float64]

MAX_KEY_KINDS = 6
_MOST_STATES = 2**22
"""Cells times sets of keys. Past this, the last kinds of door count as open."""
_OPENERS = ("key", "switch")
_FOOTHOLDS = ("ladder", "spring", "water", "platform", "track")
_FLOORS = (BLOCKING_ROLE, "one_way", "breakable", "crumbling", "door", *_FOOTHOLDS)
_TOLLS = {"hazard": 40, "enemy": 2, "breakable": 3}
"""In steps, on top of the step into such a cell."""
_WALL_TOLL, _LEDGE_TOLL = 10, 40
"""For going through a wall where there is no other way, and down through a ledge."""
_EASY_RISE, _TOLL_OF_HEIGHT, _DEAREST_RISE = 3, 4, 10
"""A jump is taken to rise so many cells. A step beyond that costs more for each cell, up to a limit."""
_EFFORTS = {"u": (1, np.inf), "s": (0.3, 0.01)}
"""Before a step up or sideways: how much of the jump each step aside and each step down has used."""


def locks_of(legend: Sequence[Tile], grid: Grid) -> list[tuple[str, str]]:
    """The grid's kinds of key, each with its doors. They pair up in the legend's order."""
    keys, doors = ([tile.char for tile in legend if tile.role in roles] for roles in (_OPENERS, ("door",)))
    pairs = [
        (key, "".join(doors if len(keys) == 1 else doors[index :: len(keys)]))
        for index, key in enumerate(keys)
    ]
    if len(doors) == 1:
        pairs = [("".join(keys), doors[0])]
    found = [pair for pair in pairs if all(_cells_with(grid, chars).any() for chars in pair)]
    return found[: min(MAX_KEY_KINDS, max(0, (_MOST_STATES // grid.size).bit_length() - 1))]


def _cells_with(grid: Grid, chars: str) -> Mask:
    return np.isin(grid, list(chars.encode()))


def _distances(sources: Costs, starts: Any, ends: Any, costs: Costs) -> Costs:
    """For each node, the least sum of one of `sources` and the costs from that node to it."""
    from scipy.sparse import csgraph, csr_array  # Slow to import, and few games need it.

    count, firsts, usable = len(sources), np.flatnonzero(np.isfinite(sources)), np.isfinite(costs)
    rows = np.concatenate([starts[usable], np.full(len(firsts), count)]).astype(np.int32)
    columns = np.concatenate([ends[usable], firsts]).astype(np.int32)
    # A weight of 0 would be taken for no edge.
    weights = np.concatenate([costs[usable], sources[firsts] + 1])
    graph = csr_array((weights, (rows, columns)), shape=(count + 1, count + 1))
    return np.asarray(csgraph.dijkstra(graph, indices=count)[:count] - 1)


class _Steps:
    """Every step between neighbouring cells, and to and from a hub for each kind of teleport."""

    def __init__(self, legend: Sequence[Tile], grid: Grid, falls: bool) -> None:
        self._legend, self._grid = legend, grid
        cells = np.arange(grid.size, dtype=np.int32).reshape(grid.shape)
        ways = [(cells[1:], cells[:-1]), (cells[:-1], cells[1:])]
        ways += [(cells[:, 1:], cells[:, :-1]), (cells[:, :-1], cells[:, 1:])]
        self.starts, self.ends = (np.concatenate([way[end].ravel() for way in ways]) for end in (0, 1))
        tolls = sum(toll * self.having(role) for role, toll in _TOLLS.items())
        self.costs = 1.0 + np.ravel(tolls)[self.ends]
        if falls:
            self._add_gravity(np.repeat(list("udss"), [way[0].size for way in ways]))
        self.nodes = grid.size
        for tile in legend:
            if tile.role == "teleport":
                pads = np.flatnonzero(grid == ord(tile.char))
                hub, self.nodes = np.full(len(pads), self.nodes), self.nodes + 1
                self.starts = np.concatenate([self.starts, pads, hub])
                self.ends = np.concatenate([self.ends, hub, pads])
                self.costs = np.concatenate([self.costs, np.full(2 * len(pads), 0.5)])

    def having(self, *roles: str) -> Mask:
        return _cells_with(self._grid, "".join(tile.char for tile in self._legend if tile.role in roles))

    def _add_gravity(self, ways: NDArray[np.str_]) -> None:
        footing, solid = self.having(*_FOOTHOLDS), self.having(BLOCKING_ROLE)
        footing[:-1] |= (self.having(*_FLOORS)[1:] & ~solid[:-1]) & ~self.having("hazard")[:-1]
        sources = np.where(footing.ravel(), 0.0, np.inf)
        for way, (aside, down) in _EFFORTS.items():
            efforts = np.select([ways == "u", ways == "s"], [1, aside], down)
            usable = np.where(solid.ravel()[self.ends], np.inf, efforts)
            # Counted from where a step starts, or else a foothold at any height would be within reach.
            heights = _distances(sources, self.starts, self.ends, usable)[self.starts] + efforts
            self.costs += _TOLL_OF_HEIGHT * np.clip(heights - _EASY_RISE, 0, _DEAREST_RISE) * (ways == way)
        self.costs += _LEDGE_TOLL * (self.having("one_way").ravel()[self.ends] & (ways == "d"))


def _to_goal(level: Level, steps: _Steps, locks: Sequence[tuple[str, str]], toll: float) -> Costs:
    """A row for each set of keys. Walls and locked doors cost `toll`."""
    assert level.goal
    grid, hubs = level.grids[0], (0, steps.nodes - level.grids[0].size)
    rows = np.empty((2 ** len(locks), grid.size))
    for held in reversed(range(len(rows))):
        sources, closed = np.full(grid.size, np.inf), steps.having(BLOCKING_ROLE)
        for index, (keys, doors) in enumerate(locks):
            if not held >> index & 1:
                is_key = _cells_with(grid, keys).ravel()
                sources[is_key] = rows[held | 1 << index, is_key]
                closed |= _cells_with(grid, doors)
        sources[level.goal.y * grid.shape[1] + level.goal.x] = 0
        is_closed = np.pad(closed.ravel(), hubs)
        costs = steps.costs + np.where(is_closed[steps.starts] | is_closed[steps.ends], toll, 0)
        found = _distances(np.pad(sources, hubs, constant_values=np.inf), steps.ends, steps.starts, costs)
        rows[held] = found[: grid.size]
    return rows


def progress_map(
    legend: Sequence[Tile], level: Level, locks: Sequence[tuple[str, str]], falls: bool
) -> NDArray[np.float32]:
    """By set of keys and cell: 0 at the start, 1 at the goal, and minus infinity where there is no way."""
    grid = level.grids[0]
    if not (level.start and level.goal):
        return np.full((2 ** len(locks), grid.size), -np.inf, np.float32)
    steps, start = _Steps(legend, grid, falls), level.start.y * grid.shape[1] + level.start.x
    distances = _to_goal(level, steps, locks, np.inf)
    if np.isinf(distances[0, start]):
        # The rules may know a way that the roles don't.
        distances = _to_goal(level, steps, locks, _WALL_TOLL)
    return (1 - distances / max(1, distances[0, start])).astype(np.float32)
