"""The generation in which a budget of frames ends, played so that the budget is spent to the last episode.

One trial of a good agent can cost much of a budget. A search that ends at its last whole trial leaves
some runs far fewer frames than others, so here trials too can be cut short.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of
from gpagents.engine.runner import Results, frames_spent
from gpagents.evolution.judging import Judge
from gpagents.evolution.method import Batch
from gpagents.evolution.standing import Standing

_FIRST_HEAT = 8
_MARGIN = 1
"""Standard errors by which a challenger must lead, if the frames run out during its trial."""


class Ending(NamedTuple):
    champion: Standing
    frames: int
    evaluations: int


def _affordable(frames: NDArray[np.int64], left: float) -> int:
    """How many of these costs, from the first, fit."""
    return int(np.searchsorted(frames.cumsum(), left, "right"))


def _challenge(
    judge: Judge, agent: Agent, patience: int, champion: Standing, left: int
) -> tuple[Standing, int]:
    """The better of two agents, and the frames that it took to tell. Heats double until one falls behind."""
    order, brain = np.concatenate(judge.heats), brain_of([agent])
    leads, spent = np.zeros(0), 0
    while len(leads) < len(order):
        heat = order[len(leads) : max(_FIRST_HEAT, 2 * len(leads))]
        cases = [judge.cases[index] for index in heat]
        results = judge.arena.play(brain, 1, cases, patience)
        count = _affordable(frames_spent(results)[:, 0], left - spent)
        leads = np.append(leads, (judge.fitness(cases, results)[:, 0] - champion.fitness[heat])[:count])
        spent += int(frames_spent(results)[:count].sum())
        if count < len(heat):
            # The episode in which the frames run out is paid for, and shows nothing.
            spent = left
            if len(leads) < 2 or leads.mean() <= _MARGIN * leads.std(ddof=1) / math.sqrt(len(leads)):
                return champion, spent
            # The other cases are played for the record, which must not show a worse champion than before.
            break
        if leads.mean() < 0 or (len(leads) < len(order) and not leads.any()):
            return champion, spent
    return max(champion, judge.try_agent(agent, patience), key=judge.merit), spent


def within_budget(
    judge: Judge,
    batch: Batch,
    results: Results,
    fitness: NDArray[np.float64],
    champion: Standing,
    cost: int,
    left: int,
) -> Ending:
    """Ends a run with `left` frames, in place of a generation that `cost` more. `champion` is from before it.

    The first candidates are scored, and then challenge the champion one by one, the best first.
    Trials get as many frames as in the whole generation, up to half of what is left.
    """
    costs = frames_spent(results).sum(0)
    count = _affordable(costs, left - min(cost - costs.sum(), left / 2))
    frames, evaluations = int(costs[:count].sum()), count
    ranking = np.argsort(-fitness[:, :count].mean(0), kind="stable").tolist()
    for index in [*ranking, *range(count, len(costs))]:
        if frames == left:
            break
        patience = batch.patience(results[0, index])
        champion, spent = _challenge(judge, batch.agent(index), patience, champion, left - frames)
        frames, evaluations = frames + spent, evaluations + (index >= count)
    return Ending(champion, frames, evaluations)
