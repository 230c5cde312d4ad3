"""The cheapest way from every cell to a target, for a player who may fly and dig at a price."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

from gpagents.playtesting.diagnosing.terrain import Cells, Terrain

LAST_RESORT = 10_000
"""A price of digging at which a way goes through as few tiles as it can."""
_RISING, _GLIDING = 4, 3
"""On top of the step itself, for a step up or sideways into mid-air."""
_LEDGE = 60
"""For going down through a ledge, which only some games allow."""


class Ways:
    def __init__(
        self, terrain: Terrain, targets: Cells, digging: int = LAST_RESORT, avoided: Cells | None = None
    ) -> None:
        """`digging` is the price of each tile in the way. The `avoided` cells cost as much as two."""
        self.terrain = terrain
        # Of two seals, one of hazards is the likelier mistake, and a door that stays locked likelier still.
        prices = digging * (terrain.solid + 0.9 * terrain.hazard + 0.4 * terrain.locked)
        entering = 1 + terrain.covered(prices)
        if avoided is not None:
            entering[avoided] += 2 * digging
        airborne = ~(terrain.footing | np.roll(terrain.solid, terrain.up) & terrain.blocked) * bool(
            terrain.up
        )
        pairs = terrain.neighbours(terrain.has_room)
        starts, ends = np.hstack([pairs, pairs[::-1]])
        rises, falls = ends - starts == terrain.up, starts - ends == terrain.up
        costs = entering[ends] + airborne[ends] * np.where(rises, _RISING, _GLIDING * ~falls)
        costs += _LEDGE * (falls & terrain.having("one_way")[ends])
        backwards = csr_array(
            (costs, (ends.astype(np.int32), starts.astype(np.int32))), shape=(len(entering), len(entering))
        )
        touching = np.subtract.outer(targets, terrain.body).ravel()
        found = csgraph.dijkstra(backwards, indices=touching, min_only=True, return_predecessors=True)
        self.cost: NDArray[np.float64] = found[0]
        self._next = found[1]

    def cost_on_foot(self, cells: Cells) -> NDArray[np.float64]:
        """Infinite in mid-air, where a player may be past saving."""
        return np.where(self.terrain.footing[cells], self.cost[cells], np.inf)

    def way_from(self, cell: int) -> list[int]:
        way = [cell]
        while self._next[way[-1]] >= 0:
            way.append(int(self._next[way[-1]]))
        return way
