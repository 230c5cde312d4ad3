"""The simplifier: the order of its stages, and the last checks of what they made.

Budgets are in frames and candidates, never in time, so the result is the same on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.arena import Case
from gpagents.engine.clock import Deadline, Stop
from gpagents.engine.runner import Stopped
from gpagents.evolution.judging import Judge
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.games.state import Outcome
from gpagents.languages.machine import pack
from gpagents.languages.program import Program
from gpagents.languages.tokens import sensors_in
from gpagents.methods import open_search
from gpagents.simplifier.checker import ChangeChecker
from gpagents.simplifier.pruning import prunings
from gpagents.simplifier.shrinker import Shrinker

_REFLEX_FRAMES = 30_000_000
_REFLEX_EVALUATIONS = 40_000
_ROUNDS, _CASES_A_ROUND = 4, 20
_SHARE_TO_SHRINK = 0.8
"""Of the time, if it is limited. The rest is for rounding and rolling."""


class _Task(NamedTuple):
    sensors: Sequence[int]
    stop: Stop | None
    thorough: bool
    operators: tuple[str, ...] | None


def _reflex_for(program: Program, judge: Judge, task: _Task) -> Standing:
    """A long program that wins one level is a memorised route: look for a short one that reacts instead."""
    settings = SearchSettings(
        agent=program.language,
        evaluations=_REFLEX_EVALUATIONS,
        frames=_REFLEX_FRAMES,
        max_size=min(program.size - 1, judge.arena.game.hints.program_size),
        sensors=tuple(program.vocabulary.sensors[sensor].name for sensor in task.sensors),
        operators=task.operators,
        decide_every=program.decide_every,
        steps_per_frame=program.steps_per_frame,
        tuning={"auto": {"routes": "no"}},
    )
    with open_search(judge.arena.levels[:1], settings, judge.arena.jobs, stop=task.stop) as search:
        return search.run(stop=task.stop)


def shrink(
    original: Standing,
    judge: Judge,
    sensors: Sequence[int],
    stop: Stop | None = None,
    thorough: bool = True,
    operators: tuple[str, ...] | None = None,
) -> Standing:
    """The smallest agent found that keeps what `original` won. Unless `thorough`, it is only cut down.

    Once `stop` is set, the result so far is checked, unless the judge's arena is stopped too.
    `operators` limits the words that may be added, as `--operators` does.
    """
    standing, strict = original, judge
    for _ in range(_ROUNDS):
        agent, trial = _smaller(standing, strict, _Task(sensors, stop, thorough, operators))
        if agent == original.agent:
            # Names are no part of equality.
            is_renamed = isinstance(agent, Program) and (agent.names or agent.comments or agent.labels)
            return replace(original, agent=agent) if is_renamed else original
        if trial:
            return replace(trial, agent=agent)
        try:
            lost = _rare_losses(original, agent, judge) if judge.may_miss_losses else []
        except Stopped:
            break
        if not lost:
            smaller = judge.try_agent(agent, min(original.patience, 2 * _latest_win(original)))
            return smaller if smaller.played.all() else original
        strict = strict.with_cases(lost[:_CASES_A_ROUND])
        standing = strict.try_agent(original.agent, original.patience)
    return original


def _latest_win(standing: Standing) -> int:
    return int(standing.results["frames"][standing.wins].max(initial=0))


def _rare_losses(original: Standing, agent: Agent, judge: Judge) -> list[Case]:
    """The cases on extra seeds that only the original wins. Empty if the new agent wins as many."""
    cases = [
        Case(level, seed) for level, varies in enumerate(judge.varies) if varies for seed in judge.many_seeds
    ]
    patience = min(original.patience, 2 * _latest_win(original))
    before, after = (
        judge.arena.play(brain_of([original.agent, agent]), 2, cases, patience)["outcome"]
        == Outcome.WON.value
    ).T
    return [cases[index] for index in np.flatnonzero(before & ~after)] if after.sum() < before.sum() else []


def _smaller(original: Standing, judge: Judge, task: _Task) -> tuple[Agent, Standing | None]:
    """A smaller agent, with its record if that is known."""
    agent, trial, usual = original.agent, None, judge.arena.should_stop
    judge.arena.should_stop = task.stop.is_set if task.stop else usual
    with suppress(Stopped):
        if isinstance(agent, Program):
            agent, trial = _shrink_program(original, agent, judge, task)
        else:
            for smaller in prunings(original, agent, judge):
                agent = smaller
    judge.arena.should_stop = usual
    return agent, trial


def _without_new_help(sensors: Sequence[int], program: Program) -> list[int]:
    """A smaller program is no better for reading an assist or a forecast that the original did without."""
    used, words = sensors_in(program.tokens), program.vocabulary.sensors
    return [one for one in sensors if one in used or not (words[one].assist or words[one].expensive)]


def _shrink_program(
    original: Standing, program: Program, judge: Judge, task: _Task
) -> tuple[Program, Standing | None]:
    task = task._replace(sensors=_without_new_help(task.sensors, program))
    packer = partial(pack, steps_per_frame=program.steps_per_frame, decide_every=program.decide_every)
    arena, is_over = judge.arena, judge.arena.should_stop
    controls = program.vocabulary.controls
    in_use = arena.game.optional_in_use(controls, arena.levels)
    idle = [word.name for at, word in enumerate(controls) if word.optional and at not in in_use]
    shrinker = Shrinker(ChangeChecker(original, judge, packer), program, task.sensors, task.operators, idle)
    if task.thorough and isinstance(task.stop, Deadline):
        task = task._replace(stop=(sooner := task.stop.share(_SHARE_TO_SHRINK)))
        arena.should_stop = sooner.is_set
    with suppress(Stopped):
        shrinker.fold()
        shrinker.cut()
        # A program that wins nothing gets no mutations: they would be a second search, outside the budget.
        if original.solved and task.thorough:
            if len(judge.cases) == 1 and judge.arena.game.has_goal and shrinker.program.size > 12:
                reflex = _reflex_for(shrinker.program, judge, task).agent
                if isinstance(reflex, Program) and shrinker.offer([reflex.tokens]):
                    shrinker.cut()
            shrinker.drift()
            shrinker.cut()
    arena.should_stop = is_over
    with suppress(Stopped):
        shrinker.round()
        if task.thorough:
            shrinker.roll()
    return shrinker.result(program), shrinker.trial
