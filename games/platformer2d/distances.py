"""How far each place is from a target for a player who walks, climbs, jumps and falls.

A search backwards from the target finds for each place the stages of each arc from which the target can be
reached, as the bits of one number. It errs on the hopeful side, and ignores enemies.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, kernel
from gpagents.games.platformer2d.arcs import (
    EVERY_STAGE,
    FREE,
    FROM_ABOVE,
    FROM_BELOW,
    FROM_LEFT,
    FROM_RIGHT,
    STAGES,
    Arc,
)

UNREACHABLE = -1
Distances = NDArray[np.int32]


class Graph(NamedTuple):
    places: NDArray[np.uint8]
    """The bits of `arcs.py` for each place, row by row."""
    width: int
    first_link: NDArray[np.int32]
    links: NDArray[np.int32]
    """Besides its neighbours, `links[first_link[p] : first_link[p + 1]]` lead to the place `p`."""


@kernel
def search_back(
    targets: NDArray[np.intp],
    arcs: list[Arc],
    places: NDArray[np.uint8],
    width: int,
    first_link: NDArray[np.int32],
    links: NDArray[np.int32],
) -> tuple[Distances, Distances]:
    """Steps to a target from each place with something to push off from, and at best from any place."""
    count, last = len(arcs), 1 << (STAGES - 1)
    standing = np.full(len(places), UNREACHABLE, np.int32)
    passing = np.full(len(places), UNREACHABLE, np.int32)
    seen = np.zeros(len(places) * count, np.int64)
    frontier, steps = [(place, index, EVERY_STAGE) for place in targets for index in range(count)], 0
    while frontier:
        following = []
        for place, index, stages in frontier:
            arc, kind, known = arcs[index], places[place], seen[place * count + index]
            while stages >> 1 & ~arc.down & ~stages:
                stages |= stages >> 1 & ~arc.down
            if passing[place] == UNREACHABLE:
                passing[place] = steps
            if stages & ~known & 1 and (kind & arc.begins or not steps):
                if arc.begins != FREE:
                    stages = EVERY_STAGE
                    if standing[place] == UNREACHABLE:
                        standing[place] = steps
                for other in range(count):
                    if other != index and arc.follows >> other & 1:
                        following.append((place, other, EVERY_STAGE))
            stages &= ~known
            if not stages:
                continue
            seen[place * count + index] = known | stages
            for way, before, earlier in (
                (FROM_BELOW, place + width, stages >> 1 & arc.up),
                (FROM_LEFT, place - 1, stages >> 1 & arc.side),
                (FROM_RIGHT, place + 1, stages >> 1 & arc.side),
                (FROM_ABOVE, place - width, (stages >> 1 | stages & last) & arc.down),
            ):
                if kind & way and places[before] and earlier & ~seen[before * count + index]:
                    following.append((before, index, earlier))
            for link in range(first_link[place], first_link[place + 1]):
                following.append((as_int(links[link]), index, stages))
        frontier, steps = following, steps + 1
    return standing, passing
