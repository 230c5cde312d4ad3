"""Telling LLVM which way a branch usually goes.

Left to guess, it takes the most deeply nested loops for the busiest code, and gives them the registers.
"""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import lower_builtin, type_callable


def rarely(condition: bool) -> bool:
    """The condition itself, marked as one that most frames don't meet. Write `if rarely(...)`."""
    return condition


type_callable(rarely)(lambda _: lambda condition: types.boolean if condition == types.boolean else None)


@lower_builtin(rarely, types.boolean)  # type: ignore[untyped-decorator]
def _expect_false(context: Any, builder: Any, _: Any, values: Any) -> Any:
    flag = values[0].type
    expect = builder.module.declare_intrinsic("llvm.expect", [flag], ir.FunctionType(flag, [flag, flag]))
    return builder.call(expect, [values[0], flag(0)])
