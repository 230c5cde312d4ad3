"""Reflex programs for a single episode: an archive of the best program for each place reached."""

import numpy as np

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.state import Stored, Whole, require
from gpagents.program_search.breeding import Breeder
from gpagents.program_search.individuals import Individual
from gpagents.program_search.operators import Offspring

_CAPACITY = 200
_NEWCOMERS = 0.05
_HALF_WEIGHT_PICKS = 100
"""Picks after which a parent has half its first weight."""
_PATIENCE = 3000
"""Candidates without a gain, after which the search starts afresh."""
_SIZE_EXPONENT = 2
"""The power of its size that an elite's weight as a parent is divided by."""
_RANK_EXPONENT = 1.5
"""The same for its rank."""


class Archive(Breeder):
    population_size = 400
    crossover = 0.2
    _places: Stored[list[Whole]]
    """Of each of `kept`."""

    @staticmethod
    def share(problem: Problem) -> float:
        return 1

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._places = []

    def select(self, population: list[Individual], count: int) -> list[Individual]:
        """Favour the furthest elites, which come first, and those that have been tried least."""
        picks = np.array([one.picks for one in population])
        sizes = np.array([one.size for one in population])
        weights = np.cumsum(
            1
            / (
                np.arange(3, len(population) + 3) ** _RANK_EXPONENT
                * (1 + picks / _HALF_WEIGHT_PICKS)
                * sizes**_SIZE_EXPONENT
            )
        )
        chosen = np.searchsorted(weights, (np.arange(count) + self.random.random()) / count * weights[-1])
        for one, times in zip(population, np.bincount(chosen).tolist(), strict=False):
            one.picks += times
        return [population[at] for at in chosen.tolist()]

    def _add_to_archive(self, scores: Scores) -> None:
        """A candidate takes a place from one that is no better and no smaller, so that the elites drift."""
        places, fitness, sizes = scores.results["best_place"][0], scores.fitness[0], self.population.sizes
        order = np.lexsort((sizes, -fitness))
        best = order[np.unique(places[order], return_index=True)[1]]
        elites, winners = dict(zip(self._places, self.kept, strict=True)), {}
        for index, place, *merit in zip(
            best.tolist(), places[best].tolist(), fitness[best].tolist(), (-sizes[best]).tolist(), strict=True
        ):
            if place not in elites or tuple(merit) >= elites[place].fitness.wvalues:
                winners[place] = index
        for place, one in zip(
            winners, self.scored_individuals(scores, winners.values(), fitness.tolist()), strict=True
        ):
            if place in elites and one.fitness == elites[place].fitness:
                one.picks = elites[place].picks
            elites[place] = one
        self._places = sorted(elites, key=lambda place: elites[place].fitness.wvalues, reverse=True)[
            :_CAPACITY
        ]
        self.kept = [elites[place] for place in self._places]

    def breed(self, scores: Scores) -> Offspring:
        if self.restarts.is_due(float(scores.fitness.max()), _PATIENCE / self.size):
            self._places, self.kept = [], []
            return self.first_population()
        self._add_to_archive(scores)
        newcomers = int(_NEWCOMERS * self.size)
        return self.offspring(self.toolbox.select(self.kept, self.size - newcomers), newcomers=newcomers)

    def check_state(self) -> None:
        require(len(self._places) == len(self.kept), "the elites don't match their places")
