"""The methods that `auto` has to beat: the classic recipe, hill climbing and random search."""

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.runner import Results
from gpagents.evolution.method import Scores
from gpagents.games.state import Outcome
from gpagents.program_search.breeding import Breeder
from gpagents.program_search.individuals import Individual
from gpagents.program_search.operators import Offspring
from gpagents.program_search.variation.token_tables import Style

_TOURNAMENT = 7
_STUCK_PENALTY = 5
"""In cells."""


class RandomSearch(Breeder):
    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        return []

    def breed(self, scores: Scores) -> Offspring:
        return self.offspring([], newcomers=self.size)


class HillClimb(Breeder):
    """Mutates one parent, and moves to the best child that is no worse."""

    population_size = 50

    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        return [max(rivals, key=lambda one: one.fitness.wvalues[0])] * count

    def breed(self, scores: Scores) -> Offspring:
        # The parent, if it was scored again, comes first; it is put last so that it loses ties.
        children = self.graded(scores, reversed(range(self.size)), scores.fitness.mean(0).tolist())
        self.kept = self.toolbox.select(children + self.kept if scores.repeats else children, 1)
        survivors = [] if scores.repeats else self.kept
        return self.offspring(self.kept * (self.size - len(survivors)), survivors)


class Classic(Breeder):
    """Tournaments, one-point crossover and 2% mutation, on straight-line distance to the goal."""

    crossover = 0.9
    style = Style.CLASSIC

    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        fitness = np.array([one.fitness.wvalues[0] for one in rivals])
        drawn = np.random.default_rng(self.random.getrandbits(60)).integers(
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

    def breed(self, scores: Scores) -> Offspring:
        levels = [case.level for case in scores.cases]
        fitness = np.mean(list(map(self._fitness, levels, scores.results, scores.fitness)), axis=0)
        rivals = self.graded(scores, range(self.size), fitness.tolist())
        return self.offspring(self.toolbox.select(rivals, self.size - 1), [rivals[fitness.argmax()]])
