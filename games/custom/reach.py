"""The code and constants that a user's rules can reach: what to compile, and what the cache depends on."""

import builtins
import dis
import hashlib
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gpagents.errors import InputError, suggest
from gpagents.games.custom.faults import place_in
from gpagents.games.state import Outcome

_LIBRARIES = {"gpagents", "numba", "numpy", "scipy", *sys.stdlib_module_names}


def _is_users(module: str) -> bool:
    return module == "__main__" or module.partition(".")[0] not in _LIBRARIES


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _is_outside_chance(value: object, attribute: object) -> bool:
    """Numba compiles these without complaint, but no seed would repeat their episodes."""
    generator = getattr(value, "__self__", None)
    return (
        isinstance(generator, random.Random | np.random.RandomState)
        or value is random
        or value is np.random
        or (value is np and attribute == "random")
    )


def _check_global(function: FunctionType, known: dict[str, Any], steps: list[dis.Instruction]) -> None:
    """`steps` are the instruction that loads a global, and the next two."""
    name, at = steps[0].argval, steps[0].positions
    if name not in known:
        names = (other for other in function.__globals__ if not other.startswith("__"))
        cause, remedy = f"`{name}` isn't defined above the game's definition", suggest(name, names)
    elif _is_outside_chance(known[name], steps[1].argval):
        cause = "this chance doesn't follow the episode's seed, so no episode could be replayed"
        remedy = "Use random_below(w.s, n) or random_between(w.s, low, high), from gpagents.kit."
    elif known[name] is Outcome and function.__name__ == "step" and steps[-1].opname == "RETURN_VALUE":
        cause, remedy = "nothing reads what `step` returns", f"Write w.s.outcome = Outcome.{steps[1].argval}."
    else:
        return
    place = place_in(function.__code__.co_filename, at and at.lineno, at and at.col_offset)
    raise InputError(place, cause, remedy)


class Reach:
    """Numba freezes every global into the machine code, so a value counts wherever it was read from."""

    def __init__(self, roots: Iterable[Callable[..., Any]]) -> None:
        self.functions: list[FunctionType] = []
        """The plain Python ones, which are still to be compiled."""
        self.names: set[str] = set()
        """Every global and attribute that is mentioned."""
        self.stored: set[str] = set()
        """The attributes that are assigned to."""
        self._seen: set[object] = set()
        self._hash = hashlib.sha256()
        for root in roots:
            self._visit(root, ())
        self.fingerprint = self._hash.hexdigest()[:16]

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: object, attributes: tuple[str, ...]) -> None:
        function = getattr(value, "py_func", value)
        if isinstance(function, FunctionType):
            self._note(function.__module__, function.__qualname__)
            self.names.add(function.__name__)
            if _is_users(function.__module__) and function not in self._seen:
                self._seen.add(function)
                self.functions += [function] * (function is value)
                self._read(function)
        elif isinstance(value, ModuleType):
            self._note(value.__name__)
            if _is_users(value.__name__) and (value, attributes) not in self._seen:
                self._seen.add((value, attributes))
                for name in attributes:
                    self._visit(vars(value).get(name), attributes)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape)
            self._hash.update(value.tobytes())
        elif isinstance(value, tuple):
            self._note(type(value).__name__, getattr(value, "_fields", len(value)))
            for item in value:
                self._visit(item, attributes)
        else:
            self._note(value.__members__ if isinstance(value, EnumType) else value)

    def _read(self, function: FunctionType) -> None:
        known = vars(builtins) | function.__globals__
        for code in _with_nested(function.__code__):
            self.names.update(code.co_names)
            self._note(
                code.co_code, code.co_names, [c for c in code.co_consts if not isinstance(c, CodeType)]
            )
            steps = list(dis.get_instructions(code))
            self.stored.update(step.argval for step in steps if step.opname == "STORE_ATTR")
            for index, instruction in enumerate(steps):
                if instruction.opname == "LOAD_GLOBAL":
                    _check_global(function, known, steps[index : index + 3])
                    self._visit(known[instruction.argval], code.co_names)
            for cell in function.__closure__ or ():
                self._visit(cell.cell_contents, code.co_names)
        self._visit(function.__defaults__, ())
