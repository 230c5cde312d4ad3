"""Worlds and counters that compiled code finds by address, so that threads share a batch without Python.

With a call from Python for each level, threads would spend their time waiting for the GIL.
"""

from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from gpagents.games.compiling import frame_kernel
from gpagents.games.numba_internals import NO_ALLOCATION, UNAVAILABLE, optional
from gpagents.games.state import World

_WORDS = 256
"""The 8-byte words reserved for a world's pointers and shapes. An array takes seven or a few more."""


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        layout = context.get_value_type(w)
        if context.get_abi_sizeof(layout) > 8 * _WORDS:
            raise TypeError("this world has too many arrays to be pinned")
        builder.store(values[1], builder.inttoptr(values[0], layout.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(types.int64, w), build


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        found = builder.load(builder.inttoptr(values[0], context.get_value_type(w).as_pointer()), align=8)
        for own in map(w.fields.index, ("s", "marks")):
            found = builder.insert_value(found, builder.extract_value(values[1], own), own)
        return found

    return w(types.int64, w), build


@intrinsic  # type: ignore[untyped-decorator]
def _add_one(_: Any, counter: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", first, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), build


class Numba(NamedTuple):
    """The smallest world, on which the three operations above are tried."""

    s: int
    marks: int
    cells: NDArray[np.int64]


@frame_kernel
def check_addresses(stored: Numba, given: Numba, address: int) -> Any:
    _store(address, stored)
    found = _load(address, given)
    return found.s, found.marks, _add_one(found.cells), stored.cells[0]


@cache
def addresses_work() -> bool:
    """Whether worlds can be pinned and counters shared. A loaded world mustn't be reference counted."""
    global world_at
    with optional("addresses"):
        memory, worlds = np.zeros(_WORDS, np.int64), (Numba(1, 2, np.array([3])), Numba(5, 6, np.array([7])))
        if not NO_ALLOCATION or check_addresses(*worlds, memory.ctypes.data) != (5, 6, 3, 4):
            raise RuntimeError("a world can't be read back from its address")
        world_at = _load
    return "addresses" not in UNAVAILABLE


def claim(counter: NDArray[np.int64]) -> int:
    """Take a counter's next number. Threads may share the counter only if `addresses_work`."""
    counter[0] += 1
    return counter[0] - 1  # type: ignore[no-any-return]


overload(claim, jit_options=NO_ALLOCATION, strict=False)(
    lambda counter: (lambda counter: _add_one(counter)) if addresses_work() else claim
)
world_at = numba.njit(inline="always")(lambda address, w: w)
"""The world pinned at `address`, with the state and marks of `w`. Until `addresses_work`, none is pinned.

An overload can't return a world, so this name is rebound instead. Use it as `addresses.world_at`.
"""


@frame_kernel
def _pin(w: World, address: int) -> None:
    _store(address, w)


class Pinned(NamedTuple):
    """The address is valid while this object lives, and only for a loop compiled for the same `kind`."""

    address: int
    kind: object
    marks: int
    world: World
    memory: NDArray[np.int64]


def pin(world: World) -> Pinned | None:
    """Give a world an address, if that is possible."""
    with optional("pinning"):
        if addresses_work() and "pinning" not in UNAVAILABLE:
            memory = np.zeros(_WORDS, np.int64)
            _pin(world, memory.ctypes.data)
            return Pinned(memory.ctypes.data, numba.typeof(world), len(world.marks.values), world, memory)
    return None
