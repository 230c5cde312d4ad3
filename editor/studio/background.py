"""Work that goes on while a window stays alive."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Event
from typing import Generic, TypeVar

from gpagents.agents import Agent
from gpagents.editor.windows import StartSearch
from gpagents.engine.arena import default_jobs
from gpagents.errors import InputError
from gpagents.evolution.progress import Progress
from gpagents.levels.model import Level
from gpagents.playtesting.examining import examine
from gpagents.playtesting.findings import Finding
from gpagents.training.interface import Evolved

T = TypeVar("T")

_REPORT_SECONDS = 0.1
_TURN_SECONDS = 0.0002
"""How long a thread waits for Python's lock. At the usual 5 ms, a window that lets go of the lock for
every picture it scales would get a few frames a second."""
_UNNOTICED_SECONDS = 0.02

log = logging.getLogger(__name__)


def spare_cores() -> int:
    """One is left for the window."""
    return max(1, default_jobs() - 1)


class Job(Generic[T]):
    """Calls `work(stop)` on a thread of its own. `what` names it in messages."""

    def __init__(self, what: str, work: Callable[[Event], T]) -> None:
        self.stop, self._what, self._began = Event(), what, time.monotonic()
        threads = ThreadPoolExecutor(1)
        self._future = threads.submit(work, self.stop)
        threads.shutdown(wait=False)

    @property
    def done(self) -> bool:
        return self._future.done()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def result(self) -> T:
        """Waits for the end, and raises what the work raised."""
        return self._future.result()

    def outcome(self) -> T:
        """Like `result`, but any fault becomes an `InputError`, which a window outlives."""
        fault = self._future.exception()
        if fault is None or isinstance(fault, InputError):
            return self.result()
        log.error("%s failed", self._what, exc_info=fault)
        raise InputError(
            self._what, f"failed with {fault!r}", "Nothing is lost. The terminal has the details."
        )


class Errand(Job[T]):
    """Work that the user waits for, and what the window does with its result."""

    def __init__(self, excuse: str, work: Callable[[], T], then: Callable[[T], None]) -> None:
        super().__init__("Preparing the level", lambda _: work())
        self.excuse, self._then = excuse, then
        # Most end at once, and the next key should then find the new mode.
        wait([self._future], _UNNOTICED_SECONDS)

    def finish(self) -> None:
        self._then(self.outcome())


class Evolution(Job[Evolved]):
    """A search in the background, and what it has reported so far."""

    def __init__(self, start: StartSearch, choices: str = "") -> None:
        self.choices = choices
        """What the studio asked for, in words."""
        self.latest: Progress | None = None
        self.first_win: Progress | None = None
        """The first report of a champion that wins every level."""
        self.curve: list[tuple[float, float, float]] = []
        """The best, median and worst fitness of each report."""
        self.species: list[tuple[int, ...]] = []
        super().__init__("The search", lambda stop: start(self._note, stop))

    def _note(self, progress: Progress) -> None:
        last = self.latest
        is_news = not last or progress.solved > last.solved or progress.slip != last.slip
        if last and not is_news and progress.seconds < last.seconds + _REPORT_SECONDS:
            return
        if self.first_win is None and progress.solved == progress.levels:
            self.first_win = progress
        self.curve.append((progress.best, progress.median, progress.worst))
        self.species.append(tuple(progress.species))
        self.latest = progress


class Playtest(Job[Finding]):
    """A playtest in the background, and what it has found so far."""

    def __init__(self, level: Level, earlier: Agent | None, seed: int, seconds: float) -> None:
        self.level, self.progress, self._seconds = level, 0.0, seconds
        self.verdict: Finding | None = None
        super().__init__("The playtest", lambda stop: self._examine(earlier, seed, stop))

    def _examine(self, earlier: Agent | None, seed: int, stop: Event) -> Finding:
        def note_progress(progress: Progress) -> None:
            self.progress = progress.ending.progress

        def note_verdict(finding: Finding) -> None:
            # A search that was stopped would claim to have had all its time.
            self.verdict = None if stop.is_set() else finding

        return examine(
            self.level,
            earlier=earlier,
            seconds=self._seconds,
            seed=seed,
            jobs=spare_cores(),
            on_progress=note_progress,
            on_verdict=note_verdict,
            stop=stop,
        )


@contextmanager
def quick_turns() -> Iterator[None]:
    """Let a window's thread have Python's lock soon after it asks, whatever runs in the background."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
