"""Reflex programs for games whose frames are dear, such as Gymnasium's, where a minute buys few candidates.

Sequences, waits and lights bring quick small gains that block the way to better programs. So search goes in
rounds: two grow pure decision trees, each from scratch, and the third gives the champion the whole language.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gpagents.evolution.method import Problem, Scores
from gpagents.evolution.restoring import restored
from gpagents.languages.operators import Op
from gpagents.languages.tokens import bundle, op_of
from gpagents.program_search.individuals import Individual
from gpagents.program_search.lexicase import Lexicase
from gpagents.program_search.operators import Offspring

_REMEMBERING = {Op.SEQUENCE, Op.WAIT, Op.LIGHT, Op.LIGHT_ON, Op.LIGHT_OFF}
_PATIENCE = 20
"""Generations without a new champion that end the first round. Each later round gets a quarter more."""
_SPARE_CHILDREN, _SPARE_NEWCOMERS = 3, 20
"""How many are bred for each that is wanted, so that enough of them are decision trees."""


@dataclass
class _Round:
    number: int = 0
    stalled: int = 0

    @property
    def trees_only(self) -> bool:
        return self.number % 3 < 2


class SlowEnvironmentSearch(Lexicase):
    population_size = 100
    episodes = 4

    def __init__(self, problem: Problem) -> None:
        self._round = _Round()
        super().__init__(problem)

    def offspring(
        self, parents: Sequence[Individual], survivors: Sequence[Individual] = (), newcomers: int = 0
    ) -> Offspring:
        if not self._round.trees_only or self.factory.ancestor:
            return super().offspring(parents, survivors, newcomers)
        spare = _SPARE_CHILDREN if parents else _SPARE_NEWCOMERS
        programs, sizes = super().offspring([*parents] * spare, survivors, newcomers * spare)
        bred = [programs.program(index) for index in range(len(sizes))]
        children = self.random.sample(range(len(survivors), len(bred)), len(bred) - len(survivors))
        children.sort(key=lambda index: not _REMEMBERING.isdisjoint(map(op_of, bred[index])))
        chosen = [*range(len(survivors)), *children[: len(parents) + newcomers]]
        return Offspring(bundle([bred[index] for index in chosen]), np.take(sizes, chosen))

    def breed(self, scores: Scores) -> Offspring:
        now = self._round
        now.stalled = 0 if scores.crowned else now.stalled + 1
        if now.stalled > _PATIENCE * (1 + now.number / 4):
            now.number, now.stalled = now.number + 1, 0
            if now.trees_only:
                return self.first_population()
        from_scratch = now.number > 0 and now.trees_only
        return super().breed(scores._replace(champion=None) if from_scratch else scores)

    def save(self) -> dict[str, Any]:
        return {**super().save(), "round": asdict(self._round)}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        self._round = restored(_Round, saved["round"])
