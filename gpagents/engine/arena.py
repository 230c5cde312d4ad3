"""Plays whole batches of episodes on every core. Results never depend on the number of cores."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.crew import Crew
from gpagents.engine.rollout import Start
from gpagents.engine.runner import (
    EpisodeRunner,
    Results,
    Snapshot,
    Stopped,
    frames_spent,
    padded_counter,
    requests,
)
from gpagents.engine.runners import is_plain, open_runner
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.gym.world import World as GymWorld
from gpagents.games.numba_internals.addresses import Pinned, addresses_work, pin
from gpagents.games.state import NEVER, World
from gpagents.levels.model import Level

PREPARED_BYTES = 120 * 2**20
"""Worlds are kept for reuse up to about this much in all."""
_SURELY_FEW_CELLS = 2_000_000
_WORTH_THREADS = 0.0006
"""Seconds. Below this, handing a batch to other threads costs more than it saves."""


class Case(NamedTuple):
    """A level, by its index in the arena, and a seed."""

    level: int
    seed: int = 0
    slip: float = 0
    """The chance, in each frame, that the held controls stay as they were."""


class Task(NamedTuple):
    """Episodes to play from one start: on `level`, or on the pinned worlds that the results name."""

    level: int
    results: Results
    start: Start | Snapshot = Start.RESET


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_one_game(levels: Sequence[Level]) -> None:
    for level in levels:
        if level.game != levels[0].game:
            cause = f"is a {level.game} level, but {levels[0].label} is a {levels[0].game} level"
            raise InputError(level.label, cause, "Give levels of one game.")


def world_bytes(world: World) -> int:
    return sum(part.nbytes for part in cast(tuple[object, ...], world) if isinstance(part, np.ndarray))


def room_for(levels: Sequence[Level]) -> int:
    """How many of these levels fit in memory when prepared, estimated from the largest."""
    cells = np.array([sum(grid.size for grid in level.grids) for level in levels])
    if len(levels) <= 2 or cells.sum() <= _SURELY_FEW_CELLS:
        return len(levels)
    largest = levels[int(cells.argmax())]
    size = world_bytes(get_game(largest.game, largest.label).build(largest))
    return max(2, int(PREPARED_BYTES * cells.max() / (size * cells.mean() + 1)))


class Arena:
    """Levels of one game, prepared when first played. Use it in a `with` block, which ends its workers."""

    def __init__(
        self,
        levels: Sequence[Level],
        jobs: int | None = None,
        keep: int | None = None,
        prepared: Mapping[int, World] | None = None,
    ) -> None:
        """`keep` is how many levels stay prepared; by default, as many as there is room for.

        `prepared` has any worlds that were already built, by the level's index.
        """
        self.levels = list(levels)
        self.game = get_game(levels[0].game, levels[0].label)
        check_one_game(levels)
        self.jobs = jobs or default_jobs()
        self.frames = 0
        """Simulated so far, imagined ones included."""
        self.should_stop: Callable[[], bool] = lambda: False
        self.room = keep or room_for(levels)
        self._handed_over = dict(prepared or {})
        self.world = lru_cache(self.room)(self._prepare)
        self._threads = ThreadPoolExecutor(max(1, self.jobs - 1))
        self._crew = Crew(self.jobs - 1)
        self._pinned: dict[int, Pinned | None] = {}
        self._pins = np.zeros((len(levels), 3), np.int64)
        """Each pinned level's address, kind and marks. The other threads wait while a batch reads these."""
        self._own = threading.local()
        self._seconds_an_episode = 1.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._crew.close()
        self.forget()

    def forget(self) -> None:
        """Free the prepared levels."""
        self.world.cache_clear()
        self._pinned.clear()
        self._handed_over.clear()

    def _prepare(self, level: int) -> World:
        return self._handed_over.pop(level, None) or self.game.build(self.levels[level])

    def varies(self, count: int | None = None) -> list[bool]:
        """For each of the first levels, whether the seed matters. It prepares them, and so checks them."""
        return [bool(self.world(level).rules.varies) for level in range(count or len(self.levels))]

    def play(
        self,
        brain: Brain,
        agents: int | NDArray[np.int64],
        cases: Sequence[Case],
        patience: int = NEVER,
        or_until_stopped: bool = False,
        allowance: ArrayLike = NEVER,
    ) -> Results:
        """Play `agents` (a count or a list of indices) on each case, and return `results[case, agent]`.

        After `patience` frames, an episode that stands still ends as stuck. A batch that is stopped raises
        `Stopped`, or with `or_until_stopped` returns what was played. `allowance` has the most frames for
        each agent's episodes, which are left `PLAYING` after that.
        """
        chosen = np.arange(agents) if isinstance(agents, int) else agents
        levels = [case.level for case in cases]
        seeds, slips = (np.array([case[field] for case in cases])[:, None] for field in (1, 2))
        results = requests(chosen, seeds, allowance, patience, slips)
        if results.size and (level := self._pin_for(levels, results)) is not None:
            tasks = [Task(level, results.reshape(-1))]
        else:
            firsts = [i for i, case in enumerate(cases) if i == 0 or case.level != cases[i - 1].level]
            tasks = [
                Task(cases[first].level, results[first:last].reshape(-1))
                for first, last in zip(firsts, [*firsts[1:], len(cases)], strict=True)
            ]
        try:
            self.perform(brain, tasks)
        except Stopped:
            if not or_until_stopped:
                raise
        results["world"] = 0
        return results

    def _pin_for(self, levels: list[int], results: Results) -> int | None:
        """Give each result its world's address, if possible, and return the level with the most marks."""
        if self.room < len(self.levels) or not is_plain(self.world(levels[0])):
            return None
        if len(distinct := set(levels)) == 1:
            return levels[0]
        for level in distinct - self._pinned.keys():
            found = self._pinned[level] = pin(self.world(level))
            self._pins[level] = (found.address, id(found.kind), found.marks) if found else 0
        addresses, kinds, marks = self._pins[levels].T
        if not addresses.all() or (kinds != kinds[0]).any():
            return None
        results["world"] = addresses[:, None]
        return levels[int(marks.argmax())]

    def perform(self, brain: Brain, tasks: Sequence[Task]) -> None:
        """Fill in the results of every task, on several cores if that pays."""
        if not (episodes := sum(len(task.results) for task in tasks)):
            return
        if self.game.world is GymWorld:
            self._perform_with_crew(brain, tasks)
        else:
            self._perform_on_threads(brain, tasks, episodes)
        self.frames += sum(int(frames_spent(task.results).sum()) for task in tasks)

    def _perform_with_crew(self, brain: Brain, tasks: Sequence[Task]) -> None:
        for level, results, start in tasks:
            runner = self.runner(level, brain)
            runner.should_stop = self.should_stop
            # A snapshot names a node of this process's tree.
            if self.jobs > 1 and len(results) > 1 and start is Start.RESET and addresses_work():
                self._crew.play(runner, self.levels[level], results)
            else:
                runner.play(results, start)

    def _perform_on_threads(self, brain: Brain, tasks: Sequence[Task], episodes: int) -> None:
        # Prepare the first level now, or every thread would prepare it at once.
        self.world(tasks[0].level)
        if not (may_share := addresses_work()):
            tasks = [t._replace(results=part) for t in tasks for part in np.array_split(t.results, self.jobs)]
        shared = [(task, padded_counter()) for task in tasks]
        not_begun, given_up = iter(shared), threading.Event()

        def work() -> None:
            # A thread that finds no task left to begin helps with those that are under way.
            queue = chain(not_begun, shared if may_share else ())
            self._work(brain, queue, lambda: given_up.is_set() or self.should_stop())

        helpers = min(self.jobs, episodes) - 1 if episodes * self._seconds_an_episode > _WORTH_THREADS else 0
        began, working = time.perf_counter(), [self._threads.submit(work) for _ in range(helpers)]
        try:
            work()
            for helper in (helper for helper in working if not helper.cancel()):
                # On Windows, Ctrl-C doesn't end a wait that has no timeout.
                while not helper.done():
                    wait([helper], 0.1)
                helper.result()
        finally:
            given_up.set()
            wait([helper for helper in working if not helper.cancel()])
        self._seconds_an_episode = (time.perf_counter() - began) * (1 + helpers) / episodes

    def _work(
        self, brain: Brain, tasks: Iterator[tuple[Task, NDArray[np.int64]]], should_stop: Callable[[], bool]
    ) -> None:
        """Threads take one episode after another from a task's counter, so they end together."""
        runner, level = None, None
        for task, counter in tasks:
            if counter[0] >= len(task.results):
                continue
            if runner is None:
                runner = self.runner(task.level, brain)
                runner.should_stop = should_stop
            elif task.level != level:
                runner.set_level(self.world(task.level))
                self._own.marks = runner.world.marks
            level = task.level
            runner.play(task.results, task.start, counter=counter)

    def runner(self, level: int, brain: Brain) -> EpisodeRunner:
        """A runner that reuses this thread's marks, and so is valid only until the thread next plays."""
        runner = open_runner(self.world(level), brain, getattr(self._own, "marks", None))
        self._own.marks = runner.world.marks
        return runner
