"""State that grows with the level: footprints, food eaten, coins taken.

Marks start at zero, and a log lists those that were set, so wiping, saving and restoring them costs what
the episode touched, however large the level is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled
from gpagents.games.records import padded_zeros


class Marks(NamedTuple):
    values: NDArray[np.int32]
    log: NDArray[np.int32]
    """The number of marks that are set, then their indices."""


def new_marks(count: int = 0) -> Marks:
    return Marks(padded_zeros(count, np.int32), padded_zeros(count + 1, np.int32))


@compiled
def get_mark(marks: Marks, index: int) -> int:
    """The index is unsigned, here and in the games, so that Numba skips its test for a negative one."""
    return as_int(int(marks.values[np.uint64(index)]))


@compiled
def set_mark(marks: Marks, index: int, value: int) -> None:
    """`value` must not be zero: only wiping takes a mark off the log."""
    if marks.values[np.uint64(index)] == 0:
        marks.log[0] += 1
        marks.log[np.uint64(marks.log[0])] = index
    marks.values[np.uint64(index)] = value


@compiled
def wipe_marks(marks: Marks) -> None:
    for entry in range(1, marks.log[0] + 1):
        marks.values[marks.log[entry]] = 0
    marks.log[0] = 0
