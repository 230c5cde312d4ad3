"""A NEAT population: told the fitness of its genomes, it breeds the next generation."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.evolution.state import Count, Finite, Stored, Whole, require
from gpagents.games.records import Record, dtype_of
from gpagents.games.settings import Settings
from gpagents.networks.evolving.breeding import Breeder, Matings
from gpagents.networks.evolving.species import Yardstick, speciate
from gpagents.networks.genes import (
    MAX_NODE,
    Frame,
    Genome,
    Indices,
    StoredPool,
    pool_of,
    restored_pool,
    stored_pool,
)

Numbers = NDArray[np.float64]

POPULATION = 150

_RATE_RANGE = 4.0
"""A genome's own rates stay within this factor of the settings'."""
_THRESHOLD_STEP = 1.15
_THRESHOLD_RANGE = (0.01, 10_000.0)
_PROTECTED = 2
"""The best few species are never dropped for stagnation."""


class Species(Record):
    name: int
    best: float
    idle: int
    """Generations since `best` rose."""


def _ranks(values: Numbers) -> Numbers:
    """For each value, the share of the values that are no higher."""
    return np.searchsorted(np.sort(values), values, "right") / len(values)


class Population:
    threshold: Stored[Finite]
    _species_born: Stored[Count]
    _breeder: Stored[Breeder]

    def __init__(
        self,
        frame: Frame,
        settings: Settings,
        chance: Generator,
        size: int = POPULATION,
        max_links: int | None = None,
        founder: Genome | None = None,
    ) -> None:
        """Start from minimal networks, or from `founder` and its mutants."""
        self.settings, self.chance, self.size = settings, chance, size
        self._breeder = Breeder(frame, settings, chance, max_links, 0 if founder is None else len(founder))
        self.pool = self._breeder.minimal_networks(size) if founder is None else pool_of([founder])
        self._breeder.note_nodes(self.pool)
        self.threshold = settings["threshold"]
        self.species, self._species_born = np.zeros(0, dtype_of(Species)), 0
        self._replace_with(self._breeder.copies(len(self.pool.starts) - 1, size), np.zeros(0, np.int64))

    def advance(self, fitness: Numbers, novelty: Numbers | None = None) -> None:
        """Replace the generation by its offspring. Higher fitness is better; its scale and sign are free.

        Elitism and stagnation go by fitness alone. Parents are also chosen for `novelty`.
        """
        # Sort by species, then best first, then by fewest genes.
        lengths, sizes = np.diff(self.pool.starts), np.bincount(self.membership)
        firsts = sizes.cumsum() - sizes
        champions = np.lexsort((lengths, -fitness, self.membership))[firsts]
        appeal = self._appeal(fitness, novelty)
        order = np.lexsort((lengths, -appeal, self.membership))
        broods = self._broods(appeal, sizes, fitness[champions])
        mothers, fathers = self._couples(appeal, order, firsts, sizes, broods)

        has_elite = (sizes >= self.settings["elitism"]) | (fitness[champions] == fitness.max())
        has_elite &= broods > 0
        elites, mutated = (broods.cumsum() - broods)[has_elite], np.ones(self.size, bool)
        mothers[elites], fathers[elites], mutated[elites] = champions[has_elite], champions[has_elite], False

        representatives = order[firsts + (self.chance.random(len(sizes)) * sizes).astype(int)]
        self.species = self.species[broods > 0]
        matings = Matings(mothers, fathers, mutated, self._inherit_rates(mothers))
        self._replace_with(matings, representatives[broods > 0])

    def _appeal(self, fitness: Numbers, novelty: Numbers | None) -> Numbers:
        """A blend of ranks, so that neither an outlier nor the scale of fitness decides everything."""
        appeal = _ranks(fitness)
        if novelty is not None:
            appeal += self.settings["novelty"] * (_ranks(novelty) - appeal)
        return appeal

    def _broods(self, appeal: Numbers, sizes: Indices, bests: Numbers) -> Indices:
        """How many children each species gets: by shared fitness, and none if it has stagnated."""
        species = self.species
        species["idle"] = np.where(bests > species["best"], 0, species["idle"] + 1)
        species["best"] = np.maximum(species["best"], bests)
        alive = species["idle"] < self.settings["stagnation"]
        alive[np.argsort(-bests, kind="stable")[:_PROTECTED]] = True
        shares = (np.bincount(self.membership, appeal) / sizes * alive).cumsum()
        broods: Indices = np.diff(np.rint(shares / shares[-1] * (self.size - 1)).astype(np.int64), prepend=0)
        broods[bests.argmax()] += 1
        return broods

    def _couples(
        self, appeal: Numbers, order: Indices, firsts: Indices, sizes: Indices, broods: Indices
    ) -> tuple[Indices, Indices]:
        """Each child's better and other parent, drawn from the top of their species."""
        settings, draws = self.settings, self.chance.random((4, self.size))
        kinds = np.repeat(np.arange(len(sizes)), broods)
        others = np.where(draws[0] < settings["interspecies"], self.chance.permutation(kinds), kinds)
        breeders = np.ceil(sizes * settings["survival"])
        mothers = order[firsts[kinds] + (draws[1] * breeders[kinds]).astype(int)]
        fathers = order[firsts[others] + (draws[2] * breeders[others]).astype(int)]
        fathers = np.where(draws[3] < settings["crossover"], fathers, mothers)
        swapped = appeal[fathers] > appeal[mothers]
        return np.where(swapped, fathers, mothers), np.where(swapped, mothers, fathers)

    def _inherit_rates(self, mothers: Indices) -> Numbers:
        rates, usual = self.rates[mothers], self._breeder.rates
        rates *= np.exp(self.settings["rate_drift"] * self.chance.standard_normal(rates.shape))
        return np.clip(rates, usual / _RATE_RANGE, usual * _RATE_RANGE)

    def _replace_with(self, matings: Matings, representatives: Indices) -> None:
        settings, parents, known = self.settings, self.pool, len(representatives)
        self.pool = self._breeder.breed(parents, matings)
        self.rates: Numbers = matings.rates
        kinds = np.empty(self.size, np.int64)
        costs = (settings[name] for name in ("excess_cost", "disjoint_cost", "weight_cost"))
        yardstick = Yardstick._make(map(float, (*costs, self.threshold)))
        count = speciate(
            self.pool, parents, np.concatenate([representatives, kinds]), known, yardstick, kinds
        )

        species: NDArray[Any] = np.zeros(count, self.species.dtype)
        species[:known] = self.species
        species["name"][known:] = self._species_born + np.arange(count - known)
        species["best"][known:] = np.finfo(float).min
        self._species_born += count - known
        living = np.bincount(kinds, minlength=count) > 0
        self.species = species[living]
        self.membership: Indices = (living.cumsum() - 1)[kinds]
        if wanted := min(settings["species"], max(1, self.size // 5)):
            step = _THRESHOLD_STEP ** np.sign(len(self.species) - wanted)
            self.threshold = float(np.clip(self.threshold * step, *_THRESHOLD_RANGE))

    @property
    def _stored_pool(self) -> Stored[StoredPool]:
        return stored_pool(self.pool)

    @_stored_pool.setter
    def _stored_pool(self, stored: StoredPool) -> None:
        self.pool = restored_pool(stored, self._breeder.frame, self.size)

    @property
    def _stored_species(
        self,
    ) -> Stored[tuple[list[tuple[Whole, float, Whole]], list[Count], list[list[Finite]]]]:
        return self.species.tolist(), self.membership.tolist(), self.rates.tolist()

    @_stored_species.setter
    def _stored_species(self, stored: tuple[list[Any], list[int], list[list[float]]]) -> None:
        self.species = np.array(stored[0], self.species.dtype)
        self.membership = np.array(stored[1], np.int64).reshape(self.size)
        self.rates = np.array(stored[2], float).reshape(self.rates.shape)

    def check_state(self) -> None:
        require(np.array_equal(np.unique(self.membership), range(len(self.species))), "species lack members")
        require(
            self._breeder.frame.first_hidden <= self._breeder.next_node < MAX_NODE, "a node is out of range"
        )
        self._breeder.note_nodes(self.pool)
