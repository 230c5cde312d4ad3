"""A NEAT population: told the fitness of its genomes, it breeds the next generation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.games.records import Record, dtype_of, record
from gpagents.networks.evolving.breeding import Matings, breed
from gpagents.networks.evolving.mutation import Odds, Rate
from gpagents.networks.evolving.settings import NeatSettings
from gpagents.networks.evolving.species import Yardstick, speciate
from gpagents.networks.genes import Frame, Genome, Genomes, Indices, genome_of, pool_of

Numbers = NDArray[np.float64]

_RATE_RANGE = 4.0
"""A genome's own rates stay within this factor of the settings'."""
_THRESHOLD_STEP = 1.15
_THRESHOLD_RANGE = (0.01, 10_000.0)
_PROTECTED = 2
"""The best few species are never dropped for standing still."""


class Species(Record):
    name: int
    best: float
    idle: int
    """Generations since `best` rose."""


class Population:
    def __init__(
        self, frame: Frame, settings: NeatSettings, chance: Generator, founders: Sequence[Genome] = ()
    ) -> None:
        """Start from minimal networks, or from `founders` and their mutants."""
        self.frame, self.settings, self.chance = frame, settings, chance
        self._odds = record(Odds, **{name: getattr(settings, name) for name in Odds.__annotations__})
        self._usual_rates = np.array([getattr(settings, rate.name.lower()) for rate in Rate])
        self.threshold, self.species_born = settings.threshold, 0
        self.species = np.zeros(0, dtype_of(Species))
        self.pool = pool_of(founders) if founders else self._minimal_networks()
        ends = np.maximum(self.pool.table["source"], self.pool.table["target"])
        self.next_node = int(ends.max(initial=frame.first_hidden - 1)) + 1
        children, parents = np.arange(settings.population), len(self.pool.starts) - 1
        rates = np.tile(self._usual_rates, (len(children), 1))
        self._replace_with(Matings(children % parents, children % parents, children >= parents, rates), children[:0])

    def census(self) -> dict[int, int]:
        """The size of each species, by a name that it keeps for life."""
        return dict(zip(self.species["name"].tolist(), np.bincount(self.membership).tolist(), strict=True))

    def advance(self, fitness: Numbers) -> None:
        """Replace the generation by its offspring. Higher fitness is better; its scale and sign are free."""
        settings, chance = self.settings, self.chance
        # Each species is a stretch of `order`, fittest first, and of two equals the one with fewer genes.
        order = np.lexsort((np.diff(self.pool.starts), -fitness, self.membership))
        sizes = np.bincount(self.membership)
        firsts = sizes.cumsum() - sizes
        broods = self._broods(fitness, sizes, fitness[order[firsts]])

        kinds = np.repeat(np.arange(len(sizes)), broods)
        draws = chance.random((5, len(kinds)))
        others = np.where(draws[0] < settings.interspecies, chance.permutation(kinds), kinds)
        breeders = np.ceil(sizes * settings.survival)
        mothers = order[firsts[kinds] + (draws[1] * breeders[kinds]).astype(int)]
        fathers = order[firsts[others] + (draws[2] * breeders[others]).astype(int)]
        fathers = np.where(draws[3] < settings.crossover, fathers, mothers)
        swapped = fitness[fathers] > fitness[mothers]
        mothers, fathers = np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)

        has_elite = (sizes >= settings.elite_species_size) | (fitness[order[firsts]] == fitness.max())
        has_elite &= broods > 0
        elites = (broods.cumsum() - broods)[has_elite]
        mothers[elites] = fathers[elites] = order[firsts[has_elite]]
        mutated = np.ones(len(kinds), bool)
        mutated[elites] = False

        representatives = order[firsts + (chance.random(len(sizes)) * sizes).astype(int)]
        self.species = self.species[broods > 0]
        self._replace_with(Matings(mothers, fathers, mutated, self._inherit_rates(mothers)), representatives[broods > 0])

    def _minimal_networks(self) -> Genomes:
        """No hidden nodes. With few inputs every output has them all; with many, a random few each."""
        inputs, outputs, count = self.frame.bias + 1, np.array(self.frame.outputs), self.settings.population
        links = inputs * len(outputs)
        kept = min(links, self.settings.start_links)
        chosen = np.sort([self.chance.choice(links, kept, replace=False) for _ in range(count)])
        weights = self.chance.normal(0, self.settings.weight_spread, (count, kept))
        return pool_of([genome_of(row % inputs, outputs[row // inputs], row_weights) for row, row_weights in zip(chosen, weights, strict=True)])

    def _broods(self, fitness: Numbers, sizes: Indices, bests: Numbers) -> Indices:
        """How many children each species gets: by shared fitness, and none if it has long stood still."""
        species = self.species
        species["idle"] = np.where(bests > species["best"], 0, species["idle"] + 1)
        species["best"] = np.maximum(species["best"], bests)
        alive = species["idle"] < self.settings.stagnation
        alive[np.argsort(-bests, kind="stable")[:_PROTECTED]] = True
        # Sharing by rank keeps one outlier, or the scale of a game's fitness, from deciding everything.
        ranks = np.searchsorted(np.sort(fitness), fitness, "right")
        shares = (np.bincount(self.membership, ranks) / sizes * alive)
        count, champion = self.settings.population, bests.argmax()
        bounds = np.rint(shares.cumsum() / shares.sum() * (count - 1)).astype(np.int64)
        broods = np.diff(bounds, prepend=0)
        broods[champion] += 1
        return broods

    def _inherit_rates(self, mothers: Indices) -> Numbers:
        drift = np.exp(self.settings.rate_drift * self.chance.standard_normal((len(mothers), len(Rate))))
        return np.clip(self.rates[mothers] * drift, self._usual_rates / _RATE_RANGE, self._usual_rates * _RATE_RANGE)

    def _replace_with(self, matings: Matings, representatives: Indices) -> None:
        settings, elders, known = self.settings, self.pool, len(representatives)
        self.pool, self.next_node = breed(elders, matings, self._odds, self.frame, self.next_node, self.chance)
        self.rates: Numbers = matings.rates
        kinds = np.empty(len(matings.mothers), np.int64)
        yardstick = Yardstick(settings.excess_cost, settings.disjoint_cost, settings.weight_cost, self.threshold)
        count = speciate(self.pool, elders, np.concatenate([representatives, kinds]), known, yardstick, kinds)

        species = np.zeros(count, self.species.dtype)
        species[:known] = self.species
        species["name"][known:], species["best"][known:] = np.arange(count - known) + self.species_born, -np.inf
        self.species_born += count - known
        living = np.bincount(kinds, minlength=count) > 0
        self.species = species[living]
        self.membership: Indices = (living.cumsum() - 1)[kinds]
        if settings.species:
            step = _THRESHOLD_STEP ** np.sign(len(self.species) - settings.species)
            self.threshold = float(np.clip(self.threshold * step, *_THRESHOLD_RANGE))
