"""Reflex programs for many levels or seeds: lexicase selection on a fresh sample of them each generation."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.state import Finite, Stored
from gpagents.games.compiling import compiled, kernel
from gpagents.games.state import DICE_STEP, scramble
from gpagents.languages.program import Program
from gpagents.program_search.breeding import Breeder
from gpagents.program_search.individuals import Individual
from gpagents.program_search.latching import Latching
from gpagents.program_search.operators import Offspring

_ELITES, _FROM_CHAMPION, _NEWCOMERS = 0.05, 0.1, 0.03
"""Shares of a generation. The rest are children of parents picked by lexicase."""
_POPULATION_IF_LONG = 120
"""Where episodes are long, a budget covers few candidates, and more generations of fewer get further."""
_PATIENCE, _GAIN, _SMOOTHING = 30, 0.02, 8
"""Restart when the best fitness, smoothed over 8 generations, gains under 0.02 in 30."""


@compiled
def _narrow(fitness: NDArray[np.float64], pool: NDArray[np.int64], count: int) -> int:
    """Move the best of the pool's first `count` to its front, and return how many they are."""
    best, left = -np.inf, 0
    for at in range(count):
        best = max(best, fitness[pool[at]])
    for at in range(count):
        pool[left] = pool[at]
        left += fitness[pool[at]] >= best
    return left


@kernel
def pick_by_lexicase(
    fitness: NDArray[np.float64],
    sizes: NDArray[np.int64],
    seed: int,
    chosen: NDArray[np.int64],
) -> None:
    """For each pick, narrow the pool to the best on one case after another, in a new random order."""
    cases, count = fitness.shape
    order, pool = np.empty(cases, np.int64), np.empty(count, np.int64)
    leaders, leading = np.empty((cases, count), np.int64), np.empty(cases, np.int64)
    for case in range(cases):
        for at in range(count):
            leaders[case, at] = at
        order[case], leading[case] = case, _narrow(fitness[case], leaders[case], count)
    for pick in range(len(chosen)):
        left = 0
        for turn in range(cases):
            seed += DICE_STEP
            swap = turn + scramble(seed) % (cases - turn)
            order[turn], order[swap] = order[swap], order[turn]
            case = order[turn]
            if turn == 0:
                left = leading[case]
                for at in range(left):
                    pool[at] = leaders[case, at]
            else:
                left = _narrow(fitness[case], pool, left)
            if left == 1 and turn > 0:
                break
        seed += DICE_STEP
        first, second = pool[scramble(seed) % left], pool[scramble(seed + 1) % left]
        # Half of the ties go to the smaller of two, which holds bloat back and leaves room to grow.
        smaller = sizes[second] < sizes[first] and scramble(seed + 2) & 1
        chosen[pick] = second if smaller else first


def compile_selection() -> None:
    pick_by_lexicase(np.zeros((1, 1)), np.zeros(1, np.int64), 0, np.zeros(0, np.int64))


def has_long_episodes(problem: Problem) -> bool:
    return problem.game.hints.most_episodes < Lexicase.episodes


class Lexicase(Breeder):
    population_size = 400
    episodes = 10
    crossover = 0.3

    def __init__(self, problem: Problem) -> None:
        if has_long_episodes(problem):
            self.population_size = _POPULATION_IF_LONG
        super().__init__(problem)
        # Compiling now keeps it off the search's clock.
        compile_selection()

    @staticmethod
    def share(problem: Problem) -> float:
        # Where episodes are long, little can be spared for the long shots among the other parts.
        return (not problem.single) * (6 if has_long_episodes(problem) else 1)

    @cached_property
    def _latching(self) -> Latching:
        return Latching(self.operators, self.random, self.recipe.max_size)

    def offspring(
        self, parents: Sequence[Individual], survivors: Sequence[Individual] = (), newcomers: int = 0
    ) -> Offspring:
        bred = super().offspring(parents, survivors, newcomers)
        # A user's operators make all the children, and a slow game has no episodes to spare for long shots.
        if self._replaced or self.problem.game.frame_cost > 1 or not self._latching.suits:
            return bred
        return self._latching.mixed_into(bred, parents, len(survivors))

    def _pick(self, fitness: ArrayLike, sizes: ArrayLike, count: int) -> list[int]:
        chosen, seed = np.empty(count, np.int64), self.random.getrandbits(50)
        pick_by_lexicase(np.ascontiguousarray(fitness, np.float64), np.array(sizes, np.int64), seed, chosen)
        return list(chosen.tolist())

    def select(self, population: list[Individual], count: int) -> list[Individual]:
        chosen = self._pick(
            np.transpose([one.scores for one in population]), [one.size for one in population], count
        )
        return [population[index] for index in chosen]

    def _individuals(self, scores: Scores, picked: Sequence[int]) -> list[Individual]:
        distinct = list(set(picked))
        made = dict(
            zip(
                distinct,
                self.scored_individuals(scores, distinct, scores.fitness.mean(0).tolist()),
                strict=True,
            )
        )
        for one, row in zip(made.values(), scores.fitness.T[distinct].tolist(), strict=True):
            one.scores = row
        return [made[index] for index in picked]

    def breed(self, scores: Scores) -> Offspring:
        ranking = np.lexsort((self.population.sizes, -scores.fitness.mean(0)))
        survivors = self._individuals(scores, ranking[: int(_ELITES * self.size)].tolist())
        parents = []
        if isinstance(scores.champion, Program):
            survivors.append(self.operators.individual(scores.champion.tokens))
            parents += survivors[-1:] * int(_FROM_CHAMPION * self.size)
        newcomers = int(_NEWCOMERS * self.size)
        # This is `select` on arrays: few candidates are picked, so only those are made into individuals.
        count = self.size - len(survivors) - len(parents) - newcomers
        parents += self._individuals(scores, self._pick(scores.fitness, self.population.sizes, count))
        return self.offspring(parents, survivors, newcomers)


class Explorer(Lexicase):
    """Starts afresh when it stalls, and then ignores the champion until it has bred one itself."""

    _smoothed_best: Stored[Finite] = 0
    _follows_champion: Stored[bool] = True

    def breed(self, scores: Scores) -> Offspring:
        self._smoothed_best += (float(scores.fitness.mean(0).max()) - self._smoothed_best) / _SMOOTHING
        self._follows_champion |= scores.crowned
        if self.restarts.is_due(self._smoothed_best, _PATIENCE, _GAIN, scores.crowned):
            self._smoothed_best, self._follows_champion = 0, False
            return self.first_population()
        return super().breed(scores if self._follows_champion else scores._replace(champion=None))
