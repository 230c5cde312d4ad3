"""Work that goes on while a window stays alive."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Generic, TypeVar

from gpagents.editor.debugger import warm_up
from gpagents.engine.arena import default_jobs
from gpagents.evolution.runs import Evolved
from gpagents.evolution.search import Progress

T = TypeVar("T")
StartSearch = Callable[[Callable[[Progress], None], Event], Evolved]
"""Runs a search, given what to call with its progress and the event that stops it."""

_TURN_SECONDS = 0.0002
"""How long a thread waits for Python's lock. At the usual 5 ms, a window that lets go of the lock for
every picture it scales would get a few frames a second."""


def spare_cores() -> int:
    """One is left for the window."""
    return max(1, default_jobs() - 1)


class Job(Generic[T]):
    """Calls `work(stop)` on a thread of its own."""

    def __init__(self, work: Callable[[Event], T]) -> None:
        self.stop = Event()
        threads = ThreadPoolExecutor(1)
        self._future = threads.submit(work, self.stop)
        threads.shutdown(wait=False)

    @property
    def done(self) -> bool:
        return self._future.done()

    def result(self) -> T:
        """Waits for the end, and raises what the work raised."""
        return self._future.result()


class Evolution(Job[Evolved]):
    """A search in the background, and what it has reported so far."""

    def __init__(self, start: StartSearch) -> None:
        self.latest: Progress | None = None
        self.curve: list[tuple[float, float, float]] = []
        """The best, median and worst fitness of each report."""
        self.species: list[tuple[int, ...]] = []
        super().__init__(lambda stop: self._search(start, stop))

    def _search(self, start: StartSearch, stop: Event) -> Evolved:
        evolved = start(self._note, stop)
        if self.latest and not stop.is_set():
            warm_up(evolved.champion, self.latest.level)
        return evolved

    def _note(self, progress: Progress) -> None:
        self.curve.append((progress.best, progress.median, progress.worst))
        self.species.append(tuple(progress.species))
        self.latest = progress


@contextmanager
def quick_turns() -> Iterator[None]:
    """Let a window's thread have Python's lock soon after it asks, whatever runs in the background."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
