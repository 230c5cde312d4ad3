"""Making a generation of genomes from chosen parents, in one compiled pass."""

from typing import NamedTuple, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.evolution.state import Count, Stored
from gpagents.games.compiling import compiled, kernel
from gpagents.games.records import record, records
from gpagents.games.settings import Settings
from gpagents.networks.evolving.mutation import (
    GROWTH,
    Parameters,
    Rate,
    Workspace,
    bounded,
    keep_within_limits,
    mutate,
)
from gpagents.networks.genes import Frame, Gene, Genomes, Indices, genes_of

_FURTHEST = 1.0
"""How far crossover may extrapolate past the better parent, as a share of the parents' distance."""
_MAX_LINKS = 1000
_MOST_AMPLE, _SPARE_LINKS = 100, 10
"""A network's ample size is its possible input-to-output links, at most 100, plus 10."""


class Matings(NamedTuple):
    """The parents and mutation rates of each child."""

    mothers: Indices
    """The fitter parent, whose structure the child gets."""
    fathers: Indices
    """The mother again, for a child without crossover."""
    mutated: NDArray[np.bool_]
    rates: NDArray[np.float64]
    """A row for each child, and a column for each `Rate`."""


@compiled
def _cross(child: list[Gene], count: int, father: list[Gene], params: Parameters, rng: Generator) -> None:
    """Line a copy of the mother up with the father by innovation, and mix the genes that both have."""
    draw, other = rng.random(), 0
    blends = draw < params.average_weights + params.extrapolate
    # Stepping on past the better parent follows the narrow ridges that control tasks have among weights.
    towards_father = 0.5 if draw < params.average_weights else -_FURTHEST * rng.random()
    for at in range(count):
        gene = child[at]
        while other < len(father) and father[other].innovation < gene.innovation:
            other += 1
        if other < len(father) and father[other].innovation == gene.innovation:
            if blends:
                gene.weight = bounded(
                    gene.weight + towards_father * (father[other].weight - gene.weight), params
                )
            elif rng.random() < 0.5:
                gene.weight = father[other].weight
            if not (gene.enabled and father[other].enabled):
                gene.enabled = rng.random() >= params.stay_disabled


@kernel
def _breed(parents: Genomes, matings: Matings, children: Genomes, work: Workspace, rng: Generator) -> None:
    for child in range(len(matings.mothers)):
        mother, father = matings.mothers[child], matings.fathers[child]
        genes = children.genes[children.starts[child] :]
        count = parents.starts[mother + 1] - parents.starts[mother]
        for at in range(count):
            genes[at] = parents.genes[parents.starts[mother] + at]
        if father != mother:
            _cross(
                genes,
                count,
                parents.genes[parents.starts[father] : parents.starts[father + 1]],
                work.params,
                rng,
            )
        if matings.mutated[child]:
            count = mutate(genes, count, matings.rates[child], work, rng)
        keep_within_limits(genes, count, work)
        children.starts[child + 1] = children.starts[child] + count


class Breeder:
    """Breeds genomes for one population, and numbers the nodes that arise in it."""

    next_node: Stored[Count]

    def __init__(
        self,
        frame: Frame,
        settings: Settings,
        rng: Generator,
        max_links: int | None = None,
        inherited: int = 0,
    ) -> None:
        """`inherited` is the size of the network that breeding starts from, if any."""
        self.frame, self._settings, self._rng = frame, settings, rng
        direct = min((frame.bias + 1) * len(frame.outputs), max(_MOST_AMPLE, settings["start_links"]))
        ample = max(direct, inherited) + _SPARE_LINKS
        given = {**settings, "max_links": max_links or max(_MAX_LINKS, ample), "ample_links": ample}
        self._params = record(Parameters, **{name: given[name] for name in Parameters.__annotations__})
        self.rates = np.array([settings[rate.name.lower()] for rate in Rate], float)
        self.next_node = frame.first_hidden

    def note_nodes(self, pool: Genomes) -> None:
        """Keep the numbers of new nodes clear of those in genomes from elsewhere."""
        ends = np.maximum(pool.table["source"], pool.table["target"])
        self.next_node = max(self.next_node, int(ends.max(initial=0)) + 1)

    def minimal_networks(self, count: int) -> Genomes:
        """No hidden nodes. Few inputs are all linked to every output; many get a random few links."""
        inputs, rng = self.frame.bias + 1, self._rng
        possible = inputs * len(self.frame.outputs)
        kept = min(possible, self._settings["start_links"], self._params.max_links)
        links = np.sort([rng.choice(possible, kept, replace=False) for _ in range(count)]).ravel()
        # In this order links are also in order of innovation.
        genes = genes_of(
            links % inputs, inputs + links // inputs, rng.normal(0, self._params.weight_spread, len(links))
        )
        return Genomes(cast(list[Gene], genes), np.arange(count + 1) * kept)

    def copies(self, parents: int, count: int) -> Matings:
        """Each parent once as it is, then mutants of them in turn."""
        children = np.arange(count)
        return Matings(
            children % parents, children % parents, children >= parents, np.tile(self.rates, (count, 1))
        )

    def breed(self, parents: Genomes, matings: Matings) -> Genomes:
        lengths = np.diff(parents.starts)[matings.mothers] + GROWTH
        children = Genomes(records(Gene, lengths.sum()), np.zeros(len(lengths) + 1, np.int64))
        hidden, scratch = np.empty((2, 2 * (self.frame.first_hidden + 2 * lengths.max())), np.int64)
        splits = np.zeros(len(lengths) + 1, np.int64)
        work = Workspace(self._params, self.frame, hidden, scratch, splits, self.next_node)
        _breed(parents, matings, children, work, self._rng)
        self.next_node += int(splits[0])
        return children._replace(genes=children.genes[: children.starts[-1]])
