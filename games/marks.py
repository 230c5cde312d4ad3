"""State that grows with the level: footprints, food eaten, coins taken.

Marks start at zero, and a log lists those that were set, so wiping, saving and restoring them costs what
the episode touched, however large the level is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled


class Marks(NamedTuple):
    values: NDArray[np.int32]
    log: NDArray[np.int32]
    """The number of marks that are set, then their indices."""


def new_marks(count: int = 0) -> Marks:
    # The spare room keeps two threads' marks off one cache line.
    return Marks(*(np.zeros(length + 64, np.int32)[32:-32] for length in (count, count + 1)))


@compiled
def get_mark(marks: Marks, index: int) -> int:
    """Here and throughout, an unsigned index spares Numba's test for one that counts from the end."""
    return int(marks.values[np.uint64(index)]) + 0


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
