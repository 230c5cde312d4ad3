"""A race: children play more and more of a pool of cases, for as long as they keep up with their parents.

A few cases are too noisy to tell a small gain, and all of them too expensive for every child. So the
elites are scored on the whole pool, and a child plays on only while it does well against its own parent.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Case
from gpagents.evolution.method import Finish, Play
from gpagents.evolution.state import Count, Whole

NO_PARENT = -1
_PARENT_WEIGHT = 0.5
"""How much of its parent's merit counts towards a child's place in a heat."""
_NEUTRAL = 0.15
"""The handicap of a child that has so far played just like its parent, and is no smaller."""


class Elite(NamedTuple):
    scores: Sequence[float]
    """Its fitness on each case of the pool."""
    size: int


class Rules(NamedTuple):
    heats: Sequence[tuple[int, float]]
    """After so many cases, this share of the children goes on. Those left at the end play the whole pool."""
    parsimony: float
    """The fitness that a unit of size costs."""
    most_elites: int
    min_distance: float
    """Elites differ by at least this much fitness on the average case, in units of the best one's mean."""

    def merit(self, elite: Elite) -> float:
        return sum(elite.scores) / len(elite.scores) - self.parsimony * elite.size

    def survivors(self, elites: Sequence[Elite]) -> list[int]:
        """The best, in order, but only one of any that behave much alike."""
        ranked = sorted(range(len(elites)), key=lambda index: -self.merit(elites[index]))
        table, kept = np.array([elites[index].scores for index in ranked]), [0]
        is_apart, least = np.ones(len(ranked), bool), self.min_distance * abs(table[0]).mean()
        while len(kept) < self.most_elites:
            is_apart &= abs(table - table[kept[-1]]).mean(1) > least
            if not is_apart.any():
                break
            kept.append(int(is_apart.argmax()))
        return [ranked[row] for row in kept]


@dataclass
class Race:
    pool: list[Case] = field(default_factory=list)
    order: list[Count] = field(default_factory=list)
    """In which the pool's cases are played."""
    parents: list[Whole] = field(default_factory=list)
    """For each runner, its parent among the elites. One with NO_PARENT plays the pool without racing."""

    def first_heat(self, rules: Rules) -> list[Case]:
        return [self.pool[at] for at in self.order[: rules.heats[0][0]]]

    def run(
        self,
        rules: Rules,
        elites: Sequence[Elite],
        sizes: NDArray[np.int64],
        first_heat: NDArray[np.float64],
        play: Play,
    ) -> Finish:
        order, count = np.array(self.order), first_heat.shape[1]
        parents = np.array(self.parents[:count])
        theirs = np.array([*(one.scores for one in elites), np.zeros(len(order))]).T[order]
        growth = sizes[:count] - np.array([*(one.size for one in elites), 0])[parents]
        head_start = _PARENT_WEIGHT * np.array([*map(rules.merit, elites), 0])[parents]
        head_start -= rules.parsimony * growth
        running, fitness = np.arange(count), first_heat
        ends = [*(cases for cases, _ in rules.heats[1:]), len(order)]
        for (_, share), end in zip(rules.heats, ends, strict=True):
            if len(fitness) == len(order):
                break
            leads = fitness - theirs[: len(fitness), parents[running]]
            neutral = ~leads.any(0) & (growth[running] >= 0)
            promise = (
                leads.mean(0) + head_start[running] - neutral * _NEUTRAL * len(fitness) / len(first_heat)
            )
            seeded = parents[running] == NO_PARENT
            going_on = np.argsort(-np.where(seeded, np.inf, promise), kind="stable")
            going_on = going_on[: seeded.sum() + max(1, int(share * count))]
            running = running[going_on]
            more = play(running, [self.pool[at] for at in order[len(fitness) : end]])
            fitness = np.vstack([fitness[:, going_on], more])
        best = np.argsort(-fitness.mean(0), kind="stable")
        return Finish(running[best].tolist(), self.pool, fitness[np.argsort(order)][:, best])

    def fits(self, levels: int, elites: Sequence[Elite], runners: int) -> bool:
        """Whether a stored race can be run."""
        return (
            all(0 <= case.level < levels and 0 <= case.seed < 2**31 for case in self.pool)
            and sorted(self.order) == list(range(len(self.pool)))
            and all(len(one.scores) == len(self.pool) for one in elites)
            and all(NO_PARENT <= parent < len(elites) for parent in self.parents)
            and (not self.pool or len(self.parents) == runners)
        )
