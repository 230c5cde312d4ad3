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
from gpagents.evolution.seeds import exam_seeds, extra_seeds_a_level, seeds_a_level, trial_seeds
from gpagents.evolution.standing import Standing, graded
from gpagents.games.state import NEVER

_MORE_SEEDS = 10
_PARSIMONY = 2e-5
"""The fitness that a champion must gain for each unit of size."""


def slip_cases(levels: int, first_seed: int, slip: float) -> list[Case]:
    seeds = range(first_seed, first_seed + extra_seeds_a_level(levels)) if slip else ()
    return [Case(level, seed, slip) for level in range(levels) for seed in seeds]


def _handicap_cases(arena: Arena, levels: int, first_seed: int) -> list[Case]:
    seeds = range(first_seed, first_seed + extra_seeds_a_level(levels))
    copies = range(levels, 2 * levels)
    return [
        Case(copy, seed) for copy in copies for seed in (seeds if arena.world(copy).rules.varies else [0])
    ]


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
        has_handicap: bool = False,
    ) -> None:
        """Seeds are `only_seeds`, or derive from the run's `seed`. A `fresh` judge uses the final exam's.

        With a `slip`, each level is also played on some seeds with that. If it `has_handicap`, so are the
        arena's next `count` levels, which are harder copies.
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
        self.has_handicap = has_handicap
        self._first_copy = len(varies) if has_handicap else NEVER
        harder = _handicap_cases(arena, len(varies), self.seeds[0]) if has_handicap else []
        self.cases = sorted({*usual, *hard_cases, *slip_cases(len(varies), self.seeds[0], slip), *harder})
        order = np.random.default_rng(0).permutation(len(self.cases))
        # The harder cases go first, as they tell agents apart soonest.
        order = order[np.argsort(order < len(self.cases) - len(harder), kind="stable")]
        self.heats = [np.sort(heat) for heat in np.split(order, [24, 72, 200]) if len(heat)]
        """The cases in a few random groups of growing size, so that a race can drop agents early."""

    def with_cases(self, more: Iterable[Case]) -> "Judge":
        return self._with([*self.hard_cases, *more], self.slip)

    def without_slips(self) -> "Judge":
        return self._with(self.hard_cases, 0)

    def _with(self, hard_cases: Sequence[Case], slip: float) -> "Judge":
        return Judge(
            self.arena,
            self.fitness,
            len(self.varies),
            only_seeds=self.seeds,
            hard_cases=hard_cases,
            slip=slip,
            has_handicap=self.has_handicap,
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
        return graded(agent, patience, self.cases, results, self.fitness, self._first_copy)

    def fitness_on(self, standing: Standing, cases: Sequence[Case]) -> float | None:
        """An agent's mean fitness on these cases, if the trial holds them all."""
        known = dict(zip(self.cases, standing.fitness.tolist(), strict=True))
        return sum(map(known.__getitem__, cases)) / len(cases) if known.keys() >= set(cases) else None

    def merit(self, standing: Standing) -> tuple[float, ...]:
        """Orders agents by levels won, then by fitness, and winners of everything by size.

        Under slips, winners go first by steadiness, and then by doing without look-ahead.
        Where the user shaped fitness, that comes before all but winning everything. So it does with a
        handicap, since among good agents one more win on the levels as they are is mostly luck.
        """
        fitness, shaped = float(standing.fitness.mean()), self.fitness.shaped
        if standing.wins_all_levels and not shaped:
            is_plain = not looks_ahead(standing.agent)
            return True, standing.solved, steadying.worth(standing), is_plain, -standing.size, fitness
        return (
            standing.wins_all_levels,
            standing.solved * (not shaped and not self.has_handicap),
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
        worst = np.where(standing.handicapped, np.inf, standing.fitness).argmin()
        return standing.level_result(self.arena, int(worst))
