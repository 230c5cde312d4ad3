"""Fixed-size NumPy records, declared as annotated classes so that mypy and Numba both know their fields."""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]


class Record:
    """Fields are `int`, `float`, `bool`, `Int8` to `Int32`, a record, or `Annotated[list[X], length]`."""


R = TypeVar("R", bound=Record)


def _format(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        kind, detail = get_args(hint)
        if get_origin(kind) is not list:
            return detail
        # Numba has no arrays of bool inside records.
        item = get_args(kind)[0]
        return (np.uint8 if item is bool else _format(item)), (detail,)
    return {int: np.int64, float: np.float64, bool: np.bool_}.get(hint) or dtype_of(hint)


@cache
def dtype_of(cls: type) -> np.dtype[Any]:
    hints = get_type_hints(cls, include_extras=True)
    if taken := [name for name in hints if hasattr(np.record, name)]:
        raise TypeError(f"{cls.__name__}.{taken[0]}: NumPy records use that name; choose another")
    fields = [(name, _format(hint)) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def records(cls: type[R], count: int) -> list[R]:
    """A zeroed array of records. It is typed as a list so that mypy checks the fields of its items."""
    return cast(list[R], np.zeros(count, dtype_of(cast(type, cls))))


def padded_zeros(count: int, dtype: Any) -> NDArray[Any]:
    """Zeros with unused memory on each side, so that two threads never write to one cache line."""
    spare = -(-128 // np.dtype(dtype).itemsize)
    return np.zeros(count + 2 * spare, dtype)[spare:-spare]


def record(cls: type[R], **values: Any) -> R:
    """One record, zero but for `values`. Compiled code changes it in place."""
    made = records(cls, 1)[0]
    for name, value in values.items():
        cast(np.record, made)[name] = value
    return made


def memory_of(made: Record) -> NDArray[np.uint8]:
    """The bytes of a record from `record`, as a view: for copying and restoring it whole."""
    return np.asarray(cast(Any, made).base[:1].view(np.uint8))
