"""State that grows with the level: footprints, food eaten, coins taken.

Marks start at zero, and a log lists those that were set, so wiping, saving and restoring them costs what
the episode touched, however large the level is.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, by_reference, compiled
from gpagents.games.records import Record, dtype_of, memory_of, padded_zeros

MAX_SAVES = 3
"""A move, the move after it, and a forecast sensor that either reads."""


class Past(Record):
    """How far the game has gone into imagining: see `imagining.py`."""

    depth: int
    """The number of saves that are still to be restored."""
    undo_length: int
    log_lengths: Annotated[list[int], MAX_SAVES]
    undo_lengths: Annotated[list[int], MAX_SAVES]
    frames: int
    """All that were ever imagined with these marks."""
    # The rest are the terms on which the rollout loop plays an imagined move.
    most_frames: int
    last_frame: int
    late_frames: int
    late_changes: int
    """Bit 0 is set if the next change of the held controls is to be late, and bit 1 if the one after is."""
    slipped: int
    attempt: int
    move: int
    follower: int


@by_reference
class Marks(NamedTuple):
    """Games use `values`. A runner adds the room to imagine in, with `marks_to_play`."""

    values: NDArray[np.int32]
    log: NDArray[np.int32]
    """The number of marks that are set, then their indices."""
    past: Past
    state: NDArray[np.int64]
    """The memory of the game's state."""
    saved_states: NDArray[np.int64]
    undo: NDArray[np.int32]
    """For each mark, the depth at which it was last noted. Then the notes: index, value and earlier depth."""


_NO_ROOM = np.zeros(1, dtype_of(Past))[0], np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int32)


def new_marks(count: int = 0) -> Marks:
    return Marks(padded_zeros(count, np.int32), padded_zeros(count + 1, np.int32), *_NO_ROOM)


def marks_to_play(state: Any, count: int, spare: Marks | None = None) -> Marks:
    """At least `count` marks for the record `state`. It reuses `spare` ones that are large enough."""
    if spare is None or len(spare.values) < count or not len(spare.undo):
        spare = new_marks(count)._replace(
            past=padded_zeros(1, dtype_of(Past))[0],
            undo=padded_zeros((1 + 3 * MAX_SAVES) * count + 1, np.int32),
        )
    words = memory_of(state).view(np.int64)
    return spare._replace(state=words, saved_states=padded_zeros(MAX_SAVES * len(words), np.int64))


@compiled
def get_mark(marks: Marks, index: int) -> int:
    """The index is unsigned, here and in the games, so that Numba skips its test for a negative one."""
    return as_int(int(marks.values[np.uint64(index)]))


@compiled
def set_mark(marks: Marks, index: int, value: int) -> None:
    """`value` must not be zero: only wiping takes a mark off the log."""
    if marks.past.depth and marks.undo[np.uint64(index)] < marks.past.depth:
        note = len(marks.values) + 3 * marks.past.undo_length
        marks.undo[note], marks.undo[note + 1] = index, marks.values[np.uint64(index)]
        marks.undo[note + 2], marks.undo[np.uint64(index)] = marks.undo[np.uint64(index)], marks.past.depth
        marks.past.undo_length += 1
    if marks.values[np.uint64(index)] == 0:
        marks.log[0] += 1
        marks.log[np.uint64(marks.log[0])] = index
    marks.values[np.uint64(index)] = value


@compiled
def undo_marks(marks: Marks) -> None:
    """Put the marks back as they were at the last save."""
    past = marks.past
    past.depth -= 1
    while past.undo_length > past.undo_lengths[past.depth]:
        past.undo_length -= 1
        note = len(marks.values) + 3 * past.undo_length
        index = np.uint64(marks.undo[note])
        marks.values[index], marks.undo[index] = marks.undo[note + 1], marks.undo[note + 2]
    marks.log[0] = past.log_lengths[past.depth]


@compiled
def wipe_marks(marks: Marks) -> None:
    for entry in range(1, marks.log[0] + 1):
        marks.values[marks.log[entry]] = 0
    marks.log[0] = 0
