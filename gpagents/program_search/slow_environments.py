"""Reflex programs for games whose frames are expensive, such as Gymnasium's, which score few candidates.

Sequences, waits and lights bring quick small gains that block the way to better programs. So search goes in
rounds: two grow pure decision trees, each from scratch, and the third gives the champion the whole language.
"""

from collections.abc import Sequence

import numpy as np

from gpagents.evolution.method import Problem, Scores
from gpagents.languages.operators import Op
from gpagents.languages.tokens import bundle, op_of
from gpagents.program_search.individuals import Individual
from gpagents.program_search.lexicase import Lexicase
from gpagents.program_search.operators import Offspring

_REMEMBERING = {Op.SEQUENCE, Op.WAIT, Op.LIGHT, Op.LIGHT_ON, Op.LIGHT_OFF}
_PATIENCE = 20
"""Generations without a new champion that end a round."""
_SPARE_CHILDREN, _SPARE_NEWCOMERS = 3, 20
"""How many are bred for each that is wanted, so that enough of them are decision trees."""


class SlowEnvironmentSearch(Lexicase):
    population_size = 100
    episodes = 4
    polishes = True

    @staticmethod
    def share(problem: Problem) -> float:
        return problem.game.frame_cost > 1

    def _generation_size(self) -> int:
        """Its spare children are sifted in plain Python."""
        return self.problem.settings.plain_population(super()._generation_size())

    @property
    def _trees_only(self) -> bool:
        return self.restarts.count % 3 < 2

    def offspring(
        self, parents: Sequence[Individual], survivors: Sequence[Individual] = (), newcomers: int = 0
    ) -> Offspring:
        if not self._trees_only or self.factory.ancestor:
            return super().offspring(parents, survivors, newcomers)
        spare = _SPARE_CHILDREN if parents else _SPARE_NEWCOMERS
        programs, sizes = super().offspring([*parents] * spare, survivors, newcomers * spare)
        bred = [programs.program(index) for index in range(len(sizes))]
        children = self.random.sample(range(len(survivors), len(bred)), len(bred) - len(survivors))
        children.sort(key=lambda index: not _REMEMBERING.isdisjoint(map(op_of, bred[index])))
        chosen = [*range(len(survivors)), *children[: len(parents) + newcomers]]
        return Offspring(bundle([bred[index] for index in chosen]), np.take(sizes, chosen))

    def breed(self, scores: Scores) -> Offspring:
        if self.restarts.is_due(0, _PATIENCE, crowned=scores.crowned) and self._trees_only:
            return self.first_population()
        from_scratch = self.restarts.count > 0 and self._trees_only
        return super().breed(scores._replace(champion=None) if from_scratch else scores)
