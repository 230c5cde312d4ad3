"""Reflex programs for a single episode: an archive of the best program for each place reached."""

import os
from typing import Any

import numpy as np

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.programs.breeding import Breeder
from gpagents.evolution.programs.genome import Individual

_CAPACITY = 400
_CROSSOVER = float(os.environ.get("CX", 0.2))
_NEWCOMERS = float(os.environ.get("NEW", 0.05))
_GREED = float(os.environ.get("GREED", 1.0))
_FATIGUE = float(os.environ.get("FAT", 100))
"""Picks after which a parent has half its first weight."""
_AGAIN = float(os.environ.get("AGAIN", 0.35))
_RESTART = int(os.environ.get("RESTART", 1000000))


class Archive(Breeder):
    population_size = 200

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._places: list[int] = []
        """Of each of `kept`."""
        self._stale = 0
        """Candidates since the archive's best fitness last rose."""

    def equip(self, toolbox: Any) -> None:
        toolbox.register("select", self._frontier)

    def _frontier(self, elites: list[Individual], count: int) -> list[Individual]:
        """Favour the furthest elites, which come first, and those that have been tried least."""
        picks = np.array([one.picks for one in elites])
        weights = np.cumsum(1 / (np.arange(3, len(elites) + 3) ** _GREED * (1 + picks / _FATIGUE)))
        evenly = (np.arange(count) + self.random()) / count
        chosen = [elites[at] for at in np.searchsorted(weights, evenly * weights[-1]).tolist()]
        for one in chosen:
            one.picks += 1
        return chosen

    def _file(self, scores: Scores) -> None:
        elites = dict(zip(self._places, self.kept, strict=True))
        places, fitnesses = scores.results["best_place"][0].tolist(), scores.fitness[0].tolist()
        for one, place, fitness in zip(self.population, places, fitnesses, strict=True):
            holder = elites.get(place)
            if holder is None or (fitness, -one.size) > holder.fitness.wvalues:
                elites[place] = self.grade(one, fitness)
            elif (fitness, -one.size) == holder.fitness.wvalues:
                elites[place], one.picks = self.grade(one, fitness), holder.picks
        order = sorted(elites, key=lambda place: elites[place].fitness.wvalues, reverse=True)
        self._places = order[:_CAPACITY]
        self.kept = [elites[place] for place in self._places]

    def breed(self, scores: Scores) -> list[Individual]:
        best = self.kept[0].fitness.wvalues[0] if self.kept else -np.inf
        self._file(scores)
        self._stale = 0 if self.kept[0].fitness.wvalues[0] > best else self._stale + self.size
        if self._stale > _RESTART:
            self._places, self.kept, self._stale = [], [], 0
            return [self.newcomer() for _ in range(self.size)]
        newcomers = int(_NEWCOMERS * self.size)
        parents = self.toolbox.select(self.kept, self.size - newcomers)
        random, pick = self.random, self.genome.pick
        children = [
            self.child(one, pick(parents) if random() < _CROSSOVER else None, _AGAIN) for one in parents
        ]
        return children + [self.newcomer() for _ in range(newcomers)]

    def save(self) -> dict[str, Any]:
        return {**super().save(), "places": self._places, "stale": self._stale}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        self._places, self._stale = list(saved["places"]), int(saved["stale"])
