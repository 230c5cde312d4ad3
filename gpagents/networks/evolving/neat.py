"""NEAT as a method of search."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.state import Count, Stored, Whole
from gpagents.games.settings import Settings
from gpagents.networks.evolving.base import NetworkSearch
from gpagents.networks.evolving.population import POPULATION, Numbers, Population
from gpagents.networks.evolving.settings import NEAT, PAPER


def tuned_neat(problem: Problem) -> Settings:
    defaults = PAPER if problem.settings.method == "classic" else {}
    declared = [replace(setting, default=defaults.get(setting.name, setting.default)) for setting in NEAT]
    return problem.settings.tuned("neat", declared)


class Neat(NetworkSearch):
    _population: Stored[Population]

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, tuned_neat(problem))
        self.start()

    def start(self) -> None:
        search, founder = self.problem.settings, self.ancestor.genome() if self.ancestor else None
        size = search.population or POPULATION
        self._population = Population(
            self.interface.frame, self.settings, self.chance, size, search.max_size, founder
        )
        self.pool = self._population.pool
        self._endings: Counter[tuple[int, int]] = Counter()
        """How many episodes have ended at each level and place."""

    def species(self) -> Sequence[int]:
        sizes: list[int] = np.bincount(self._population.membership).tolist()
        return sizes

    def breed(self, scores: Scores) -> None:
        explores = self.problem.game.has_goal and self.settings["novelty"]
        self._population.advance(scores.fitness.mean(0), self._rarity(scores) if explores else None)
        self.pool = self._population.pool

    def _rarity(self, scores: Scores) -> Numbers:
        rarity = np.zeros(scores.fitness.shape[1])
        for case, places in zip(scores.cases, scores.results["place"].tolist(), strict=True):
            totals = Counter(places)
            for place, count in totals.items():
                totals[place] = self._endings[case.level, place] = self._endings[case.level, place] + count
            rarity += np.array([*map(totals.__getitem__, places)]) ** -0.5
        return rarity

    @property
    def _ending_counts(self) -> Stored[list[tuple[Count, Whole, Count]]]:
        return [(*ending, count) for ending, count in self._endings.items()]

    @_ending_counts.setter
    def _ending_counts(self, stored: list[tuple[int, int, int]]) -> None:
        self._endings = Counter({(level, place): count for level, place, count in stored})

    def check_state(self) -> None:
        self.pool = self._population.pool
