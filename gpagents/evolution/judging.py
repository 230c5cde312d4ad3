"""Trials on all the levels, which decide who is champion and what counts as won."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.outcomes import EpisodeResult, describe
from gpagents.engine.table import Results, requests
from gpagents.evolution.fitness import Fitness
from gpagents.games.state import Outcome

TRIAL_SEEDS = 200
"""Shared among the levels that vary, each of which gets at least `_FEWEST_SEEDS`."""
FIRST_TRIAL_SEED = 2**30
"""Breeding uses seeds from 2**29 up to this, so neither meets the small seeds that people type."""
_FEWEST_SEEDS = 5
_MANY_FRAMES = 500_000_000
_PARSIMONY = 2e-5
"""The fitness that a champion must gain for each unit of size."""


@dataclass(frozen=True)
class Standing:
    """An agent's record over a whole trial."""

    agent: Agent
    impatient: bool
    """Whether episodes that looked stuck were ended early."""
    results: Results
    fitness: NDArray[np.float64]
    """Like `results`, one for each of the judge's cases."""
    won: NDArray[np.bool_]
    """For each level."""
    sure: bool
    """Whether every level is won, by more than luck where winning goes by a mean."""

    @cached_property
    def size(self) -> int:
        return self.agent.size

    @property
    def solved(self) -> int:
        return int(self.won.sum())


class Judge:
    """Holds agents to the first `count` levels of an arena: once each, or on many seeds if they vary."""

    def __init__(
        self,
        arena: Arena,
        fitness: Fitness,
        count: int | None = None,
        fresh: bool = False,
        only_seed: int | None = None,
    ) -> None:
        """A `fresh` judge uses seeds that the search's own judge never did."""
        self.arena, self.fitness = arena, fitness
        self.varies = [varies and only_seed is None for varies in arena.varies(count)]
        seeds = max(_FEWEST_SEEDS, TRIAL_SEEDS // max(1, sum(self.varies)))
        self.cases = [
            Case(
                level, FIRST_TRIAL_SEED + fresh * 2**29 + level * seeds + index if varies else only_seed or 0
            )
            for level, varies in enumerate(self.varies)
            for index in range(seeds if varies else 1)
        ]
        self._level_of = np.array([case.level for case in self.cases])
        order = np.random.default_rng(0).permutation(len(self.cases))
        self.heats = [np.sort(heat) for heat in np.split(order, [24, 72, 200]) if len(heat)]
        """The cases in a few random groups of growing size, so that a race can drop agents early."""

    def play(self, agents: Sequence[Agent], picked: NDArray[np.int64], impatient: bool) -> Results:
        cases = [self.cases[index] for index in picked]
        return self.arena.play(brain_of(agents), len(agents), cases, impatient)

    def try_agent(self, agent: Agent, impatient: bool = False) -> Standing:
        return self.standing(
            agent, self.play([agent], np.arange(len(self.cases)), impatient)[:, 0], impatient
        )

    def _cut_short(self, standing: Standing) -> NDArray[np.int64]:
        return np.flatnonzero(standing.impatient & (standing.results["outcome"] == Outcome.STUCK.value))

    def is_long_to_finish(self, standing: Standing) -> bool:
        """Whether `finished` may take many seconds, going by one level's time limit."""
        cases = self._cut_short(standing)
        limit = self.arena.world(self.cases[cases[0]].level).rules.time_limit if len(cases) else 0
        return bool(len(cases) * limit > _MANY_FRAMES)

    def finished(self, standing: Standing) -> Standing:
        """With the episodes that were ended as stuck played out, as `run` would."""
        if not len(cases := self._cut_short(standing)):
            return standing
        if self.is_long_to_finish(standing):
            message = "Playing %d episodes that look stuck up to their time limits, which takes a while..."
            logging.getLogger("gpagents").warning(message, len(cases))
        results = standing.results.copy()
        results[cases] = self.play([standing.agent], cases, impatient=False)[:, 0]
        return self.standing(standing.agent, results, impatient=False)

    def standing(self, agent: Agent, results: Results, impatient: bool) -> Standing:
        fitness = self.fitness(self.cases, results[:, None])[:, 0]
        target = self.arena.game.winning_mean
        if target is None:
            won = np.bincount(self._level_of, results["outcome"] != Outcome.WON.value) == 0
            return Standing(agent, impatient, results, fitness, won, bool(won.all()))
        counts = np.bincount(self._level_of)
        means = np.bincount(self._level_of, results["score"]) / counts
        spreads = np.bincount(self._level_of, (results["score"] - means[self._level_of]) ** 2) / counts
        sure = (means - 4 * np.sqrt(spreads / counts) >= target).all()
        return Standing(agent, impatient, results, fitness, means >= target, bool(sure))

    def fitness_on(self, standing: Standing, cases: Sequence[Case]) -> float | None:
        """An agent's mean fitness on these cases, if the trial holds them all."""
        known = dict(zip(self.cases, standing.fitness.tolist(), strict=True))
        return sum(map(known.__getitem__, cases)) / len(cases) if known.keys() >= set(cases) else None

    def merit(self, standing: Standing) -> tuple[bool, float, float]:
        """Orders agents: among those that win everything, the smaller, unless the user shaped fitness."""
        fitness = float(standing.fitness.mean())
        if standing.sure and not self.fitness.shaped:
            return True, -standing.size, fitness
        return standing.sure, fitness - _PARSIMONY * standing.size, -standing.size

    def race(self, agents: Sequence[Agent], champion: Standing, impatient: bool) -> Standing:
        """The best of `agents` and the champion. Agents that fall behind in a heat play no further."""
        results = requests(np.arange(len(agents)), np.zeros((len(self.cases), 1), np.int64))
        leads = np.zeros(results.shape)
        running, played = np.arange(len(agents)), np.zeros(0, np.int64)
        for heat in self.heats:
            cells = np.ix_(heat, running)
            results[cells] = self.play([agents[index] for index in running.tolist()], heat, impatient)
            leads[cells] = self.fitness([self.cases[index] for index in heat], results[cells])
            played = np.concatenate([played, heat])
            leads[cells] -= champion.fitness[heat, None]
            if len(played) == len(self.cases):
                break
            so_far = leads[np.ix_(played, running)]
            hopes = so_far.mean(0) + so_far.std(0) * math.sqrt(1 / len(played) - 1 / len(self.cases))
            best = np.argsort(-so_far.mean(0), kind="stable")[: max(1, len(running) // 2)]
            running = running[best[hopes[best] >= 0]]
            if not len(running):
                return champion
        finishers = [
            self.standing(agents[index], results[:, index].copy(), impatient) for index in running.tolist()
        ]
        return max([champion, *finishers], key=self.merit)

    def telling_episodes(self, standing: Standing) -> list[EpisodeResult]:
        """For each level, its episode of the least fitness."""
        order = np.lexsort((standing.fitness, self._level_of))
        worst = order[np.searchsorted(self._level_of[order], np.arange(len(self.varies)))]
        return [self._describe(standing, case) for case in worst]

    def worst_episode(self, standing: Standing) -> EpisodeResult:
        return self._describe(standing, int(standing.fitness.argmin()))

    def _describe(self, standing: Standing, case: int) -> EpisodeResult:
        return describe(self.arena.game, self.arena.levels[self.cases[case].level], standing.results[case])
