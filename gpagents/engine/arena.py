"""Plays whole batches of episodes on threads. Results never depend on the number of threads."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache, partial
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.rollout import Start
from gpagents.engine.table import Results, Snapshot, Table, requests
from gpagents.engine.tables import open_table
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.gym.world import World as GymWorld
from gpagents.games.state import World
from gpagents.levels.model import Level

_PREPARED_BYTES = 120 * 2**20
"""Worlds are kept for reuse up to about this much in all."""
_SURELY_FEW_CELLS = 2_000_000
_SHARED_PIECE, _LONE_PIECE = 0.0007, 0.1
"""Seconds of play at a go: short enough that threads end together, or that a lone one soon sees a stop."""
_FIRST_PIECE = 64
"""The most episodes to play before their pace is known."""
_WORTH_THREADS = 0.0006
"""Seconds. Below this, handing a batch to other threads costs more than it saves."""


class Case(NamedTuple):
    """A level, by its index in the arena, and a seed."""

    level: int
    seed: int = 0


class Task(NamedTuple):
    """Episodes to play on one level, all from the same start."""

    level: int
    results: Results
    start: Start | Snapshot = Start.RESET


class Stopped(Exception):
    """The arena's `should_stop` ended a batch early."""


def _take(queue: deque[Task], size: int) -> Task | None:
    """At most so many episodes off the front of a queue that threads share."""
    try:
        task = queue.popleft()
    except IndexError:
        return None
    if len(task.results) <= size:
        return task
    queue.appendleft(Task(task.level, task.results[size:], task.start))
    return Task(task.level, task.results[:size], task.start)


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_one_game(levels: Sequence[Level]) -> None:
    for level in levels:
        if level.game != levels[0].game:
            cause = f"is a {level.game} level, but {levels[0].label} is a {levels[0].game} level"
            raise InputError(level.label, cause, "Give levels of one game.")


def room_for(levels: Sequence[Level]) -> int:
    """How many of these levels may stay prepared, going by the largest."""
    cells = np.array([sum(grid.size for grid in level.grids) for level in levels])
    if len(levels) <= 2 or cells.sum() <= _SURELY_FEW_CELLS:
        return len(levels)
    largest = levels[int(cells.argmax())]
    world = cast(tuple[object, ...], get_game(largest.game, largest.label).build(largest))
    size = sum(part.nbytes for part in world if isinstance(part, np.ndarray))
    return max(2, int(_PREPARED_BYTES * cells.max() / (size * cells.mean() + 1)))


class Arena:
    """Levels of one game, prepared when first played. Use it in a `with` block, which ends its threads."""

    def __init__(self, levels: Sequence[Level], jobs: int | None = None, keep: int | None = None) -> None:
        """`keep` is how many levels stay prepared; by default, as many as there is room for."""
        self.levels = list(levels)
        self.game = get_game(levels[0].game, levels[0].label)
        check_one_game(levels)
        # Gymnasium's environments hold Python's lock, so threads would only take turns with them.
        self.jobs = 1 if self.game.world is GymWorld else jobs or default_jobs()
        self.frames = 0
        """Simulated so far."""
        self.should_stop: Callable[[], bool] = lambda: False
        self.room = keep or room_for(levels)
        self.world = lru_cache(self.room)(self._prepare)
        self._threads = ThreadPoolExecutor(max(1, self.jobs - 1))
        self._own = threading.local()
        self._seconds_an_episode = _LONE_PIECE / 4

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.world.cache_clear()

    def _prepare(self, level: int) -> World:
        return self.game.build(self.levels[level])

    def varies(self, count: int | None = None) -> list[bool]:
        """For each of the first levels, whether the seed matters. It prepares them, and so checks them."""
        return [bool(self.world(level).rules.varies) for level in range(count or len(self.levels))]

    def play(
        self, brain: Brain, agents: int | NDArray[np.int64], cases: Sequence[Case], impatient: bool = False
    ) -> Results:
        """The brain's first so many `agents`, or those listed, on each case, as `results[case, agent]`."""
        chosen = np.arange(agents) if isinstance(agents, int) else agents
        results = requests(chosen, np.array([case.seed for case in cases])[:, None])
        firsts = [i for i, case in enumerate(cases) if i == 0 or case.level != cases[i - 1].level]
        tasks = [
            Task(cases[first].level, results[first:last].reshape(-1))
            for first, last in zip(firsts, [*firsts[1:], len(cases)], strict=True)
        ]
        self.perform(brain, tasks, impatient)
        return results

    def perform(self, brain: Brain, tasks: Sequence[Task], impatient: bool = False) -> None:
        """Fill in the results of every task."""
        if not (episodes := sum(len(task.results) for task in tasks)):
            return
        # Prepared now, a lone level isn't prepared by each thread at once.
        self.world(tasks[0].level)
        worth_threads = episodes * self._seconds_an_episode > _WORTH_THREADS
        helpers, queue = min(self.jobs, episodes) - 1 if worth_threads else 0, deque(tasks)
        work = partial(self._work, brain, queue, impatient, _SHARED_PIECE if helpers else _LONE_PIECE)
        began, working = time.perf_counter(), [self._threads.submit(work) for _ in range(helpers)]
        try:
            work()
            for helper in working:
                helper.result()
        finally:
            while queue or not all(helper.done() for helper in working):
                queue.clear()
                wait(working, _SHARED_PIECE)
        self.frames += int(np.concatenate([task.results["frames"] for task in tasks]).sum())
        self._seconds_an_episode = (time.perf_counter() - began) * (1 + helpers) / episodes

    def table(self, level: int, brain: Brain) -> Table:
        """A table on this thread's marks, good until the thread next plays."""
        table = open_table(self.world(level), brain, getattr(self._own, "marks", None))
        self._own.marks = table.world.marks
        return table

    def _work(self, brain: Brain, queue: deque[Task], impatient: bool, seconds: float) -> None:
        """Play pieces of the tasks that take about `seconds` each, until none is left."""
        table, level, size = None, None, min(_FIRST_PIECE, 1 + int(seconds / self._seconds_an_episode))
        while task := _take(queue, size):
            if self.should_stop():
                raise Stopped
            if table is None:
                table = self.table(task.level, brain)
            elif task.level != level:
                table.lay(self.world(task.level))
                self._own.marks = table.world.marks
            level, began = task.level, time.perf_counter()
            table.play(task.results, task.start, impatient)
            fitting = len(task.results) * seconds / (time.perf_counter() - began + 1e-9)
            size = 1 + int(min(fitting, max(size, 4 * len(task.results))))
