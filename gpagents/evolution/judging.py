"""Trials on all the levels, which decide who is champion."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from gpagents.agents import Agent, brain_of, looks_ahead, play_agents
from gpagents.engine.arena import Arena, Case
from gpagents.engine.outcomes import EpisodeResult
from gpagents.engine.runner import Results, requests
from gpagents.evolution import steadying
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.seeds import exam_seeds, seeds_a_level, slip_seeds_a_level, trial_seeds
from gpagents.evolution.standing import Standing, graded
from gpagents.games.state import NEVER

_MORE_SEEDS = 10
_PARSIMONY = 2e-5
"""The fitness that a champion must gain for each unit of size."""


def slip_cases(levels: int, first_seed: int, slip: float) -> list[Case]:
    seeds = range(first_seed, first_seed + slip_seeds_a_level(levels)) if slip else ()
    return [Case(level, seed, slip) for level in range(levels) for seed in seeds]


class Judge:
    """Tries agents on the first `count` levels of an arena: once each, or on many seeds if they vary."""

    def __init__(
        self,
        arena: Arena,
        fitness: Fitness,
        count: int | None = None,
        fresh: bool = False,
        only_seeds: Sequence[int] | None = None,
        seed: int = 0,
        hard_cases: Sequence[Case] = (),
        slip: float = 0,
    ) -> None:
        """Seeds are `only_seeds`, or derive from the run's `seed`. A `fresh` judge uses the final exam's.

        With a `slip`, each level is also played on some seeds with that.
        """
        self.arena, self.fitness, self.hard_cases, self.slip = arena, fitness, hard_cases, slip
        varies = arena.varies(count)
        slow_frames = int(arena.world(0).rules.time_limit) if arena.game.frame_cost > 1 and not fresh else 0
        wanted = seeds_a_level(sum(varies), slow_frames)
        self.seeds = only_seeds or (exam_seeds if fresh else trial_seeds)(seed)[:wanted]
        self.varies = [one and len(self.seeds) > 1 for one in varies]
        lone = self.seeds if len(self.seeds) == 1 else [0]
        usual = (
            Case(level, one)
            for level, many in enumerate(self.varies)
            for one in (self.seeds if many else lone)
        )
        self.cases = sorted({*usual, *hard_cases, *slip_cases(len(varies), self.seeds[0], slip)})
        order = np.random.default_rng(0).permutation(len(self.cases))
        self.heats = [np.sort(heat) for heat in np.split(order, [24, 72, 200]) if len(heat)]
        """The cases in a few random groups of growing size, so that a race can drop agents early."""

    def with_cases(self, more: Iterable[Case]) -> "Judge":
        hard = [*self.hard_cases, *more]
        return Judge(
            self.arena, self.fitness, len(self.varies), only_seeds=self.seeds, hard_cases=hard, slip=self.slip
        )

    def without_slips(self) -> "Judge":
        return Judge(
            self.arena, self.fitness, len(self.varies), only_seeds=self.seeds, hard_cases=self.hard_cases
        )

    @property
    def many_seeds(self) -> range:
        """Its own seeds and more, to find the rare ones that an agent loses."""
        return range(self.seeds[0], self.seeds[0] + _MORE_SEEDS * len(self.seeds))

    @property
    def may_miss_losses(self) -> bool:
        return any(self.varies) and self.arena.game.winning_mean is None

    def try_agent(self, agent: Agent, patience: int = NEVER) -> Standing:
        """If the arena is stopped, what is left counts as not played."""
        results = self.arena.play(brain_of([agent]), 1, self.cases, patience, or_until_stopped=True)
        return self.standing(agent, results[:, 0], patience)

    def standing(self, agent: Agent, results: Results, patience: int) -> Standing:
        return graded(agent, patience, self.cases, results, self.fitness)

    def fitness_on(self, standing: Standing, cases: Sequence[Case]) -> float | None:
        """An agent's mean fitness on these cases, if the trial holds them all."""
        known = dict(zip(self.cases, standing.fitness.tolist(), strict=True))
        return sum(map(known.__getitem__, cases)) / len(cases) if known.keys() >= set(cases) else None

    def merit(self, standing: Standing) -> tuple[float, ...]:
        """Orders agents by levels won, then by fitness, and winners of everything by size.

        Under slips, winners go first by steadiness, and then by doing without look-ahead.
        Where the user shaped fitness, that comes before all but winning everything.
        """
        fitness, shaped = float(standing.fitness.mean()), self.fitness.shaped
        if standing.wins_all_levels and not shaped:
            is_plain = not looks_ahead(standing.agent)
            return True, standing.solved, steadying.worth(standing), is_plain, -standing.size, fitness
        return (
            standing.wins_all_levels,
            standing.solved * (not shaped),
            fitness - _PARSIMONY * standing.size,
            -standing.size,
        )

    def race(self, agents: Sequence[Agent], champion: Standing, patience: int) -> list[Standing]:
        """The agents that finish the trial. Those that fall behind the champion in a heat play no further."""
        results = requests(np.arange(len(agents)), np.zeros((len(self.cases), 1), np.int64))
        leads = np.zeros(results.shape)
        running, played = np.arange(len(agents)), np.zeros(0, np.int64)
        for heat in self.heats:
            cells, cases = np.ix_(heat, running), [self.cases[index] for index in heat]
            results[cells] = play_agents(
                self.arena, [agents[index] for index in running.tolist()], cases, patience
            )
            leads[cells] = self.fitness(cases, results[cells])
            played = np.concatenate([played, heat])
            leads[cells] -= champion.fitness[heat, None]
            if len(played) == len(self.cases):
                break
            so_far = leads[np.ix_(played, running)]
            hopes = so_far.mean(0) + so_far.std(0) * math.sqrt(1 / len(played) - 1 / len(self.cases))
            best = np.argsort(-so_far.mean(0), kind="stable")[: max(1, len(running) // 2)]
            running = running[best[hopes[best] >= 0]]
            if not len(running):
                return []
        return [
            self.standing(agents[index], results[:, index].copy(), patience) for index in running.tolist()
        ]

    def worst_result(self, standing: Standing) -> EpisodeResult:
        return standing.level_result(self.arena, int(standing.fitness.argmin()))
