"""The clock for time budgets, which stops while Numba compiles, and deadlines measured by it."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from gpagents.games.numba_internals import listen


class _Clock:
    def __init__(self) -> None:
        self._lock, self._pauses, self._paused_at, self._lost = threading.Lock(), 0, 0.0, 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._lost

    def on_start(self, _: Any = None) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1

    def on_end(self, _: Any = None) -> None:
        with self._lock:
            self._pauses -= 1
            if not self._pauses:
                self._lost += time.perf_counter() - self._paused_at


_CLOCK = _Clock()
_LISTENING = listen("numba:compile", _CLOCK.on_start, _CLOCK.on_end)
now = _CLOCK.now


@contextmanager
def compiling_elsewhere() -> Iterator[None]:
    """Stop the clock while this process waits for another one to compile."""
    _CLOCK.on_start()
    try:
        yield
    finally:
        _CLOCK.on_end()


class Stop(Protocol):
    """A `threading.Event` or a `Deadline`."""

    def is_set(self) -> bool: ...


class Deadline:
    """Is set once `seconds` have passed, if they are given, or once `stop` is set."""

    def __init__(self, seconds: float | None = None, stop: Stop | None = None) -> None:
        self._end, self._stop = math.inf if seconds is None else now() + seconds, stop

    @property
    def seconds_left(self) -> float:
        return max(0, self._end - now())

    def is_set(self) -> bool:
        return now() >= self._end or bool(self._stop and self._stop.is_set())

    def share(self, fraction: float) -> "Deadline":
        """A deadline for one step, which may use this much of the time that is left."""
        return Deadline(fraction * self.seconds_left, self)


class Schedule:
    """Deadlines for the steps of a command with a budget of `seconds`, which `began` by this clock.

    Search gets the whole budget unless preparing is slow. The rest is for simplifying and the last trials.
    """

    def __init__(self, seconds: float | None, began: float, stop: Stop | None = None) -> None:
        budget, used = math.inf if seconds is None else seconds, now() - began
        self.preparing = Deadline(0.2 * budget + 2 - used, stop)
        self.searching = Deadline(1.1 * budget + 3 - used, stop)
        self.finishing = Deadline(1.25 * budget + 5.5 - used, stop)
