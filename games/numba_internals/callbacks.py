"""Calling Python from compiled code. The function is found by its address, so the code can be cached."""

import ctypes
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, overload

from gpagents.games.numba_internals import NO_ALLOCATION

Callback = ctypes.CFUNCTYPE(None)
"""Wraps a function without arguments. It must not raise, as ctypes would print the error and go on."""


def address_of(callback: Any) -> int:
    """Valid for as long as the callback lives."""
    return ctypes.cast(callback, ctypes.c_void_p).value or 0


@intrinsic  # type: ignore[untyped-decorator]
def _call(_: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.call(builder.inttoptr(values[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])
        return context.get_dummy_value()

    return types.none(types.int64), build


def call_back(address: int) -> None:
    Callback(int(address))()


overload(call_back, jit_options=NO_ALLOCATION, strict=False)(lambda address: lambda address: _call(address))
