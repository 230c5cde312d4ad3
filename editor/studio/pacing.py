"""How many of a game's frames go into one of the window's."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.004
_LEAST_FRAMES = 8


class Pace:
    """Turns seconds into whole frames, and carries the rest over."""

    def __init__(self) -> None:
        self._owed = 0.5

    def frames(self, seconds: float, rate: float) -> int:
        self._owed, whole = math.modf(self._owed + seconds * rate)
        return int(whole)


class Slice:
    """Learns how many frames can be played without making the window late."""

    def __init__(self) -> None:
        self._frames = 8 * _LEAST_FRAMES

    def run(self, play: Callable[[int], T], wanted: float = math.inf) -> T:
        began, frames = time.perf_counter(), int(min(wanted, self._frames))
        result = play(frames)
        took = time.perf_counter() - began
        if took > _SLICE_SECONDS:
            self._frames = max(_LEAST_FRAMES, frames // 2)
        elif took < _SLICE_SECONDS / 2 and frames == self._frames:
            self._frames = min(2 * frames, 2**20)
        return result
