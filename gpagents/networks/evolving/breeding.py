"""Making a generation of genomes from chosen parents, in one compiled pass."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.records import records
from gpagents.networks.evolving.mutation import GROWTH, Bench, Odds, keep_within_limits, mutate
from gpagents.networks.genes import Frame, Gene, Genomes, Indices


class Matings(NamedTuple):
    """For each child."""

    mothers: Indices
    """The fitter parent, whose structure the child gets."""
    fathers: Indices
    """The mother again, for a child without crossover."""
    mutated: NDArray[np.bool_]
    rates: NDArray[np.float64]
    """A row for each child, and a column for each `Rate`."""


@compiled
def _cross(child: list[Gene], count: int, father: list[Gene], odds: Odds, chance: Generator) -> None:
    """Line a copy of the mother up with the father by innovation, and mix the genes that both have."""
    averages, other = chance.random() < odds.average_weights, 0
    for at in range(count):
        gene = child[at]
        while other < len(father) and father[other].innovation < gene.innovation:
            other += 1
        if other < len(father) and father[other].innovation == gene.innovation:
            if averages:
                gene.weight = (gene.weight + father[other].weight) / 2
            elif chance.random() < 0.5:
                gene.weight = father[other].weight
            if not (gene.enabled and father[other].enabled):
                gene.enabled = chance.random() >= odds.stay_disabled


@kernel
def _breed(parents: Genomes, matings: Matings, children: Genomes, bench: Bench, chance: Generator) -> None:
    for child in range(len(matings.mothers)):
        mother, father = matings.mothers[child], matings.fathers[child]
        genes, count = children.genes[children.starts[child] :], parents.starts[mother + 1] - parents.starts[mother]
        for at in range(count):
            genes[at] = parents.genes[parents.starts[mother] + at]
        if father != mother:
            _cross(genes, count, parents.genes[parents.starts[father] : parents.starts[father + 1]], bench.odds, chance)
        if matings.mutated[child]:
            count = mutate(genes, count, matings.rates[child], bench, chance)
        keep_within_limits(genes, count, bench)
        children.starts[child + 1] = children.starts[child] + count


def breed(
    parents: Genomes, matings: Matings, odds: Odds, frame: Frame, next_node: int, chance: Generator
) -> tuple[Genomes, int]:
    """The children, and the next unused node number."""
    lengths = np.diff(parents.starts)[matings.mothers] + GROWTH
    children = Genomes(records(Gene, lengths.sum()), np.zeros(len(lengths) + 1, np.int64))
    hidden, scratch = np.empty((2, 2 * (frame.first_hidden + 2 * lengths.max())), np.int64)
    bench = Bench(odds, frame, hidden, scratch, np.zeros(len(lengths) + 1, np.int64), next_node)
    _breed(parents, matings, children, bench, chance)
    return children._replace(genes=children.genes[: children.starts[-1]]), next_node + int(bench.splits[0])
