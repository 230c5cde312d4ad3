"""Worker processes for Gymnasium's environments, which hold Python's lock, so that threads would take turns.

Every process gets the whole batch, and takes one episode after another from a counter in shared memory. This
process plays too, and waits only for workers that have begun, so nobody waits for one to start.
"""

import logging
import weakref
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from multiprocessing.shared_memory import SharedMemory
from typing import Any, cast

import numpy as np

from gpagents.engine.brains import Brain
from gpagents.engine.gym_runner import GymRunner
from gpagents.engine.runner import EpisodeRunner, Results, Stopped
from gpagents.games import get_game
from gpagents.games.gym import gymnasium
from gpagents.games.gym.fleet import POLL_SECONDS, fleet_of
from gpagents.games.gym.world import World
from gpagents.levels.model import Level
from gpagents.parallel import open_processes

_POLLS_ALONE = 30
"""Workers take seconds to start, so they are left out of work that ends within so many polls."""
_MOST_WAITING = 50
_COUNTER, _STOP, _BEGUN = range(3)
"""The shared numbers. Each worker has its own from `_BEGUN` on."""
_WORLDS: dict[str, World] = {}
"""In a worker, the level that it played last."""

log = logging.getLogger("gpagents")


def _numbers(memory: SharedMemory) -> Any:
    """The memory is closed only when they are gone, since to read them after that would crash."""
    numbers = np.ndarray(memory.size // 8, np.int64, memory.buf)
    weakref.finalize(numbers, memory.close)
    return numbers


def _help(spec: Any, level: Level, brain: Brain, results: Results, name: str, seat: int) -> Results | None:
    """In a worker. Of the results, those that it has played have a time limit."""
    if (key := f"{level.game} {level.settings}") not in _WORLDS:
        gymnasium().registry[spec.id] = spec
        _WORLDS.clear()
        _WORLDS[key] = cast(World, get_game(level.game).build(level))
    runner = GymRunner(_WORLDS[key], brain)
    # Load the compiled code before anybody waits for this worker.
    runner.play(results[:0])
    shared, results["time_limit"] = _numbers(SharedMemory(name)), 0
    if shared[_STOP]:
        return None
    shared[_BEGUN + seat], runner.should_stop = 1, lambda: bool(shared[_STOP])
    with suppress(Stopped):
        runner.play(results, counter=shared)
    return results


class Crew:
    def __init__(self, workers: int) -> None:
        self._workers, self._polls = workers, 0
        self._processes: Any = None
        self._jobs: list[Future[Results | None]] = []
        self._in_use: list[tuple[SharedMemory, list[Future[Results | None]]]] = []

    def close(self) -> None:
        """Idle workers get to close their environments."""
        if processes := self._processes:
            self._processes = None
            processes.shutdown(kill_workers=not all(job.done() for job in self._jobs))
        self._release(everything=True)

    def _release(self, everything: bool = False) -> None:
        """Memory outlasts its jobs. If a late worker opened it as it went, Python would report a leak."""
        in_use, self._in_use = self._in_use, []
        for memory, jobs in in_use:
            if everything or all(job.done() for job in jobs):
                memory.unlink()
            else:
                self._in_use.append((memory, jobs))

    def play(self, runner: EpisodeRunner, level: Level, results: Results) -> None:
        """Fill in `results`, each from a reset, with `runner` and the workers."""
        should_stop, jobs, asked = runner.should_stop, list[Future[Results | None]](), results.copy()
        try:
            memory = SharedMemory(create=True, size=8 * (_BEGUN + self._workers))
        except OSError:
            return runner.play(results)
        shared, spec = _numbers(memory), gymnasium().spec(fleet_of(cast(World, runner.world)).env_id)

        def poll() -> bool:
            self._polls += 1
            if not jobs and self._workers and self._polls > _POLLS_ALONE and shared[_COUNTER] < len(results):
                jobs.extend(self._submit(spec, level, runner.brain, asked, memory.name))
            return should_stop()

        results["time_limit"], runner.should_stop = 0, poll
        try:
            try:
                runner.play(results, counter=shared)
            except Stopped:
                shared[_STOP] = 1
            begun = [job for seat, job in enumerate(jobs) if shared[_BEGUN + seat]]
            while wait(begun, POLL_SECONDS).not_done:
                shared[_STOP] |= should_stop()
            self._gather(begun, results)
            was_stopped = bool(shared[_STOP])
        finally:
            shared[_STOP], runner.should_stop = 1, should_stop
            self._in_use.append((memory, jobs))
            self._release()
        if was_stopped:
            raise Stopped
        # What a worker failed at is played here, which also raises an environment's error as usual.
        if (missing := results["time_limit"] == 0).any():
            runner.play(again := results[missing])
            results[missing] = again

    def _submit(self, spec: Any, level: Level, brain: Brain, asked: Results, name: str) -> list[Future[Any]]:
        if failed := [job for job in self._jobs if job.done() and job.exception()]:
            self._give_up(failed[0].exception())
        self._jobs = [job for job in self._jobs if not job.done()]
        # Workers that are still starting have batches enough to come late to.
        if len(self._jobs) >= _MOST_WAITING * self._workers:
            return []
        self._processes = self._processes or open_processes(self._workers)
        try:
            seats = range(min(self._workers, len(asked) - 1))
            jobs = [self._processes.submit(_help, spec, level, brain, asked, name, seat) for seat in seats]
        except (BrokenExecutor, OSError, AssertionError) as error:
            self._give_up(error)
            return []
        self._jobs += jobs
        return jobs

    def _give_up(self, error: BaseException | None) -> None:
        log.warning("Playing on one core, because a worker process failed: %s", error)
        self._workers = 0
        self.close()

    @staticmethod
    def _gather(jobs: list[Future[Results | None]], results: Results) -> None:
        for job in jobs:
            if not job.exception() and (played := job.result()) is not None:
                own = played["time_limit"] != 0
                results[own] = played[own]
