"""The cheapest way from every cell to a target, for a player who may fly and dig at a price."""

import numpy as np
from numpy.typing import NDArray

from gpagents.playtesting.diagnosing.terrain import Cells, Terrain

LAST_RESORT = 100_000
"""A price of digging at which a way goes through as few tiles as it can."""
_IN_THE_AIR, _FURTHEST_OUT = 2, 10
"""For a step up or sideways into mid-air, and the most that its distance from a footing adds."""
_OVER_NOTHING = 40
"""For a step up with no footing below: a way that dips under something can't rise again."""
_LEDGE = 60
"""For going down through a ledge, which only some games allow."""


def _prices_of_flying(terrain: Terrain) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Of rising into each cell, and of gliding into it. One long jump costs more than two short ones."""
    from scipy import ndimage  # Slow to import.

    footing = terrain.footing
    is_airborne = ~(footing | (terrain.blocked & np.roll(terrain.solid, terrain.up)))
    away = ndimage.distance_transform_cdt(~footing.reshape(terrain.shape), "taxicab").ravel()
    gliding = is_airborne * (_IN_THE_AIR + away.clip(0, _FURTHEST_OUT))
    columns = footing.reshape(terrain.shape)[:, :: -1 if terrain.up < 0 else 1]
    is_over_footing = np.logical_or.accumulate(columns, axis=int(terrain.up < 0))
    is_over_nothing = ~is_over_footing[:, :: -1 if terrain.up < 0 else 1].ravel()
    return gliding + is_airborne * (1 + _OVER_NOTHING * is_over_nothing), gliding


class Ways:
    def __init__(
        self, terrain: Terrain, targets: Cells, digging: int = LAST_RESORT, avoided: Cells | None = None
    ) -> None:
        """`digging` is the price of each tile in the way. The `avoided` cells cost as much as two."""
        from scipy.sparse import csgraph, csr_array  # Slow to import.

        self.terrain = terrain
        # Of two seals, one of hazards is the likelier mistake, and a door that stays locked likelier still.
        prices = digging * (terrain.solid + 0.9 * terrain.hazard + 0.4 * terrain.locked)
        entering = 1 + terrain.covered(prices)
        if avoided is not None:
            entering[avoided] += 2 * digging
        pairs = terrain.neighbours(terrain.has_room)
        starts, ends = np.hstack([pairs, pairs[::-1]])
        costs = entering[ends]
        if terrain.up:
            (rising, gliding), moves = _prices_of_flying(terrain), ends - starts
            falling = _LEDGE * terrain.having("one_way")[ends]
            costs += np.select(
                [moves == terrain.up, moves == -terrain.up], [rising[ends], falling], gliding[ends]
            )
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
