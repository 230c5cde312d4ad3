"""On first use, compiles a language's operators in a second process while this one compiles the game."""

import subprocess
import sys
from collections.abc import Callable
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


def warmed(factory: MethodFactory) -> MethodFactory:
    """The same factory, which first compiles the game and the operators side by side if it has two cores."""

    def start(problem: Problem) -> Method:
        if problem.arena.jobs > 1:
            arena, language = problem.arena, cast(Language, problem.settings.agent)
            compile_operators_beside(language, lambda: Episode(arena.levels[0], world=arena.world(0)))
        return factory(problem)

    return start


def compile_operators_beside(language: Language, meanwhile: Callable[[], object]) -> None:
    """The other process only fills the cache. If it fails, the operators compile when they are needed."""
    if breed.is_cached(LANGUAGE_TABLES[language], Bundle):
        return
    # Without -P, a `random.py` in the user's folder would be imported in place of the real module.
    command = [sys.executable, "-P", "-m", __name__, language]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as other:
        try:
            meanwhile()
            with compiling_elsewhere():
                other.wait()
        finally:
            other.kill()


if __name__ == "__main__":
    any_game = Vocabulary("any", sensors=(), actions=(Word(""),))
    pack(
        ProgramOperators(cast(Language, sys.argv[1]), any_game, (), Random(0))
        .breed([], [NOBODY], NOBODY, Recipe())
        .programs
    )
    compile_selection()
