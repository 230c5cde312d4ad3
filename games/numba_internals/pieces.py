"""Compiling a function that only other compiled code calls.

Numba would link it, optimise it and make machine code for it, and then do all that again inside each caller,
at every level of calling. Leaving that to the entry point takes over a third off the time to compile.
"""

from functools import cache
from typing import Any, Self

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from gpagents.games.numba_internals import UNAVAILABLE, optional


class _Piece(JITCodeLibrary):  # type: ignore[misc]
    """A library that can be linked into another, but not run."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For an entry point: with all that it calls, each linked once, and after its callers."""
        libraries: dict[Any, None] = {}
        _add_callees_first(self, libraries)
        modules = [JITCodeLibrary._get_module_for_linking(library) for library in reversed(libraries)]
        whole = modules[0].clone()
        for module in modules[1:]:
            whole.link_in(module, preserve=True)
        return whole

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Self:
        """Numba asks for this only to call `set_env`, which would look for the machine code."""
        return self

    def set_env(self, name: str, environment: object) -> None:
        pass


def _add_callees_first(library: Any, found: dict[Any, None]) -> None:
    if library not in found:
        for callee in library._linking_libraries if isinstance(library, _Piece) else ():
            _add_callees_first(callee, found)
        found[library] = None


class _PieceCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _Piece(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


@cache
def _works() -> bool:
    with optional("pieces"):
        piece = register_jitable(pipeline_class=_PieceCompiler)
        add = piece(lambda one, other: one + other)
        double = piece(lambda number: add(number, number))
        if numba.njit(lambda number: double(number))(21) != 42:
            raise RuntimeError("a linked function gave a wrong result")
    return "pieces" not in UNAVAILABLE


def piece_compiler(*args: Any, **options: Any) -> Any:
    """Stands for a pipeline class, so that a process which compiles nothing needn't run the check."""
    return (_PieceCompiler if _works() else Compiler)(*args, **options)
