"""Runs the rollout loop on one thread's own copy of the game's state and the agent's memory."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.rollout import NO_EPISODE, Cursor, Moment, Result, Start, read_sensors, rollout
from gpagents.games.imagining import is_imagining, restore
from gpagents.games.marks import Marks, marks_to_play
from gpagents.games.records import dtype_of, memory_of, padded_zeros, record
from gpagents.games.state import NEVER, World

Results = NDArray[Any]
"""An array of `rollout.Result`, read by column: `results["progress"]`."""
Trail = NDArray[Any]
"""An array of `rollout.Moment`."""

NO_TRAIL: Trail = np.zeros(0, dtype_of(Moment))
_CALL_SECONDS = 0.05
"""How long a call into compiled code should take. Its number of frames is adjusted to fit."""
_FIRST_CALL_FRAMES = 20_000


class Stopped(Exception):
    """`should_stop` ended a batch early. Episodes that weren't played to their end are left `PLAYING`."""


class Snapshot(NamedTuple):
    """A game at one frame: the bytes of its state, and (index, value) for each mark that is set."""

    state: NDArray[np.uint8]
    marks: NDArray[np.int32]


_NO_SNAPSHOT = Snapshot(np.zeros(0, np.uint8), np.zeros((0, 2), np.int32))


def frames_spent(results: Results) -> NDArray[np.int64]:
    """What each episode counts for in a budget: its real frames and its imagined ones."""
    return np.asarray(results["frames"] + results["imagined"])


def requests(
    agents: ArrayLike,
    seeds: ArrayLike = 0,
    allowance: ArrayLike = NEVER,
    patience: int = NEVER,
    slip: ArrayLike = 0,
) -> Results:
    """Results still to be played, in the shape that the first three arguments broadcast to."""
    results = np.zeros(np.broadcast(agents, seeds, allowance).shape, dtype_of(Result))
    results["agent"], results["seed"], results["allowance"] = agents, seeds, allowance
    results["patience"], results["slip"] = patience, slip
    return results


def padded_counter() -> NDArray[np.int64]:
    return padded_zeros(1, np.int64)


def _blank_like(memory: Any) -> Any:
    zeros = padded_zeros(memory.size, memory.dtype)
    return zeros if isinstance(memory, np.ndarray) else zeros[0]


def bytes_of(memory: Any) -> NDArray[np.uint8]:
    """A view of the bytes of a state record or a brain's memory."""
    return memory.view(np.uint8) if isinstance(memory, np.ndarray) else memory_of(memory)


class EpisodeRunner:
    """A world and a brain with their own state. Given `marks` that are large enough, it reuses them.

    Get one from `runners.open_runner`, since users' games and Gymnasium's need more than this.
    """

    def __init__(self, world: World, brain: Brain, marks: Marks | None = None) -> None:
        s = _blank_like(world.s)
        self.world: World = cast(Any, world)._replace(
            s=s, marks=marks_to_play(s, len(world.marks.values), marks)
        )
        self.brain: Brain = cast(Any, brain)._replace(memory=_blank_like(brain.memory))
        self.state = memory_of(self.world.s)
        self.should_stop: Callable[[], bool] = lambda: False
        self.cursor = _blank_like(record(Cursor))
        self._counter, self._call_frames = padded_counter(), _FIRST_CALL_FRAMES

    def set_level(self, world: World) -> None:
        """Change to another level of the game. The next play must start from a reset or a snapshot."""
        s, marks, needed = self.world.s, self.world.marks, len(world.marks.values)
        marks = marks if len(marks.values) >= needed else marks_to_play(s, needed)
        self.world = cast(Any, world)._replace(s=s, marks=marks)

    def play(
        self,
        results: Results,
        start: Start | Snapshot = Start.RESET,
        trail: Trail = NO_TRAIL,
        counter: NDArray[np.int64] | None = None,
    ) -> None:
        """Fill in `results`, or those of them that other threads haven't taken by a shared `counter`."""
        self.call(rollout, results, start, trail, counter)

    def call(
        self,
        loop: Callable[..., bool],
        results: Results,
        start: Start | Snapshot,
        trail: Trail = NO_TRAIL,
        counter: NDArray[np.int64] | None = None,
    ) -> None:
        """`loop` is `rollout`, compiled or as plain Python."""
        mode, saved = (Start.SNAPSHOT, start) if isinstance(start, Snapshot) else (start, _NO_SNAPSHOT)
        saved = Snapshot(saved.state.view(np.int64), saved.marks)
        if counter is None:
            counter, self._counter[0] = self._counter, 0
        cursor = self.cursor
        cursor.episode = NO_EPISODE
        while not self.should_stop():
            cursor.frames_left, began = self._call_frames, time.perf_counter()
            if loop(self.world, self.brain, mode.value, *saved, results, trail, counter, cursor):
                return
            growth = min(_CALL_SECONDS / (time.perf_counter() - began + 1e-9), 16)
            self._call_frames = 1 + int(self._call_frames * growth)
        raise Stopped

    def stop_imagining(self) -> None:
        """Return to the real game, after an exception in the rules."""
        while is_imagining(self.world):
            restore(self.world)

    def read_sensors(self, readings: NDArray[np.float64]) -> None:
        read_sensors(self.world, readings)

    def snapshot(self) -> Snapshot:
        values, log = self.world.marks[:2]
        marks = np.empty((log[0], 2), np.int32)
        marks[:, 0] = log[1 : log[0] + 1]
        marks[:, 1] = values[marks[:, 0]]
        return Snapshot(self.state.copy(), marks)
