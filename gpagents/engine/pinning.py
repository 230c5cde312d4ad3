"""Worlds and counters that compiled code finds by address, so that threads share a batch without Python.

A call for each level, or for each few episodes, would have them spend their time waiting for Python's lock.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from gpagents.games.compiling import frame_kernel
from gpagents.games.state import World

_WORDS = 256
"""Room for a world's pointers and shapes: an array takes seven or a few more."""


def _store(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        layout = context.get_value_type(w)
        assert context.get_abi_sizeof(layout) <= 8 * _WORDS
        builder.store(values[1], builder.inttoptr(values[0], layout.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(types.int64, w), build


def _load(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        found = builder.load(builder.inttoptr(values[0], context.get_value_type(w).as_pointer()), align=8)
        for own in map(w.fields.index, ("s", "marks")):
            found = builder.insert_value(found, builder.extract_value(values[1], own), own)
        return found

    return w(types.int64, w), build


def _add_one(_: Any, counter: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", first, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), build


def claim(counter: NDArray[np.int64]) -> int:
    """The next number of a counter that threads share."""
    counter[0] += 1
    return int(counter[0]) - 1


_add_one_atomically = intrinsic(_add_one)
overload(claim, jit_options={"_nrt": False})(lambda counter: lambda counter: _add_one_atomically(counter))
_store_at = intrinsic(_store)
world_at = intrinsic(_load)
"""`world_at(address, w)` is the level that is pinned there, with the state and marks of `w`."""


@frame_kernel
def _pin(w: World, address: int) -> None:
    _store_at(address, w)


class Pinned(NamedTuple):
    """The address is good while this is kept, and only beside worlds of the same `kind`."""

    address: int
    kind: object
    marks: int
    world: World
    memory: NDArray[np.int64]


def pin(world: World) -> Pinned:
    memory = np.zeros(_WORDS, np.int64)
    _pin(world, memory.ctypes.data)
    return Pinned(memory.ctypes.data, numba.typeof(world), len(world.marks.values), world, memory)
