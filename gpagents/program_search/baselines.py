"""The methods that `auto` has to beat: the classic recipe, hill climbing and random search."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from deap import algorithms, gp, tools
from numpy.typing import NDArray

from gpagents.engine.runner import Results
from gpagents.evolution.method import Scores
from gpagents.games.state import Outcome
from gpagents.program_search.breeding import SELECTION, Breeder
from gpagents.program_search.individuals import Individual, Tree
from gpagents.program_search.operators import Offspring

_TOURNAMENT, _CROSSOVER, _MUTATION = 7, 0.9, 0.2
_STUCK_PENALTY = 5
"""In cells."""


class RandomSearch(Breeder):
    unused_operators = SELECTION | {"mate", "mutate", "clone"}

    def breed(self, scores: Scores) -> Offspring:
        return self.offspring([], newcomers=self.size)


class HillClimb(Breeder):
    """Mutates one parent, and moves to the best child that is no worse."""

    population_size = 50
    unused_operators = frozenset({"mate"})

    def breed(self, scores: Scores) -> Offspring:
        # The parent, if it was scored again, comes first; it is put last so that it loses ties.
        children = self.scored_individuals(
            scores, reversed(range(self.size)), scores.fitness.mean(0).tolist()
        )
        self.kept = self.toolbox.select(children + self.kept if scores.repeats else children, 1)
        survivors = [] if scores.repeats else self.kept
        return self.offspring(self.kept * (self.size - len(survivors)), survivors)


def _replace_lines(random_listing: Callable[[], Individual], listing: Individual) -> tuple[Individual]:
    """Uniform mutation of about one line. DEAP mutates numbers, so lines are numbered, with new ones last."""
    lines, count = [*listing, *random_listing()], len(listing)
    (numbers,) = tools.mutUniformInt(list(range(count)), count, len(lines) - 1, 1 / max(1, count))
    listing[:] = [lines[number] for number in numbers]
    return (listing,)


class Classic(Breeder):
    """DEAP's generational algorithm and operators, with one elite, on straight-line distance to the goal."""

    breeds_in_batches = False
    fingerprints = 0

    def register_defaults(self) -> None:
        toolbox, pset = self.toolbox, self.toolbox.pset
        toolbox.register("select", tools.selTournament, tournsize=_TOURNAMENT)
        if self.operators.language == "basic":
            toolbox.register("mate", tools.cxMessyOnePoint)
            toolbox.register("mutate", _replace_lines, toolbox.individual)
            return
        lowest = min(2, self.recipe.max_size // 10)
        toolbox.register(
            "individual", tools.initIterate, Tree, partial(gp.genHalfAndHalf, pset, lowest, lowest + 2)
        )
        toolbox.register("mate", gp.cxOnePoint)
        toolbox.register("mutate", gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=pset)

    def vary(self, parents: Sequence[Individual]) -> list[Any]:
        return list(algorithms.varAnd(parents, self.toolbox, _CROSSOVER, _MUTATION))

    def _fitness(self, level: int, results: Results, usual: NDArray[np.float64]) -> NDArray[np.float64]:
        game, world = self.problem.game, self.problem.arena.world(level)
        goal = self.problem.arena.levels[level].goal
        if game.hints.classic_fitness:
            return game.hints.classic_fitness(world, results)
        if goal is None:
            return usual
        away = np.linalg.norm(
            [results[axis] / game.scale - at for axis, at in zip("xyz", goal, strict=True)], axis=0
        )
        lost = -away - _STUCK_PENALTY * (results["outcome"] == Outcome.STUCK.value)
        won = results["outcome"] == Outcome.WON.value
        return np.asarray(np.where(won, 2 - results["frames"] / world.rules.time_limit, lost))

    def mean_fitness(self, scores: Scores) -> NDArray[np.float64]:
        levels = [case.level for case in scores.cases]
        return np.asarray(np.mean(list(map(self._fitness, levels, scores.results, scores.fitness)), axis=0))

    def breed(self, scores: Scores) -> Offspring:
        fitness = self.mean_fitness(scores)
        population = self.scored_individuals(scores, range(len(fitness)), fitness.tolist())
        return self.offspring(self.toolbox.select(population, self.size - 1), [population[fitness.argmax()]])
