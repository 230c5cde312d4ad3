"""Checkpoints. A class declares what changes as it searches, as in `places: Stored[list[int]]`.

`state_of` turns those attributes into JSON values, and `restore` has msgspec check them against their types.
An attribute may be a property with a setter. Another such object, or a dict of them, is restored in place.
What types can't say
goes in a method `check_state`, which raises ValueError.
"""

import base64
import inspect
import zlib
from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
import numpy as np

T = TypeVar("T")
_MARK = "stored"
Stored = Annotated[T, _MARK]
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]
Whole = Annotated[int, msgspec.Meta(gt=-(2**63), lt=2**63 - 1)]
Finite = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]


@cache
def _stored(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls, include_extras=True)
    properties = inspect.getmembers(cls, lambda member: isinstance(member, property))
    hints |= {name: member.fget.__annotations__.get("return") for name, member in properties}
    return {name: hint for name, hint in hints.items() if _MARK in getattr(hint, "__metadata__", ())}


def is_holder(value: object) -> bool:
    return bool(_stored(type(value)))  # type: ignore[arg-type]


def state_of(value: Any) -> Any:
    if is_holder(value):
        return {name.lstrip("_"): state_of(getattr(value, name)) for name in _stored(type(value))}  # type: ignore[arg-type]
    if isinstance(value, dict) and any(map(is_holder, value.values())):
        return {name: state_of(part) for name, part in value.items()}
    if isinstance(value, np.ndarray):
        return base64.b64encode(zlib.compress(value.tobytes(), 1)).decode()
    if isinstance(value, Random):
        return list(value.getstate()[1])
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    return msgspec.to_builtins(value)


def restore(holder: Any, saved: Mapping[str, Any]) -> None:
    """Into an object that was made for the same problem. An attribute that `saved` lacks stays as it is."""
    for name, hint in _stored(type(holder)).items():  # type: ignore[arg-type]
        if (key := name.lstrip("_")) not in saved:
            continue
        present, stored = getattr(holder, name), saved[key]
        if is_holder(present):
            restore(present, stored)
        elif isinstance(present, dict) and any(map(is_holder, present.values())):
            for part in present.keys() & stored.keys():
                restore(present[part], stored[part])
        elif isinstance(present, Random):
            present.setstate((present.VERSION, tuple(stored), None))
        elif isinstance(present, np.random.Generator):
            present.bit_generator.state = stored
        elif isinstance(present, np.ndarray):
            content = zlib.decompressobj().decompress(base64.b64decode(stored), present.nbytes + 1)
            present[...] = np.frombuffer(content, present.dtype).reshape(present.shape)
        else:
            setattr(holder, name, msgspec.convert(stored, hint))
    if check := getattr(holder, "check_state", None):
        check()


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
