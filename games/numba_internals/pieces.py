"""Compiling an entry point, and the functions that only it calls, with less work than Numba would do.

Numba would link each function, optimise it and make machine code for it, and then do all that again inside
each caller, at every level of calling. Here that is left to the entry point, which is optimised once.
"""

from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any, Self

import numba
from llvmlite import binding  # type: ignore[import-untyped]
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from gpagents.games.numba_internals import UNAVAILABLE, optional
from gpagents.games.numba_internals.calls import calls_remembered
from gpagents.gc_pause import collector_paused

_UNUSED_PASSES = {
    "with_lifting",
    "inline_closure_likes",
    "make_function_op_code_to_jit_function",
    "rewrite_semantic_constants",
    "dead_branch_prune",
    "find_literally_calls",
    "literal_unroll",
    "LiteralPropagation",
    "nopython_rewrites",
}
"""Numba's passes for features that the package's own compiled code doesn't use. Users' code gets them all."""


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Piece(_Unoptimised):
    """A library that can be linked into another, but not run."""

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


class _Whole(_Unoptimised):
    """An entry point's library."""

    def _optimize_final_module(self) -> None:
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        # Unrolled loops take a quarter longer to compile, and are no faster in a frame.
        tuning.loop_interleaving = tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _PieceCompiler(Compiler):  # type: ignore[misc]
    library_class: type = _Piece

    def define_pipelines(self) -> Any:
        source = self.state.func_id
        self.state.library = self.library_class(self.state.targetctx.codegen(), source.func_qualname)
        self.state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        has_closures = any(isinstance(constant, CodeType) for constant in source.code.co_consts)
        if source.modname.startswith("gpagents.") and not has_closures:
            pipeline.passes = [each for each in pipeline.passes if each[0].name() not in _UNUSED_PASSES]
            pipeline.finalize()
        return [pipeline]


class _WholeCompiler(_PieceCompiler):
    library_class = _Whole

    def compile_extra(self, function: Any) -> Any:
        with collector_paused(), calls_remembered():
            return super().compile_extra(function)


@cache
def _works(part: str) -> bool:
    with optional(part):
        piece = register_jitable(pipeline_class=_PieceCompiler if part == "pieces" else Compiler)
        add = piece(lambda one, other: one + other)
        double = piece(lambda number: add(number, number))
        whole = numba.njit(pipeline_class=Compiler if part == "pieces" else _WholeCompiler)
        if whole(lambda number: double(number))(21) != 42:
            raise RuntimeError("a linked function gave a wrong result")
    return part not in UNAVAILABLE


def _if_it_works(part: str, compiler: type) -> Callable[..., Any]:
    """Stands for a pipeline class, so that a process which compiles nothing needn't run the check."""
    return lambda *args, **options: (compiler if _works(part) else Compiler)(*args, **options)


piece_compiler = _if_it_works("pieces", _PieceCompiler)
whole_compiler = _if_it_works("wholes", _WholeCompiler)
