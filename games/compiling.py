"""How the package uses Numba: inlined functions, cached entry points, and calls resolved by type."""

import hashlib
import inspect
import logging
import threading
from collections.abc import Callable, Mapping
from functools import cache, update_wrapper
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.extending import overload, register_jitable, typeof_impl

from gpagents.games.numba_internals import ALLOCATION, CALLEE_ONLY, NO_ALLOCATION, cached_njit
from gpagents.games.numba_internals.branches import rarely as rarely

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("gpagents")

_IN_A_FRAME = {**NO_ALLOCATION, **CALLEE_ONLY, "error_model": "numpy", "forceinline": True}
_OUTSIDE_FRAMES = {**ALLOCATION, **CALLEE_ONLY, "error_model": "numpy"}
_SHARED_FOLDERS = [Path(__file__).parent / name for name in (".", "shared", "numba_internals")]


def compiled(function: F) -> F:
    """Let compiled code call `function`, which must not allocate. From Python it runs as plain Python."""
    return cast(F, register_jitable(**_IN_A_FRAME)(function))


def out_of_line(function: F) -> F:
    """Like `compiled`, for long code that most frames skip. Its callers share one copy, at a call's cost."""
    apart = register_jitable(**{**_IN_A_FRAME, "forceinline": False})(function)

    # Numba clears room for a call's result at the top of the caller. This wrapper keeps that beside the call.
    def call(*arguments: Any) -> Any:
        return apart(*arguments)

    overload(call, jit_options=_IN_A_FRAME, strict=False)(lambda *arguments: call)
    return cast(F, call)


def allocating(function: F) -> F:
    """Like `compiled`, for code outside frames: it may make arrays, and isn't inlined."""
    return cast(F, register_jitable(**_OUTSIDE_FRAMES)(function))


@compiled
def as_int(value: int) -> int:
    """Widen a small integer or an enum to int64, as Numba compiles a callee anew for each argument type."""
    return value + 0


def by_reference(cls: C) -> C:
    """Pass a large NamedTuple as a pointer, which compiles faster. Its members can only be read by name."""

    def typeof(value: Any, context: Any) -> Any:
        # That module checks itself with a kernel, so it imports this one.
        from gpagents.games.numba_internals.addresses import reference_type

        return reference_type(value) or typeof_impl.dispatch(tuple)(value, context)

    typeof_impl.register(cls, typeof)
    return cls


def resolve_by_class(
    stub: Callable[..., Any], targets: Mapping[type, Callable[..., Any]], allocates: bool = False
) -> None:
    """Compile a call of `stub` as the function that `targets` holds for its first argument's class."""

    def choose(first: Any, *_: Any) -> Callable[..., Any] | None:
        return targets.get(getattr(first, "instance_class", type(None)))

    overload(stub, jit_options=_OUTSIDE_FRAMES if allocates else _IN_A_FRAME, strict=False)(choose)


@cache
def _digest(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).digest()


def _with_subpackages(folder: Path) -> list[Path]:
    inner = sorted(folder.glob("*/__init__.py")) if (folder / "__init__.py").exists() else []
    return [folder, *(each for file in inner for each in _with_subpackages(file.parent))]


class Kernel(Generic[P, R]):
    """An entry point from Python into compiled code, cached on disk.

    Numba's cache watches only the function's own file. So each choice of NamedTuple arguments (a game, a
    kind of agent) is cached under a name that includes a digest of every folder that its code can come from.
    """

    def __init__(self, function: Callable[P, R], allocates: bool) -> None:
        update_wrapper(self, function)
        self._function = cast(FunctionType, function)
        self._options = {
            "nogil": True,
            "error_model": "numpy",
            **(ALLOCATION if allocates else NO_ALLOCATION),
        }
        self._variants: dict[tuple[type, ...], Callable[P, R]] = {}
        self._lock = threading.Lock()
        self.cache_key: Callable[[], object] = lambda: None
        """Gives anything besides the source that decides what code is compiled."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        classes = tuple([type(arg) for arg in args if isinstance(arg, tuple) and type(arg) is not tuple])
        if classes not in self._variants:
            with self._lock:
                if classes not in self._variants:
                    self._variants[classes] = self._variant(classes)
        return self._variants[classes](*args, **kwargs)

    def is_cached(self, *classes: type) -> bool:
        """Whether a call with NamedTuples of these classes would need no compiling."""
        return classes in self._variants or self._dispatcher(classes)[1]

    def _variant(self, classes: tuple[type, ...]) -> Callable[P, R]:
        variant, cached = self._dispatcher(classes)
        if not cached:
            folder = Path(self._function.__code__.co_filename).parent
            subject = classes[0].__name__.partition("#")[0] if classes else folder.name
            log.warning("Compiling %s: %s (first use only)...", subject, self._function.__name__)
        return variant

    def _dispatcher(self, classes: tuple[type, ...]) -> tuple[Callable[P, R], bool]:
        """Numba's function for these classes, and whether it is cached."""
        source = self._function
        homes = [each for cls in classes for each in _with_subpackages(Path(inspect.getfile(cls)).parent)]
        sources = b"".join(map(_digest, [*_SHARED_FOLDERS, Path(source.__code__.co_filename).parent, *homes]))
        # After a `#`, the name of a user's game carries a fingerprint of code from outside its folder.
        names = [cls.__name__ for cls in classes]
        digest = hashlib.sha256(
            sources + repr((names, NO_ALLOCATION, self.cache_key())).encode()
        ).hexdigest()[:16]
        checks = "checked" if numba.config.BOUNDSCHECK else "fast"
        family = "_".join([source.__name__, *(name.partition("#")[0] for name in names), checks])
        copy = FunctionType(source.__code__, source.__globals__, source.__name__, source.__defaults__)
        copy.__qualname__ = f"{family}_{digest}"
        return cached_njit(copy, family, digest, **self._options)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """An entry point that may allocate arrays: for preparing levels and breeding, not for frames."""
    return Kernel(function, allocates=True)


def frame_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """An entry point that runs frames, and so must not allocate."""
    return Kernel(function, allocates=False)
