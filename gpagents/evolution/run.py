"""A run from start to end: searching with checkpoints, simplifying, and testing on unseen levels."""

import shlex
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypedDict

from gpagents.agents import Agent, agent_text
from gpagents.engine.arena import Arena
from gpagents.engine.outcomes import EpisodeResult
from gpagents.evolution.album import keep_generation
from gpagents.evolution.fitness import Fitness, FitnessFunction
from gpagents.evolution.folder import CHECKPOINT, RunFolder
from gpagents.evolution.interrupting import ctrl_c_sets
from gpagents.evolution.judging import Judge, Standing
from gpagents.evolution.progress import Progress
from gpagents.evolution.provenance import with_header
from gpagents.evolution.roster import Roster
from gpagents.evolution.search import Generation, Search
from gpagents.evolution.settings import SearchSettings
from gpagents.levels.model import Level
from gpagents.simplifier.shrinking import shrink

_SAVE_EVERY = 2.0
_REPORT_EVERY = 0.1
"""Both in seconds."""
_GHOSTS = 40


class Hooks(TypedDict, total=False):
    """What a run may be given that is not stored with it."""

    jobs: int | None
    fitness: FitnessFunction | None
    """Scores an episode, in place of the weighted terms."""
    toolbox: Callable[[Any], None] | None
    """Is given the DEAP toolbox, to register operators of its own."""
    on_progress: Callable[[Progress], None] | None
    stop: threading.Event | None
    """Setting it ends the run early, with the work saved."""


@dataclass(frozen=True)
class Evolved:
    agent: Path
    """The champion's file."""
    champion: Agent
    solved: int
    levels: int
    size: int
    evaluations: int
    frames: int
    seconds: float
    """Of the search alone."""
    results: list[EpisodeResult]
    """The champion on each level; where a level varies, its worst episode."""
    validation: list[int]
    """Which of `results` are of levels that were held out of breeding."""
    test_solved: int
    test_results: list[EpisodeResult]
    interrupted: bool

    @property
    def source(self) -> str:
        return agent_text(self.champion)


class Run:
    """Use it in a `with` block. It writes to `folder` only in `finish`."""

    def __init__(
        self,
        folder: RunFolder,
        levels: Sequence[Level],
        unseen: Sequence[Level],
        settings: SearchSettings,
        ancestor: Agent | None,
        hooks: Hooks,
        checkpoint: dict[str, Any] | None = None,
    ) -> None:
        self._folder, self._unseen, self._ancestor, self._hooks = folder, unseen, ancestor, hooks
        self._stop, self._next_report = hooks.get("stop") or threading.Event(), 0.0
        self._roster, self._open = Roster(levels, settings.seed), ExitStack()
        self._command: str | None = None
        if checkpoint:
            with folder.reading(CHECKPOINT):
                self._roster.load(checkpoint.get("roster", range(len(levels))))
        self.search = self._new_search(settings)
        if checkpoint:
            with folder.reading(CHECKPOINT):
                self.search.load(checkpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.search.__exit__()
        self._open.close()

    def _new_search(self, settings: SearchSettings) -> Search:
        jobs, fitness, toolbox = (
            self._hooks.get("jobs"),
            self._hooks.get("fitness"),
            self._hooks.get("toolbox"),
        )
        return Search(self._roster.levels, settings, jobs, self._ancestor, fitness, toolbox)

    @cached_property
    def _judge_of_all(self) -> Judge:
        if not self._roster.is_sample:
            return self.search.judge
        arena = self._open.enter_context(Arena(self._roster.everything, self.search.arena.jobs))
        return Judge(arena, Fitness(arena, self.search.settings.weights, self._hooks.get("fitness")))

    def _observe(self, generation: Generation) -> None:
        search, report = self.search, self._hooks.get("on_progress")
        if search.settings.keep_generations:
            keep_generation(generation, self._folder.path)
        if report and (time.perf_counter() >= self._next_report or search.satisfied):
            report(search.progress(generation, _GHOSTS))
            self._next_report = time.perf_counter() + _REPORT_EVERY

    def _save(self, standing: Standing, levels: Sequence[Level]) -> tuple[Agent, Path]:
        search = self.search
        champion = with_header(standing, levels, self._command, search.tally.evaluations)
        state = {**search.save(), "roster": self._roster.picked} if self._roster.is_sample else search.save()
        path = self._folder.save(state, search.logbook, agent_text(champion), champion.suffix)
        search.logbook.clear()
        return champion, path

    def _search_and_save(self) -> None:
        search, next_save = self.search, time.perf_counter() + _SAVE_EVERY
        with ctrl_c_sets(self._stop):
            for _ in search.generations(self._observe, self._stop):
                if (began := time.perf_counter()) >= next_save and search.spent < 1:
                    self._save(search.champion, search.levels)
                    next_save = began + max(_SAVE_EVERY, 30 * (time.perf_counter() - began))
            self._save(search.champion, search.levels)

    def _on_all(self, standing: Standing) -> Standing:
        """From the sample to every level. There is memory for the worlds of only one arena at a time."""
        self.search.arena.forget()
        try:
            return self._judge_of_all.try_agent(standing.agent, standing.impatient)
        finally:
            self._judge_of_all.arena.forget()

    def _search_on_all(self) -> Standing:
        """The champion on every level. A search on a sample goes on while it loses others."""
        while True:
            self._search_and_save()
            search, began = self.search, time.perf_counter()
            if not self._roster.is_sample:
                return search.champion
            standing = self._on_all(search.champion)
            goes_on = search.satisfied and search.spent < 1 and not self._stop.is_set()
            if not (goes_on and self._roster.take_in(standing.won, search.tally.generation)):
                return standing
            search.tally.seconds += time.perf_counter() - began
            search.tally.won_evaluations = search.tally.won_frames = search.tally.won_seconds = None
            search.__exit__()
            self.search = self._new_search(search.settings)
            self.search.load(search.save())

    def finish(self, command: str | None) -> Evolved:
        """`command` goes into the champion's header."""
        self._command = command
        try:
            standing = self._search_on_all()
            return self._report(standing if self._stop.is_set() else self._polished(standing))
        except KeyboardInterrupt:
            again = shlex.join(["gpagents", "resume", str(self._folder.path)])
            raise KeyboardInterrupt(f"The work is saved; go on with: {again}") from None

    def _polished(self, standing: Standing) -> Standing:
        """Simplified, and with whole episodes. Unless they are dear those come first, as some may win."""
        judge, settings = self._judge_of_all, self.search.settings
        if not judge.is_long_to_finish(standing):
            standing = judge.finished(standing)
        # An mlp keeps its full layers, which are what make it one.
        if settings.simplify and settings.agent != "mlp":
            standing = self._simplified(standing)
        return judge.finished(standing)

    def _simplified(self, standing: Standing) -> Standing:
        """Simplifying on a sample is far quicker, and will do if the result wins as much."""
        search, sensors = self.search, self.search.problem.sensors
        if self._roster.is_sample:
            quick = shrink(search.champion, search.judge, sensors, self._stop)
            if quick is search.champion:
                return standing
            if (quick := self._on_all(quick)).solved >= standing.solved:
                return quick
        return shrink(standing, self._judge_of_all, sensors, self._stop)

    def _report(self, standing: Standing) -> Evolved:
        search, (champion, path) = self.search, self._save(standing, self._roster.everything)
        test_solved, test_results = 0, []
        if self._unseen and not self._stop.is_set():
            with Arena(self._unseen, search.arena.jobs) as arena:
                judge = Judge(arena, Fitness(arena, {}), fresh=True)
                tested = judge.try_agent(champion)
                test_solved, test_results = tested.solved, judge.telling_episodes(tested)
        return Evolved(
            agent=path,
            champion=champion,
            solved=standing.solved,
            levels=len(self._roster.everything),
            size=standing.size,
            evaluations=search.tally.evaluations,
            frames=search.tally.frames,
            seconds=round(search.tally.seconds, 3),
            results=self._judge_of_all.telling_episodes(standing),
            validation=sorted(self._roster.picked[slot] for slot in search.sampler.held_out.nonzero()[0]),
            test_solved=test_solved,
            test_results=test_results,
            interrupted=self._stop.is_set(),
        )
