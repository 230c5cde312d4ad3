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
from gpagents.engine.pinning import Pinned, pin
from gpagents.engine.rollout import Start
from gpagents.engine.table import Results, Snapshot, Table, requests
from gpagents.engine.tables import is_plain, open_table
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.gym.world import World as GymWorld
from gpagents.games.state import World
from gpagents.levels.model import Level

_PREPARED_BYTES = 120 * 2**20
"""Worlds are kept for reuse up to about this much in all."""
_SURELY_FEW_CELLS = 2_000_000
_SHARED_PIECE, _LONE_PIECE = 0.002, 0.1
"""Seconds of play at a go: short enough that threads end together, or just that a stop is soon seen."""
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


def _next_size(size: int, played: int, began: float, seconds: float) -> int:
    """As many episodes as should take `seconds`, at the pace of those just played, but never a leap more."""
    return 1 + int(min(played * seconds / (time.perf_counter() - began + 1e-9), max(size, 4 * played)))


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
        self._pinned: dict[int, Pinned] = {}
        self._own = threading.local()
        self._seconds_an_episode = _LONE_PIECE / 4

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.forget()

    def forget(self) -> None:
        """Free the prepared levels."""
        self.world.cache_clear()
        self._pinned.clear()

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
        if results.size and (level := self._pin_for(cases, results)) is not None:
            counter, flat = np.zeros(32, np.int64)[16:], results.reshape(-1)
            work = partial(self._work_on, brain, level, flat, impatient, counter)
            self._share(work, [flat], lambda: counter.fill(len(flat)))
            results["world"] = 0
            return results
        firsts = [i for i, case in enumerate(cases) if i == 0 or case.level != cases[i - 1].level]
        tasks = [
            Task(cases[first].level, results[first:last].reshape(-1))
            for first, last in zip(firsts, [*firsts[1:], len(cases)], strict=True)
        ]
        self.perform(brain, tasks, impatient)
        return results

    def _pin_for(self, cases: Sequence[Case], results: Results) -> int | None:
        """Set up one call for all the cases, and give the level with the most marks. None if it can't be."""
        levels = {case.level for case in cases}
        if not is_plain(self.world(cases[0].level)) or self.room < len(self.levels):
            return None
        if len(levels) == 1:
            return cases[0].level
        self._pinned |= {level: pin(self.world(level)) for level in levels - self._pinned.keys()}
        if len({id(self._pinned[level].kind) for level in levels}) > 1:
            return None
        results["world"] = np.array([self._pinned[case.level].address for case in cases])[:, None]
        return max(levels, key=lambda level: self._pinned[level].marks)

    def perform(self, brain: Brain, tasks: Sequence[Task], impatient: bool = False) -> None:
        """Fill in the results of every task."""
        if tasks:
            # Prepared now, a lone level isn't prepared by each thread at once.
            self.world(tasks[0].level)
            queue = deque(tasks)
            work = partial(self._work_through, brain, queue, impatient)
            self._share(work, [task.results for task in tasks], queue.clear)

    def _share(self, work: Callable[[bool], None], parts: list[Results], give_up: Callable[[], None]) -> None:
        """Do `work` here, and on other threads too if that pays. It is told whether it has company."""
        episodes = max(1, sum(map(len, parts)))
        helpers = min(self.jobs, episodes) - 1 if episodes * self._seconds_an_episode > _WORTH_THREADS else 0
        began, working = time.perf_counter(), [self._threads.submit(work, True) for _ in range(helpers)]
        try:
            work(helpers > 0)
            for helper in working:
                if not helper.cancel():
                    helper.result()
        finally:
            while not all(helper.done() for helper in working):
                give_up()
                wait(working, _SHARED_PIECE)
        self.frames += int(np.concatenate([part["frames"] for part in parts]).sum())
        self._seconds_an_episode = (time.perf_counter() - began) * (1 + helpers) / episodes

    def table(self, level: int, brain: Brain) -> Table:
        """A table on this thread's marks, good until the thread next plays."""
        table = open_table(self.world(level), brain, getattr(self._own, "marks", None))
        self._own.marks = table.world.marks
        return table

    def _first_size(self, seconds: float) -> int:
        return min(_FIRST_PIECE, 1 + int(seconds / self._seconds_an_episode))

    def _work_on(
        self, brain: Brain, level: int, results: Results, impatient: bool, counter: NDArray[np.int64], _: bool
    ) -> None:
        """Threads take one episode after another in compiled code, so they end together."""
        table, size = self.table(level, brain), self._first_size(_LONE_PIECE)
        while counter[0] < len(results):
            if self.should_stop():
                raise Stopped
            began = time.perf_counter()
            table.play_some(results, impatient, counter, size)
            size = _next_size(size, size, began, _LONE_PIECE)

    def _work_through(self, brain: Brain, queue: deque[Task], impatient: bool, shared: bool) -> None:
        seconds = _SHARED_PIECE if shared else _LONE_PIECE
        table, level, size = None, None, self._first_size(seconds)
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
            size = _next_size(size, len(task.results), began, seconds)
