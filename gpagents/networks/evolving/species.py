"""Sorting genomes into species by NEAT's compatibility distance."""

from typing import NamedTuple

from gpagents.games.compiling import compiled, frame_kernel
from gpagents.networks.genes import Gene, Genomes, Indices


class Yardstick(NamedTuple):
    """The paper's three coefficients, and the distance within which two genomes are of one species."""

    excess: float
    disjoint: float
    weight: float
    threshold: float


@compiled
def distance(one: list[Gene], other: list[Gene], yardstick: Yardstick) -> float:
    """Counts aren't divided by the genomes' length: the threshold adapts to that instead."""
    i = j = matching = 0
    apart = 0.0
    while i < len(one) and j < len(other):
        mine, theirs = one[i].innovation, other[j].innovation
        if mine == theirs:
            apart += abs(one[i].weight - other[j].weight)
            matching += 1
        i += mine <= theirs
        j += theirs <= mine
    excess, disjoint = len(one) - i + len(other) - j, i + j - 2 * matching
    return (
        yardstick.excess * excess
        + yardstick.disjoint * disjoint
        + yardstick.weight * apart / max(1, matching)
    )


@frame_kernel
def speciate(
    pool: Genomes,
    elders: Genomes,
    representatives: Indices,
    known: int,
    yardstick: Yardstick,
    species: Indices,
) -> int:
    """Put each genome in the first species that fits, or else in a new one. Returns the number of species.

    The first `known` representatives are indices of `elders`; founders from `pool` are written after them.
    """
    count = known
    for member in range(len(species)):
        genome, kind = pool.genes[pool.starts[member] : pool.starts[member + 1]], 0
        while kind < count:
            home, index = elders if kind < known else pool, representatives[kind]
            if (
                distance(genome, home.genes[home.starts[index] : home.starts[index + 1]], yardstick)
                < yardstick.threshold
            ):
                break
            kind += 1
        if kind == count:
            representatives[count], count = member, count + 1
        species[member] = kind
    return count
