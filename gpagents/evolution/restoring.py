"""Numbers from a checkpoint, checked as they are read. Each check raises ValueError."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar, get_args

T = TypeVar("T")
_MOST = 2**62


def whole_numbers(values: Iterable[Any], low: int = 0, high: int = _MOST) -> list[int]:
    """From `low`, and below `high`."""
    numbers = list(values)
    if not all(isinstance(number, int) and low <= number < high for number in numbers):
        raise ValueError(f"a number isn't a whole one from {low} to {high - 1}")
    return numbers


def real_numbers(values: Iterable[Any]) -> list[float]:
    numbers = list(values)
    if not all(map(math.isfinite, numbers)):
        raise ValueError("a number isn't finite")
    return numbers


def restored(cls: type[T], saved: Mapping[str, Any]) -> T:
    """A dataclass of counts, flags and real numbers."""
    values = {}
    for field in fields(cls):  # type: ignore[arg-type]
        value = values[field.name] = saved[field.name]
        if value is not None or field.default is not None:
            (real_numbers if float in (field.type, *get_args(field.type)) else whole_numbers)([value])
    return cls(**values)
