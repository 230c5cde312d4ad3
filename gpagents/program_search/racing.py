"""Refining programs for many levels or seeds: children race their parents over more and more cases.

A few cases are too noisy to tell a small gain, and all of them too expensive for every child. So the
elites are scored on a whole pool, and a child plays on only while it does well against its own parent.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Case
from gpagents.evolution.method import Batch, Finish, Play, Problem, Scores
from gpagents.evolution.state import Count, Stored, Whole, require
from gpagents.languages.program import Program
from gpagents.program_search.individuals import Individual
from gpagents.program_search.lexicase import Lexicase
from gpagents.program_search.operators import Offspring
from gpagents.program_search.variation.token_tables import Style

_HEATS = ((3, 0.4), (10, 0.125), (30, 0.035), (90, 0.0125))
"""After so many cases, this share of the children goes on. Those left after the last play the whole pool."""
_ELITES = 30
_FIRST_DRAW = 5
"""Generations' worth of random programs from which rules start."""
_PARSIMONY = 0.0006
_MIN_DISTANCE = 0.06
"""Elites differ by at least this much fitness on the average case, in units of the best one's mean."""
_SHARE_BY_RANK = 0.5
_PARENT_WEIGHT = 0.5
"""How much of its parent's fitness counts towards a child's place in a heat."""
_NEUTRAL = 0.15
"""The handicap of a child that has so far played just like its parent, and is no smaller."""
_PATIENCE, _GAIN = 40, 0.02
"""A race starts afresh after at least so many generations without this gain."""


def _merit(one: Individual) -> float:
    return float(one.fitness.wvalues[0] - _PARSIMONY * one.size)


class Racing(Lexicase):
    crossover = 0.2
    _champion: Stored[tuple[Whole, ...]] = ()
    _pool: Stored[Sequence[Case]] = ()
    _order: Stored[Sequence[Count]] = ()
    """Of the pool's cases in the coming race."""
    _parents: Stored[Sequence[Whole]] = ()
    """For each candidate, its parent among the elites; -1 for one that plays the pool without racing."""

    @staticmethod
    def share(problem: Problem) -> float:
        return not problem.single

    def select(self, population: list[Individual], count: int) -> list[Individual]:
        """Half from the few best, which come first, and half for being good where others aren't."""
        draws = np.random.default_rng(self.random.getrandbits(60))
        best = np.minimum(draws.geometric(0.4, int(_SHARE_BY_RANK * count)), len(population)) - 1
        return [population[rank] for rank in best.tolist()] + super().select(population, count - len(best))

    def ask(self) -> Batch:
        batch = super().ask()
        if not self._pool:
            return batch
        return batch._replace(cases=[self._pool[at] for at in self._order[: _HEATS[0][0]]], race=self._race)

    def _race(self, first_heat: NDArray[np.float64], play: Play) -> Finish:
        order, count = np.array(self._order), first_heat.shape[1]
        parents, sizes = np.array(self._parents[:count]), self.population.sizes[:count]
        theirs = np.array([*(one.scores for one in self.kept), np.zeros(len(order))]).T[order]
        growth = sizes - np.array([*(one.size for one in self.kept), 0])[parents]
        head_start = _PARENT_WEIGHT * np.array([*map(_merit, self.kept), 0])[parents] - _PARSIMONY * growth
        running, fitness = np.arange(count), first_heat
        for (_, share), next_heat in zip(
            _HEATS, [*(cases for cases, _ in _HEATS[1:]), len(order)], strict=True
        ):
            if len(fitness) == len(order):
                break
            leads = fitness - theirs[: len(fitness), parents[running]]
            neutral = ~leads.any(0) & (growth[running] >= 0)
            promise = (
                leads.mean(0) + head_start[running] - neutral * _NEUTRAL * len(fitness) / len(first_heat)
            )
            seeded = parents[running] < 0
            going_on = np.argsort(-np.where(seeded, np.inf, promise), kind="stable")
            going_on = going_on[: seeded.sum() + max(1, int(share * count))]
            running = running[going_on]
            more = play(running, [self._pool[at] for at in order[len(fitness) : next_heat]])
            fitness = np.vstack([fitness[:, going_on], more])
        best = np.argsort(-fitness.mean(0), kind="stable")
        return Finish(running[best].tolist(), self._pool, fitness[np.argsort(order)][:, best])

    def _update_elites(self, scores: Scores, finish: Finish) -> None:
        """Keep the best, but only one of any that behave much alike."""
        means = np.zeros(len(self.population.sizes))
        means[finish.candidates] = finish.fitness.mean(0)
        finishers = self.scored_individuals(scores, finish.candidates, means.tolist())
        for one, row in zip(finishers, finish.fitness.T.tolist(), strict=True):
            one.scores = row
        ranked = sorted(finishers + self.kept, key=_merit, reverse=True)
        table, kept = np.array([one.scores for one in ranked]), [0]
        for index in range(1, len(ranked)):
            if abs(table[kept] - table[index]).mean(1).min() > _MIN_DISTANCE * abs(table[0]).mean():
                kept.append(index)
        self.kept = [ranked[index] for index in kept[:_ELITES]]

    def breed(self, scores: Scores) -> Offspring:
        if scores.finish:
            self._update_elites(scores, scores.finish)
            # How far a line of programs gets is settled early, and by luck.
            if self.restarts.is_due(_merit(self.kept[0]), _PATIENCE, _GAIN):
                self.kept, self._pool, self._order, self._parents = [], (), (), ()
                return self.first_population()
        entrants = self._champion_if_new(scores)
        if (pool := scores.pool()) != self._pool:
            means = scores.fitness.mean(0)
            leaders = np.argsort(-means, kind="stable")[: _ELITES // 2].tolist()
            entrants += self.kept or self.scored_individuals(scores, leaders, means.tolist())
            self._pool, self.kept = pool, []
        parents = self.toolbox.select(self.kept, max(1, self.size - len(entrants))) if self.kept else []
        rank = {id(one): index for index, one in enumerate(self.kept)}
        self._parents = [-1] * len(entrants) + [rank[id(one)] for one in parents]
        self._order = self.random.sample(range(len(pool)), len(pool))
        return self.offspring(parents, entrants)

    def _champion_if_new(self, scores: Scores) -> list[Individual]:
        """The champion may come from another method, and then joins the elites."""
        if not isinstance(scores.champion, Program) or scores.champion.tokens == self._champion:
            return []
        self._champion = scores.champion.tokens
        return [self.operators.individual(self._champion)]

    def check_state(self) -> None:
        pool, levels = self._pool, range(len(self.problem.arena.levels))
        require(
            all(case.level in levels and 0 <= case.seed < 2**31 for case in pool)
            and sorted(self._order) == list(range(len(pool)))
            and all(len(one.scores) == len(pool) for one in self.kept)
            and all(-1 <= parent < len(self.kept) for parent in self._parents)
            and (not pool or len(self._parents) == len(self.population.sizes)),
            "a race doesn't match its pool or its runners",
        )


class RuleRacing(Racing):
    """Races rows of rules, apart from the champion.

    Free programs soon find loops of timed presses, which win easy levels blind and lead no further. Rules
    have no timing to lean on, so they gain only by asking better questions.
    """

    style = Style.RULES
    extra_mutation_percent = 25
    crossover = 0.1

    @staticmethod
    def share(problem: Problem) -> float:
        words = problem.game.vocabulary
        if problem.single or not words.controls or problem.settings.agent != "lisp":
            return 0
        # Rules pay where a player reaches a goal by held controls alone, and seldom elsewhere.
        return 6 if problem.game.has_goal and not words.actions else 0.25

    def first_population(self) -> Offspring:
        return self.offspring([], newcomers=_FIRST_DRAW * self.size)

    def _champion_if_new(self, scores: Scores) -> list[Individual]:
        return []
