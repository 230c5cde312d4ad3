"""Reflex programs for many levels or seeds: lexicase selection on a fresh sample of them each generation."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.programs.breeding import Breeder
from gpagents.evolution.programs.genome import Brood
from gpagents.evolution.programs.individuals import Individual
from gpagents.games.compiling import kernel
from gpagents.games.state import scramble
from gpagents.languages.program import Program

_ELITES, _FROM_CHAMPION, _NEWCOMERS = 0.05, 0.1, 0.03
"""Shares of a generation. The rest are children of parents picked by lexicase."""
_PATIENCE, _GAIN, _SMOOTHING = 30, 0.02, 8
"""An explorer starts afresh after so many generations without this gain, in a mean over about so many."""


@kernel
def pick_by_lexicase(
    fitness: NDArray[np.float64],
    sizes: NDArray[np.int64],
    seed: int,
    chosen: NDArray[np.int64],
) -> None:
    """For each pick, narrow the field to the best on one case after another, in a new random order."""
    cases, count = fitness.shape
    leaders = [np.flatnonzero(fitness[case] >= fitness[case].max()) for case in range(cases)]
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
                left += fitness[case, field[at]] >= best
            if left == 1:
                break
        seed += 0x3779B97F
        first, second = field[scramble(seed) % left], field[scramble(seed + 1) % left]
        # Half of the ties go to the smaller of two, which holds bloat back and leaves room to grow.
        smaller = sizes[second] < sizes[first] and scramble(seed + 2) & 1
        chosen[pick] = second if smaller else first


def compile_selection() -> None:
    pick_by_lexicase(np.zeros((1, 1)), np.zeros(1, np.int64), 0, np.zeros(0, np.int64))


class Lexicase(Breeder):
    population_size = 400
    episodes = 10
    crossover = 0.3

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # Compiling now keeps it off the search's clock.
        compile_selection()

    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        fitness = np.ascontiguousarray(np.array([one.scores for one in rivals], np.float64).T)
        sizes, chosen = np.array([one.size for one in rivals], np.int64), np.empty(count, np.int64)
        pick_by_lexicase(fitness, sizes, self.random.getrandbits(50), chosen)
        return [rivals[index] for index in chosen.tolist()]

    def breed(self, scores: Scores) -> Brood:
        rivals = self.graded(scores, range(self.size), scores.fitness.mean(0).tolist())
        for one, row in zip(rivals, scores.fitness.T.tolist(), strict=True):
            one.scores = row
        ranked = sorted(rivals, key=lambda one: one.fitness.wvalues, reverse=True)
        survivors = ranked[: int(_ELITES * self.size)]
        parents = []
        if isinstance(scores.champion, Program):
            survivors.append(self.genome.individual(scores.champion.tokens))
            parents += survivors[-1:] * int(_FROM_CHAMPION * self.size)
        newcomers = int(_NEWCOMERS * self.size)
        parents += self.toolbox.select(rivals, self.size - len(survivors) - len(parents) - newcomers)
        return self.offspring(parents, survivors, newcomers)


@dataclass
class _Lineage:
    level: float = 0
    """The best fitness of recent generations, smoothed."""
    record: float = 0
    stalled: int = 0
    has_won: bool = False
    """Whether it has bred a champion."""


class Explorer(Lexicase):
    """Starts afresh when it stalls, and ignores the champion until it has bred one, to find other basins."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._lineage = _Lineage(has_won=True)

    def breed(self, scores: Scores) -> Brood:
        now = self._lineage
        now.level += (float(scores.fitness.mean(0).max()) - now.level) / _SMOOTHING
        now.stalled = 0 if scores.crowned or now.level > now.record + _GAIN else now.stalled + 1
        now.record, now.has_won = now.record if now.stalled else now.level, now.has_won or scores.crowned
        if now.stalled > _PATIENCE:
            self._lineage = _Lineage()
            return self.first_population()
        return super().breed(scores if now.has_won else scores._replace(champion=None))

    def save(self) -> dict[str, Any]:
        return {**super().save(), "lineage": asdict(self._lineage)}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        self._lineage = _Lineage(**saved["lineage"])
