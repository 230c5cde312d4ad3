"""The fewest walls and hazards that, by themselves, keep the player from a target."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph, csr_array

from gpagents.playtesting.diagnosing.terrain import Cells, Terrain

_MOST_BLOCKED = 50_000
"""With more blocked cells than this, a minimum cut would take too long."""
_UNCUT = 2**29


def seal(terrain: Terrain, way: Sequence[int], targets: Cells) -> Cells:
    """A minimum cut across a way that digs, or no cells if there is a way that needn't.

    Rooms that the way doesn't enter are left out, and so are walls if it meets only hazards.
    In a huge level, the seal is what borders the smaller side.
    """
    source, regions = way[0], terrain.regions(terrain.blocked)
    near, far = regions == regions[source], np.isin(regions, regions[targets])
    if (near & far).any():
        return np.zeros(0, np.intp)
    blocked = terrain.blocked if terrain.solid[list(way)].any() else terrain.hazard
    pairs = terrain.neighbours(blocked | far | np.isin(regions, regions[list(way)]))
    starts, ends = np.hstack([pairs, pairs[::-1]])
    cells = np.flatnonzero(blocked & ~far)
    if len(cells) > _MOST_BLOCKED:
        return np.unique(ends[min(near, far, key=np.count_nonzero)[starts] & blocked[ends]])
    # A free region is one node. A blocked cell is two, a way in and a way out, with room for one between.
    way_in = np.unique(np.where(far, -1, regions), return_inverse=True)[1]
    way_out, count = way_in.copy(), int(way_in.max()) + 1
    way_out[cells] = count + np.arange(len(cells))
    is_between = way_in[starts] != way_in[ends]
    borders = np.unique(way_out[starts[is_between]] * count + way_in[ends[is_between]])
    froms, tos = np.hstack([np.divmod(borders, count), [way_in[cells], way_out[cells]]]).astype(np.int32)
    rooms = np.repeat(np.array([_UNCUT, 1], np.int32), [len(borders), len(cells)])
    graph = csr_array((rooms, (froms, tos)), shape=(count + len(cells),) * 2)
    first = int(way_in[source])
    spare = (graph - csgraph.maximum_flow(graph, first, 0).flow) > 0
    within = np.zeros(count + len(cells), np.bool_)
    within[csgraph.breadth_first_order(spare, first, return_predecessors=False)] = True
    return cells[within[way_in[cells]] & ~within[way_out[cells]]]
