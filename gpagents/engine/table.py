"""A thread's own copy of what changes in play, and the call into the rollout loop."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.rollout import Moment, Result, Start, read_sensors, rollout
from gpagents.games.marks import Marks, new_marks
from gpagents.games.records import dtype_of, memory_of
from gpagents.games.state import NEVER, World

Results = NDArray[Any]
"""An array of `rollout.Result`, read by column: `results["progress"]`."""
Trail = NDArray[Any]
"""An array of `rollout.Moment`."""

NO_TRAIL: Trail = np.zeros(0, dtype_of(Moment))


class Snapshot(NamedTuple):
    """A game at one frame: the bytes of its state, and (index, value) for each mark that is set."""

    state: NDArray[np.uint8]
    marks: NDArray[np.int32]


_NO_SNAPSHOT = Snapshot(np.zeros(0, np.uint8), np.zeros((0, 2), np.int32))


def requests(agents: ArrayLike, seeds: ArrayLike = 0, allowance: ArrayLike = NEVER) -> Results:
    """Results still to be played, in the shape that the three arguments broadcast to."""
    results = np.zeros(np.broadcast(agents, seeds, allowance).shape, dtype_of(Result))
    results["agent"], results["seed"], results["allowance"] = agents, seeds, allowance
    return results


def _blank_like(memory: Any) -> Any:
    # The spare room keeps two threads' copies off one cache line.
    if isinstance(memory, np.ndarray):
        return np.zeros(len(memory) + 32, memory.dtype)[16:-16]
    spare = 1 + 128 // memory.dtype.itemsize
    return np.zeros(2 * spare + 1, memory.dtype)[spare:][0]


def bytes_of(memory: Any) -> NDArray[np.uint8]:
    """A view of the bytes of a state record or a brain's memory."""
    return memory.view(np.uint8) if isinstance(memory, np.ndarray) else memory_of(memory)


class Table:
    """A world and a brain with their own state. Given `marks` that are large enough, it reuses them.

    Get one from `tables.open_table`, since users' games and Gymnasium's need more than this.
    """

    def __init__(self, world: World, brain: Brain, marks: Marks | None = None) -> None:
        self.world: World = cast(Any, world)._replace(s=_blank_like(world.s), marks=marks or new_marks())
        self.brain: Brain = cast(Any, brain)._replace(memory=_blank_like(brain.memory))
        self.state = memory_of(self.world.s)
        self.lay(world)

    def lay(self, world: World) -> None:
        """Change to another level of the game. The next play must start from a reset or a snapshot."""
        marks, needed = self.world.marks, len(world.marks.values)
        self.world = cast(Any, world)._replace(
            s=self.world.s, marks=marks if len(marks.values) >= needed else new_marks(needed)
        )

    def play(
        self,
        results: Results,
        start: Start | Snapshot = Start.RESET,
        impatient: bool = False,
        trail: Trail = NO_TRAIL,
    ) -> None:
        self.call(rollout, results, start, impatient, trail)

    def call(
        self,
        loop: Callable[..., None],
        results: Results,
        start: Start | Snapshot,
        impatient: bool = False,
        trail: Trail = NO_TRAIL,
    ) -> None:
        """`loop` is `rollout`, compiled or as plain Python."""
        mode, saved = (Start.SNAPSHOT, start) if isinstance(start, Snapshot) else (start, _NO_SNAPSHOT)
        loop(
            self.world, self.brain, self.state, mode.value, *saved, impatient, results, trail, 0, len(results)
        )

    def play_some(self, results: Results, impatient: bool, counter: NDArray[np.int64], count: int) -> None:
        """Up to `count` episodes from a reset, of those that other threads haven't taken by `counter`."""
        start = (Start.RESET.value, *_NO_SNAPSHOT)
        rollout(
            self.world,
            self.brain,
            self.state,
            *start,
            impatient,
            cast(Any, results),
            cast(Any, NO_TRAIL),
            counter.ctypes.data,
            count,
        )

    def read_sensors(self, readings: NDArray[np.float64]) -> None:
        read_sensors(self.world, readings)

    def snapshot(self) -> Snapshot:
        values, log = self.world.marks
        marks = np.empty((log[0], 2), np.int32)
        marks[:, 0] = log[1 : log[0] + 1]
        marks[:, 1] = values[marks[:, 0]]
        return Snapshot(self.state.copy(), marks)
