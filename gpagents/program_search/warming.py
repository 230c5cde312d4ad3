"""On first use, compiles a language's operators in a second process while this one compiles the game."""

import gc
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import cast

from gpagents.engine.clock import compiling_elsewhere
from gpagents.engine.episode import Episode
from gpagents.evolution.method import Method, MethodFactory, Problem
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.machine import pack
from gpagents.languages.program import Language
from gpagents.languages.tokens import Bundle
from gpagents.program_search.lexicase import compile_selection
from gpagents.program_search.operators import LANGUAGE_TABLES, ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY, breed

_UNDER_WAY: dict[Language, "subprocess.Popen[bytes]"] = {}


def warmed(factory: MethodFactory) -> MethodFactory:
    """The same factory, which first compiles the game and the operators side by side if it has two cores."""

    def start(problem: Problem) -> Method:
        if problem.arena.jobs > 1:
            arena, language = problem.arena, cast(Language, problem.settings.agent)
            compile_operators_beside(language, lambda: Episode(arena.levels[0], world=arena.world(0)))
        return factory(problem)

    return start


@contextmanager
def compiling_operators(language: Language) -> Iterator["subprocess.Popen[bytes] | None"]:
    """The process that is compiling them, if they need it. An outer use of this gives it a head start."""
    if language in _UNDER_WAY or breed.is_cached(LANGUAGE_TABLES[language], Bundle):
        yield _UNDER_WAY.get(language)
        return
    # Without -P, a `random.py` in the user's folder would be imported in place of the real module.
    command = [sys.executable, "-P", "-m", __name__, language]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as other:
        _UNDER_WAY[language] = other
        try:
            yield other
        finally:
            _UNDER_WAY.pop(language, None)
            other.kill()


def compile_operators_beside(language: Language, meanwhile: Callable[[], object]) -> None:
    """The other process only fills the cache. If it fails, the operators compile when they are needed."""
    with compiling_operators(language) as other:
        if other:
            meanwhile()
            with compiling_elsewhere():
                other.wait()


if __name__ == "__main__":
    gc.disable()
    any_game = Vocabulary("any", sensors=(), actions=(Word(""),))
    pack(
        ProgramOperators(cast(Language, sys.argv[1]), any_game, (), Random(0))
        .breed([], [NOBODY], NOBODY, Recipe())
        .programs
    )
    compile_selection()
