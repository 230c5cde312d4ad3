"""`evolve` and `resume`: a search with a run folder around it, and simplifying at its end."""

import shlex
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from gpagents.agents import Agent, AgentSource, agent_text, kind_of, kinds_of, load_agent
from gpagents.engine.arena import Arena
from gpagents.engine.outcomes import EpisodeResult
from gpagents.errors import InputError
from gpagents.evolution.album import keep_generation
from gpagents.evolution.fitness import Fitness, FitnessFunction
from gpagents.evolution.folder import CHECKPOINT, SETTINGS, RunFolder, free_folders
from gpagents.evolution.interrupting import ctrl_c_sets
from gpagents.evolution.judging import Judge, Standing
from gpagents.evolution.progress import Progress
from gpagents.evolution.provenance import command_line, with_header
from gpagents.evolution.search import Generation, Search
from gpagents.evolution.settings import BUDGETS, SearchOptions, SearchSettings, search_settings
from gpagents.games import choose_game, get_game
from gpagents.levels.files import refuse_overwrite
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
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


class EvolveOptions(SearchOptions, LevelOptions, Hooks, total=False):
    pass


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


def evolve(
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    test: LevelSources | None = None,
    start_from: AgentSource | None = None,
    config: str | PathLike[str] | None = None,
    force: bool = False,
    **options: Unpack[EvolveOptions],
) -> Evolved:
    """Search for an agent that wins `levels`, and save it in the run folder `out`."""
    if unknown := options.keys() - EvolveOptions.__optional_keys__:
        raise TypeError(f"evolve() got an unexpected keyword argument {min(unknown)!r}")
    level_options: Any = {
        name: value for name, value in options.items() if name in LevelOptions.__optional_keys__
    }
    training = load_levels(levels, **level_options)
    unseen = load_levels(test, **level_options) if test else []
    game = get_game(training[0].game, training[0].label)
    ancestor = load_agent(start_from, game) if start_from else None
    settings = search_settings(
        options, Path(config) if config else None, kind_of(ancestor) if ancestor else None
    )
    if ancestor and settings.agent not in kinds_of(ancestor):
        cause = f"this is a {kind_of(ancestor)} agent, but --agent is {settings.agent}"
        raise InputError("--from", cause, "Leave --agent out.")
    if out:
        refuse_overwrite(Path(out), force)
    name = f"{training[0].name if len(training) == 1 else game.name}-{settings.agent}"
    folder = RunFolder(Path(out)) if out else RunFolder(next(free_folders(name)), free_folders(name))
    with Arena([*training, *unseen]) as everything:
        for index in range(len(training), len(everything.levels)):
            everything.world(index)

    ancestor_file = f"ancestor{ancestor.suffix}" if ancestor else None
    hooks = [name for name in ("fitness", "toolbox") if options.get(name)]
    record = {
        "settings": asdict(settings),
        "command": None if hooks else command_line(levels, level_options, settings, ancestor_file),
        "ancestor": ancestor_file,
        "hooks": hooks,
        "training_levels": len(training),
    }
    extras = {ancestor_file: agent_text(ancestor)} if ancestor and ancestor_file else {}
    with (
        _search(training, settings, ancestor, options) as search,
        folder.create(record, [*training, *unseen], extras, force),
    ):
        return _Run(search, folder, record["command"], unseen, options).finish()


def resume(
    folder: str | PathLike[str],
    *,
    seconds: float | None = None,
    evaluations: int | None = None,
    frames: int | None = None,
    game: str | None = None,
    **hooks: Unpack[Hooks],
) -> Evolved:
    """Go on from a run folder's checkpoint: for `seconds` more, or up to `evaluations` or `frames` in all."""
    if game:
        choose_game(game)
    budget = {"seconds": seconds, "evaluations": evaluations, "frames": frames}
    renewed = any(value is not None for value in budget.values())
    store = RunFolder(Path(folder))
    with store.reopen() as record:
        saved, levels = store.read_checkpoint(), store.read_levels(record)
        with store.reading(SETTINGS):
            settings = search_settings({**record["settings"], **(budget if renewed else {})})
            training, unseen = levels[: record["training_levels"]], levels[record["training_levels"] :]
            found, command = get_game(training[0].game, str(folder)), record["command"]
            ancestor = record["ancestor"] and load_agent(store.path / Path(record["ancestor"]).name, found)
            for name in set(record["hooks"]) - {name for name, hook in hooks.items() if hook}:
                remedy = f"Pass it again: gpagents.resume(folder, {name}=...)."
                raise InputError(folder, f"this run was given a Python function as `{name}`", remedy)
        with _search(training, settings, ancestor or None, hooks) as search:
            if saved:
                with store.reading(CHECKPOINT):
                    search.load(saved)
            limit, used = settings.time_limit, search.tally.seconds
            if limit and (renewed or used >= limit):
                search.settings = replace(settings, seconds=used + limit)
            if renewed:
                record["settings"] |= {name: getattr(search.settings, name) for name in BUDGETS}
                store.write_settings(record)
            return _Run(search, store, command, unseen, hooks).finish()


def _search(
    levels: Sequence[Level], settings: SearchSettings, ancestor: Agent | None, hooks: Hooks
) -> Search:
    return Search(levels, settings, hooks.get("jobs"), ancestor, hooks.get("fitness"), hooks.get("toolbox"))


class _Run:
    def __init__(
        self, search: Search, folder: RunFolder, command: Any, unseen: Sequence[Level], hooks: Hooks
    ) -> None:
        self._search, self._folder, self._command, self._unseen = search, folder, command, unseen
        self._on_progress, self._stop = hooks.get("on_progress"), hooks.get("stop") or threading.Event()
        self._next_report = 0.0

    def _observe(self, generation: Generation) -> None:
        search = self._search
        if search.settings.keep_generations:
            keep_generation(generation, self._folder.path)
        if self._on_progress and (time.perf_counter() >= self._next_report or search.satisfied):
            self._on_progress(search.progress(generation, _GHOSTS))
            self._next_report = time.perf_counter() + _REPORT_EVERY

    def _save(self, standing: Standing) -> tuple[Agent, Path]:
        search = self._search
        champion = with_header(standing, search.levels, self._command, search.tally.evaluations)
        path = self._folder.save(search.save(), search.logbook, agent_text(champion), champion.suffix)
        search.logbook.clear()
        return champion, path

    def _search_and_save(self) -> None:
        search = self._search
        next_save = time.perf_counter() + _SAVE_EVERY
        for _ in search.generations(self._observe, self._stop):
            if (began := time.perf_counter()) >= next_save and search.spent < 1:
                self._save(search.champion)
                next_save = began + max(_SAVE_EVERY, 30 * (time.perf_counter() - began))

    def finish(self) -> Evolved:
        try:
            return self._finish()
        except KeyboardInterrupt:
            again = shlex.join(["gpagents", "resume", str(self._folder.path)])
            raise KeyboardInterrupt(f"The work is saved; go on with: {again}") from None

    def _finish(self) -> Evolved:
        search, stop = self._search, self._stop
        with ctrl_c_sets(stop):
            self._search_and_save()
            standing = search.champion
            champion, path = self._save(standing)
        test_solved, test_results = 0, []
        if not stop.is_set():
            standing = search.judge.try_agent(standing.agent)
            # An mlp keeps its full layers, which are what make it one.
            if search.settings.simplify and search.settings.agent != "mlp":
                standing = shrink(standing, search.judge, search.problem.sensors, stop)
            champion, path = self._save(standing)
        if self._unseen and not stop.is_set():
            with Arena(self._unseen, search.arena.jobs) as arena:
                judge = Judge(arena, Fitness(arena, {}), fresh=True)
                tested = judge.try_agent(champion)
                test_solved, test_results = tested.solved, judge.telling_episodes(tested)
        return Evolved(
            agent=path,
            champion=champion,
            solved=standing.solved,
            levels=len(search.levels),
            size=standing.size,
            evaluations=search.tally.evaluations,
            frames=search.tally.frames,
            seconds=round(search.tally.seconds, 3),
            results=search.judge.telling_episodes(standing),
            validation=search.sampler.held_out.nonzero()[0].tolist(),
            test_solved=test_solved,
            test_results=test_results,
            interrupted=stop.is_set(),
        )
