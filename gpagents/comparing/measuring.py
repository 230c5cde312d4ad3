"""One run of a comparison: a search on a budget of frames, and what is measured of it."""

import threading
import time
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, agent_text, brain_of
from gpagents.comparing.plan import Entrant, Plan
from gpagents.engine.arena import Arena, Case
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.evolution.standing import Standing
from gpagents.games.numba_internals import listen
from gpagents.methods import open_search

_TIMED_FRAMES = 300_000
_TIMED_CASES = 16


class Assignment(NamedTuple):
    plan: Plan
    entrant: Entrant
    seed: int


@dataclass(frozen=True)
class Run:
    """Apart from the three times at its end, it is the same on any machine."""

    agent: str
    seed: int
    frames: int
    evaluations: int
    size: int
    fitness: float
    train: list[float]
    test: list[float]
    """The win rate on each level."""
    test_score: float
    first_win_frames: int | None
    curve: list[tuple[int, float, float]]
    """Frames, training win rate and fitness, at each change of champion."""
    champion: str
    suffix: str
    first_win_seconds: float | None
    search_ns: float
    """Processor time a simulated frame, breeding included."""
    play_ns: float
    """Processor time a frame that the champion plays."""

    @property
    def train_rate(self) -> float:
        return fmean(self.train)

    @property
    def test_rate(self) -> float:
        return fmean(self.test)


class _Stopwatch:
    """This thread's processor time, less what Numba takes to compile or load code."""

    def __init__(self) -> None:
        self._thread, self._began = threading.get_ident(), time.thread_time()
        self._pauses: list[float] = []

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._began

    def on_start(self, _: Any) -> None:
        if threading.get_ident() == self._thread:
            self._pauses.append(self.seconds)

    def on_end(self, _: Any) -> None:
        if threading.get_ident() == self._thread:
            self._began = time.thread_time() - self._pauses.pop()


def _measured(judge: Judge, standing: Standing) -> NDArray[np.bool_]:
    """The cases behind the figures. Under a slip, those are the ones with slips."""
    return np.asarray(standing.slipped if judge.slip else standing.deciding)


def _win_rates(judge: Judge, standing: Standing) -> list[float]:
    """For each level, the share of its episodes that were won, unless the game goes by a mean score."""
    if judge.arena.game.winning_mean is not None:
        return [float(won) for won in standing.won]
    measured = _measured(judge, standing)
    levels = standing.level_of[measured]
    wins = np.bincount(levels, standing.wins[measured])
    return [float(rate) for rate in wins / np.bincount(levels)]


def _play_ns(judge: Judge, agent: Agent, seed: int) -> float:
    """Short episodes are played many times over, so that the call itself doesn't count."""
    arena, brain = judge.arena, brain_of([agent])
    levels = [case.level for case in judge.cases[:: -(-len(judge.cases) // _TIMED_CASES)]]
    # Gymnasium's episodes are remembered, so each one is on a seed that this agent hasn't played.
    cases = [Case(level, seed % 2**20 * _TIMED_CASES + index) for index, level in enumerate(levels)]
    copies = 1
    for _ in range(1 if arena.game.frame_cost > 1 else 2):
        watch = _Stopwatch()
        frames = max(1, int(arena.play(brain, np.zeros(copies, np.int64), cases)["frames"].sum()))
        cost, copies = watch.seconds / frames, 1 + _TIMED_FRAMES // frames
    return round(cost * 1e9, 1)


def measure(assignment: Assignment, _threads: int = 1) -> Run:
    """It keeps to one thread, whose processor time is then the run's, however busy the machine is."""
    plan, entrant, seed = assignment
    with open_search(
        plan.training, replace(plan.settings_for(entrant, seed), frames=plan.frames), jobs=1, slip=plan.slip
    ) as search:
        judge, tally, champion = search.judge, search.tally, search.champion
        first_win = (0, 0.0) if champion.wins_all_levels else None

        def point() -> tuple[int, float, float]:
            return tally.frames, fmean(_win_rates(judge, champion)), float(champion.fitness.mean())

        curve, began, watch = [point()], search.arena.frames, _Stopwatch()
        with listen("numba:compiler_lock", watch.on_start, watch.on_end):
            for _ in search.generations():
                if search.champion is not champion:
                    champion = search.champion
                    curve.append(point())
                if champion.wins_all_levels and not first_win:
                    # The last generation was played further than counts.
                    share = tally.frames / (search.arena.frames - began)
                    first_win = tally.frames, round(watch.seconds * share, 4)
        search_ns = round(watch.seconds / max(1, search.arena.frames - began) * 1e9, 1)
        trained = judge.try_agent(champion.agent)
        train, play_ns = _win_rates(judge, trained), _play_ns(judge, champion.agent, seed)
    with Arena(plan.unseen or plan.training, jobs=1) as arena:
        examiner = Judge(arena, Fitness(arena, {}), fresh=True, seed=seed, slip=plan.slip)
        tested = examiner.try_agent(champion.agent)
    return Run(
        agent=entrant.name,
        seed=seed,
        frames=tally.frames,
        evaluations=tally.evaluations,
        size=champion.size,
        fitness=float(trained.fitness.mean()),
        train=train,
        test=_win_rates(examiner, tested),
        test_score=float(tested.results["score"][_measured(examiner, tested)].mean()),
        first_win_frames=first_win[0] if first_win else None,
        curve=curve,
        champion=agent_text(champion.agent),
        suffix=champion.agent.suffix,
        first_win_seconds=first_win[1] if first_win else None,
        search_ns=search_ns,
        play_ns=play_ns,
    )
