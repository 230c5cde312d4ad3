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

from gpagents.games.compiling import by_reference, frame_kernel
from gpagents.games.numba_internals import NO_ALLOCATION, UNAVAILABLE, optional

with optional("addresses"):
    from gpagents.games.numba_internals.references import Reference, members_at, reference_to

_WORDS = 256
"""The 8-byte words reserved for a world's pointers and shapes. An array takes seven or a few more."""


def reference_type(value: Any) -> Any:
    """The type under which a NamedTuple is passed by reference, or None if that doesn't work."""
    return reference_to(value) if isinstance(value, Numba) or addresses_work() else None


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        members = members_at(context, builder, w, builder.extract_value(values[1], 1))
        if context.get_abi_sizeof(context.get_value_type(w.members)) > 8 * _WORDS:
            raise TypeError("this world has too many arrays to be pinned")
        builder.store(builder.load(members), builder.inttoptr(values[0], members.type), align=8)
        return context.get_dummy_value()

    return types.none(types.int64, w), build


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, address: Any, w: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.insert_value(values[1], values[0], 1) if isinstance(w, Reference) else values[1]

    return w(types.int64, w), build


@intrinsic  # type: ignore[untyped-decorator]
def _add_one(_: Any, counter: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", first, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), build


@by_reference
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
def _pin(w: Any, address: int) -> None:
    _store(address, w)


class Pinned(NamedTuple):
    """The address is valid while this object lives, and only for a loop compiled for the same `kind`."""

    address: int
    kind: object
    marks: int
    world: Any
    memory: NDArray[np.int64]


def pin(world: Any) -> Pinned | None:
    """Give a world an address, if that is possible."""
    with optional("pinning"):
        kind = numba.typeof(world)
        if addresses_work() and "pinning" not in UNAVAILABLE and isinstance(kind, Reference):
            memory = np.zeros(_WORDS, np.int64)
            _pin(world, memory.ctypes.data)
            return Pinned(memory.ctypes.data, kind, len(world.marks.values), world, memory)
    return None
