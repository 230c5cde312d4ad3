"""Everything that uses Numba's private parts or raw addresses.

Each part only adds speed or sturdiness. If a release of Numba changes what a part needs, stock Numba takes
its place, with the same results. No module outside this folder may import from `numba.core`.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numba

UNAVAILABLE: set[str] = set()
"""The parts that have been found not to work with this release of Numba."""


@contextmanager
def optional(part: str) -> Iterator[None]:
    """Give up on `part` if the block fails. A changed private interface can raise anything."""
    try:
        yield
    except Exception:
        UNAVAILABLE.add(part)
        logging.getLogger("gpagents").debug("Using stock Numba in place of %s", part, exc_info=True)


NO_ALLOCATION: dict[str, Any] = {}
"""Options that turn off reference counting. That makes a frame cheap, but the code can't allocate."""
ALLOCATION: dict[str, Any] = {}
with optional("_nrt"):
    from numba.core.cpu import CPUTargetOptions

    if not hasattr(CPUTargetOptions, "_nrt"):
        raise AttributeError("Numba has no option `_nrt`")
    NO_ALLOCATION, ALLOCATION = {"_nrt": False}, {"_nrt": True}

CALLEE_ONLY: dict[str, Any] = {}
"""Options for a function that only other compiled code calls."""
_ENTRY_POINT: dict[str, Any] = {}
with optional("pieces"):
    from gpagents.games.numba_internals.pieces import piece_compiler, whole_compiler

    CALLEE_ONLY = {"pipeline_class": piece_compiler, "no_cfunc_wrapper": True}
    _ENTRY_POINT = {"pipeline_class": whole_compiler, "no_cfunc_wrapper": True}


def cached_njit(function: Callable[..., Any], family: str, digest: str, **options: Any) -> tuple[Any, bool]:
    """`numba.njit` with a cache on disk, and False if that cache is known to be empty."""
    options |= _ENTRY_POINT
    with optional("caching"):
        from gpagents.games.numba_internals.caching import cache_on_disk

        dispatcher = numba.njit(function, **options)
        return dispatcher, bool(numba.config.DISABLE_JIT) or cache_on_disk(
            function, dispatcher, family, digest
        )
    with suppress(RuntimeError):  # There is no folder to write in.
        return numba.njit(function, cache=True, **options), True
    return numba.njit(function, **options), False


def listen(kind: str, start: Callable[[Any], None], end: Callable[[Any], None]) -> ExitStack:
    """Call `start` and `end` around each of Numba's events of this kind, until the result is closed."""
    stack = ExitStack()
    with optional("events"):
        from numba.core.event import Listener, install_listener

        methods = {"on_start": staticmethod(start), "on_end": staticmethod(end)}
        stack.enter_context(install_listener(kind, type("Callbacks", (Listener,), methods)()))
    return stack
