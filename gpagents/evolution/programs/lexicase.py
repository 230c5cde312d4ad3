"""Reflex programs for many levels or seeds: lexicase selection on a fresh sample of them each generation."""

import os

import numpy as np
from numpy.typing import NDArray

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.programs.breeding import Breeder
from gpagents.evolution.programs.genome import Brood
from gpagents.evolution.programs.individuals import Individual
from gpagents.games.compiling import kernel
from gpagents.games.state import scramble
from gpagents.languages.program import Program

_CROSSOVER = float(os.environ.get("CX", 0.3))
_NEWCOMERS = 0.03
_FROM_CHAMPION = float(os.environ.get("CH", 0.1))
_ELITES = float(os.environ.get("EL", 0.05))
_EPS = float(os.environ.get("EPS", 0.0))
_SIZE_TIES = float(os.environ.get("ST", 0.5))
_AGAIN = int(os.environ.get("AGAIN", 35))


@kernel
def pick_by_lexicase(
    fitness: NDArray[np.float64],
    slack: NDArray[np.float64],
    sizes: NDArray[np.int64],
    by_size: float,
    seed: int,
    chosen: NDArray[np.int64],
) -> None:
    """For each pick, narrow the field to the best on one case after another, in a new random order."""
    cases, count = fitness.shape
    leaders = [np.flatnonzero(fitness[case] >= fitness[case].max() - slack[case]) for case in range(cases)]
    order, field = np.arange(cases), np.empty(count, np.int64)
    for pick in range(len(chosen)):
        left = 0
        for turn in range(cases):
            seed += 0x3779B97F
            swap = turn + scramble(seed) % (cases - turn)
            order[turn], order[swap] = order[swap], order[turn]
            case = order[turn]
            if turn == 0:
                left = len(leaders[case])
                for at in range(left):
                    field[at] = leaders[case][at]
                continue
            best = -np.inf
            for at in range(left):
                best = max(best, fitness[case, field[at]])
            contested, left = left, 0
            for at in range(contested):
                field[left] = field[at]
                left += fitness[case, field[at]] >= best - slack[case]
            if left == 1:
                break
        seed += 0x3779B97F
        first, second = field[scramble(seed) % left], field[scramble(seed + 1) % left]
        smaller = sizes[second] < sizes[first] and scramble(seed + 2) < by_size * 2**31
        chosen[pick] = second if smaller else first


class Lexicase(Breeder):
    population_size = 400
    episodes = 10
    crossover = _CROSSOVER
    again = _AGAIN

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # Compiling now keeps it off the search's clock.
        pick_by_lexicase(np.zeros((1, 1)), np.zeros(1), np.zeros(1, np.int64), 0.0, 0, np.zeros(0, np.int64))

    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        fitness = np.ascontiguousarray(np.array([one.scores for one in rivals], np.float64).T)
        slack = _EPS * np.median(abs(fitness - np.median(fitness, axis=1, keepdims=True)), axis=1)
        sizes, chosen = np.array([one.size for one in rivals], np.int64), np.empty(count, np.int64)
        pick_by_lexicase(fitness, slack, sizes, _SIZE_TIES, self.random.getrandbits(50), chosen)
        return [rivals[index] for index in chosen.tolist()]

    def breed(self, scores: Scores) -> Brood:
        rivals = self.graded(scores, range(self.size), scores.fitness.mean(0).tolist())
        for one, row in zip(rivals, scores.fitness.T.tolist(), strict=True):
            one.scores = row
        survivors = sorted(rivals, key=lambda one: one.fitness.wvalues, reverse=True)[
            : int(_ELITES * self.size)
        ]
        parents = []
        if isinstance(scores.champion, Program):
            survivors.append(self.genome.individual(scores.champion.tokens))
            parents += survivors[-1:] * int(_FROM_CHAMPION * self.size)
        newcomers = int(_NEWCOMERS * self.size)
        parents += self.toolbox.select(rivals, self.size - len(survivors) - len(parents) - newcomers)
        return self.offspring(parents, survivors, newcomers)
