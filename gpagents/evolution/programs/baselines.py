"""The methods that `auto` has to beat: the classic recipe, hill climbing and random search."""

from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.table import Results
from gpagents.evolution.method import Scores
from gpagents.evolution.programs.breeding import Breeder
from gpagents.evolution.programs.genome import Individual
from gpagents.games.state import Outcome

_RANK = attrgetter("fitness.wvalues")
_TOURNAMENT = 7
_CROSSOVER = 0.9
_STUCK_PENALTY = 5
"""In cells."""


class RandomSearch(Breeder):
    def equip(self, toolbox: Any) -> None:
        """Nothing is ever selected."""

    def breed(self, scores: Scores) -> list[Individual]:
        return [self.newcomer() for _ in range(self.size)]


class HillClimb(Breeder):
    """Mutates one parent, and moves to the best child that is no worse."""

    population_size = 50

    def equip(self, toolbox: Any) -> None:
        toolbox.register("select", lambda rivals, k: [max(rivals, key=lambda one: _RANK(one)[0])] * k)

    def breed(self, scores: Scores) -> list[Individual]:
        graded = list(map(self.grade, self.population, scores.fitness.mean(0).tolist()))
        self.kept = self.toolbox.select(graded + self.kept if scores.repeats else graded, 1)
        # On fresh cases the parent has to be scored again to be comparable.
        rivals = [] if scores.repeats else self.kept
        return [self.child(self.kept[0]) for _ in range(self.size - len(rivals))] + rivals


class Classic(Breeder):
    """Tournaments, one-point crossover and 2% mutation, on straight-line distance to the goal."""

    def equip(self, toolbox: Any) -> None:
        toolbox.register("select", self._tournaments)
        toolbox.register("mate", self.genome.mate_classically)
        toolbox.register("mutate", self.genome.mutate_classically)

    def _tournaments(self, rivals: list[Individual], count: int) -> list[Individual]:
        fitness = np.array([_RANK(one)[0] for one in rivals])
        drawn = np.random.default_rng(self.shop.random.getrandbits(63)).integers(
            len(rivals), size=(count, _TOURNAMENT)
        )
        return [rivals[index] for index in drawn[np.arange(count), fitness[drawn].argmax(1)].tolist()]

    def _fitness(self, level: int, results: Results, usual: NDArray[np.float64]) -> NDArray[np.float64]:
        game, world = self.problem.game, self.problem.arena.world(level)
        goal = self.problem.arena.levels[level].goal
        if game.classic_fitness:
            return game.classic_fitness(world, results)
        if goal is None:
            return usual
        away = np.linalg.norm(
            [results[axis] / game.scale - at for axis, at in zip("xyz", goal, strict=True)], axis=0
        )
        lost = -away - _STUCK_PENALTY * (results["outcome"] == Outcome.STUCK.value)
        won = results["outcome"] == Outcome.WON.value
        return np.asarray(np.where(won, 2 - results["frames"] / world.rules.time_limit, lost))

    def breed(self, scores: Scores) -> list[Individual]:
        levels = [case.level for case in scores.cases]
        fitness = np.mean(list(map(self._fitness, levels, scores.results, scores.fitness)), axis=0)
        graded = list(map(self.grade, self.population, fitness.tolist()))
        toolbox, children = self.toolbox, [max(graded, key=_RANK)]
        parents = toolbox.select(graded, 2 * (self.size - 1))
        for parent, partner in zip(parents[::2], parents[1::2], strict=True):
            child = toolbox.clone(parent)
            if self.random() < _CROSSOVER:
                child = toolbox.mate(child, toolbox.clone(partner))[0]
            child = toolbox.mutate(child)[0]
            if not self.admit(child, repeat=True):
                child = toolbox.clone(parent)
                child.size = parent.size
            children.append(child)
        return children
