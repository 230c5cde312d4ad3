"""Refining programs for many levels or seeds, by racing children against their parents."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gpagents.evolution.method import Batch, Finish, Problem, Scores
from gpagents.evolution.settings import MAX_POPULATION
from gpagents.evolution.state import Count, Stored, Whole, require
from gpagents.languages.program import Program
from gpagents.program_search.individuals import Individual
from gpagents.program_search.lexicase import Lexicase, has_long_episodes
from gpagents.program_search.operators import Offspring
from gpagents.program_search.races import NO_PARENT, Elite, Race, Rules
from gpagents.program_search.variation.token_tables import Style

_HEATS = ((3, 0.4), (10, 0.125), (30, 0.035), (90, 0.0125))
_RULES = Rules(_HEATS, parsimony=0.0006, most_elites=30, min_distance=0.06)
_RULES_FOR_RULES = _RULES._replace(parsimony=0.001, most_elites=12)
_OPENINGS, _OPENING_LENGTH, _QUALIFIERS = 5, 8, 3
"""Rules start with so many separate lines of so many generations, and go on from the best few of each."""
_FIRST_DRAW = 5
"""Generations' worth of random programs from which rules start."""
_ELITES_IF_LONG = 6
"""Each elite plays every new pool whole, which takes much of the work where episodes are long."""
_SHARE_BY_RANK = 0.5
_GAIN = 0.02


def _standings(individuals: Sequence[Individual]) -> list[Elite]:
    return [Elite(one.scores, one.size) for one in individuals]


class Racing(Lexicase):
    crossover = 0.2
    rules = _RULES
    patience = 40
    """It starts afresh after at least so many generations without a gain of `_GAIN`."""
    wants_fresh_pools = False
    _champion: Stored[tuple[Whole, ...]] = ()
    _race: Stored[Race] = Race()

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if has_long_episodes(problem):
            self.rules = self.rules._replace(most_elites=_ELITES_IF_LONG)

    def select(self, population: list[Individual], count: int) -> list[Individual]:
        """Half from the few best, which come first, and half for being good where others aren't."""
        draws = np.random.default_rng(self.random.getrandbits(60))
        best = np.minimum(draws.geometric(0.4, int(_SHARE_BY_RANK * count)), len(population)) - 1
        return [population[rank] for rank in best.tolist()] + super().select(population, count - len(best))

    def ask(self) -> Batch:
        batch = super().ask()
        if not self._race.pool:
            return batch
        race = partial(self._race.run, self.rules, _standings(self.kept), self.population.sizes)
        return batch._replace(cases=self._race.first_heat(self.rules), race=race)

    def _update_elites(self, scores: Scores, finish: Finish) -> None:
        means = np.zeros(len(self.population.sizes))
        means[finish.candidates] = finish.fitness.mean(0)
        finishers = self.scored_individuals(scores, finish.candidates, means.tolist())
        for one, row in zip(finishers, finish.fitness.T.tolist(), strict=True):
            one.scores = row
        everyone = finishers + self.kept
        self.kept = [everyone[index] for index in self.rules.survivors(_standings(everyone))]

    def breed(self, scores: Scores) -> Offspring:
        if scores.finish:
            self._update_elites(scores, scores.finish)
            if (founders := self._next_line()) is not None:
                self.kept, self._race = founders, Race()
                if not founders:
                    return self.first_population()
        entrants = self._champion_if_new(scores)
        if (pool := scores.pool(fresh=self.wants_fresh_pools)) != self._race.pool:
            means = scores.fitness.mean(0)
            leaders = np.argsort(-means, kind="stable")[: self.rules.most_elites // 2].tolist()
            entrants += self.kept or self.scored_individuals(scores, leaders, means.tolist())
            self.kept = []
        parents = self.toolbox.select(self.kept, max(1, self.size - len(entrants))) if self.kept else []
        rank = {id(one): index for index, one in enumerate(self.kept)}
        order = self.random.sample(range(len(pool)), len(pool))
        self._race = Race(pool, order, [NO_PARENT] * len(entrants) + [rank[id(one)] for one in parents])
        return self.offspring(parents, entrants)

    def _next_line(self) -> list[Individual] | None:
        """Who replaces the elites: None while their line goes on, and nobody for a fresh start."""
        best = self.rules.merit(_standings(self.kept)[0])
        return [] if self.restarts.is_due(best, self.patience, _GAIN) else None

    def _champion_if_new(self, scores: Scores) -> list[Individual]:
        """The champion may come from another method, and then joins the elites."""
        if not isinstance(scores.champion, Program) or scores.champion.tokens == self._champion:
            return []
        self._champion = scores.champion.tokens
        return [self.operators.individual(self._champion)]

    def check_state(self) -> None:
        fits = self._race.fits(
            len(self.problem.arena.levels), _standings(self.kept), len(self.population.sizes)
        )
        require(fits, "a race doesn't match its pool or its runners")


class RuleRacing(Racing):
    """Races rows of rules, apart from the champion.

    Free programs soon find loops of timed presses, which win easy levels blind and lead no further. Rules
    have no timing to lean on, so they gain only by asking better questions.

    How far a line of rules gets is settled early, and by luck, so several short lines compete for a long one.
    On fixed episodes, the luckiest of thousands of children would keep out better ones, so pools are fresh.
    """

    style = Style.RULES
    extra_mutation_percent = 25
    crossover = 0.1
    rules = _RULES_FOR_RULES
    patience = 100
    wants_fresh_pools = True
    _age: Stored[Count] = 0
    """Generations since the first opening began."""
    _qualifiers: Stored[Sequence[Sequence[Whole]]] = ()

    @staticmethod
    def share(problem: Problem) -> float:
        words = problem.game.vocabulary
        if problem.single or not words.controls or problem.settings.agent != "lisp":
            return 0
        # Rules pay where a player reaches a goal by held controls alone, and seldom elsewhere.
        return 6 if problem.game.has_goal and not words.actions else 0.25

    def first_population(self) -> Offspring:
        return self.offspring([], newcomers=min(_FIRST_DRAW * self.size, MAX_POPULATION))

    def _next_line(self) -> list[Individual] | None:
        self._age += 1
        if self._age > _OPENINGS * _OPENING_LENGTH:
            if (founders := super()._next_line()) is not None:
                self._age = 0
            return founders
        if self._age % _OPENING_LENGTH:
            return None
        self._qualifiers = [*self._qualifiers, *(list(one.tokens) for one in self.kept[:_QUALIFIERS])]
        if self._age < _OPENINGS * _OPENING_LENGTH:
            return []
        founders, self._qualifiers = list(map(self.operators.individual, self._qualifiers)), ()
        return founders

    def check_state(self) -> None:
        super().check_state()
        for tokens in self._qualifiers:
            self.operators.adopt(tokens)

    def _champion_if_new(self, scores: Scores) -> list[Individual]:
        return []
