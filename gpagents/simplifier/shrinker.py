"""The stages that make one program smaller. Each proposes edits, and the checker decides."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from gpagents.evolution.standing import Standing
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import is_plain, op_of
from gpagents.program_search import scripts
from gpagents.program_search.operators import Offspring, ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.simplifier.algebra import folded
from gpagents.simplifier.checker import ChangeChecker
from gpagents.simplifier.edits import bold_roundings, reductions, roundings, without_repeats
from gpagents.simplifier.forms import sound
from gpagents.simplifier.moves import moves_in, without_move
from gpagents.simplifier.naming import named
from gpagents.simplifier.remarks import with_named_moves, with_remarks
from gpagents.simplifier.rolling import Repeat, Roller
from gpagents.simplifier.unused import without_dead_code, without_unread_variables

_CUT_FRAMES = 60_000_000
_STAGE_FRAMES = 20_000_000
"""The budgets of cutting and of each other stage, in frames."""
_DEAR_CUT_FRAMES, _DEAR_STAGE_FRAMES = 36_000_000, 4_000_000
"""The same where checks are dear: under slips, or with `choose`. Here all cutting shares one budget."""
_LEVELS_A_BUDGET, _MOST_BUDGETS = 80, 5
"""Those budgets are granted once for each so many levels, up to this many times."""
_MOST_ROUTINES, _ROUTINES_TRIED = 6, 8
_OFFSPRING = 200
_GENERATIONS = 120
_FINGERPRINTS = 2**16
_SLACK = 3
"""How many nodes larger than the smallest program a mutant in `drift` may be."""


class Shrinker:
    def __init__(
        self,
        checker: ChangeChecker[Sequence[int]],
        program: Program,
        sensors: Sequence[int],
        operators: tuple[str, ...] | None,
        idle: Sequence[str] = (),
    ) -> None:
        self._checker, self._random = checker, Random(0)
        self._operators = ProgramOperators(
            program.language, program.vocabulary, sensors, self._random, idle, operators
        )
        self._is_dear = checker.has_slips or bool(moves_in(program))
        budgets = min(max(checker.levels // _LEVELS_A_BUDGET, 1), _MOST_BUDGETS)
        self._cutting_ends = checker.work + budgets * _DEAR_CUT_FRAMES
        self._stage_frames = budgets * _DEAR_STAGE_FRAMES if self._is_dear else _STAGE_FRAMES
        self.program, self._size = program, program.size
        self.trial: Standing | None = None
        """Its record, where the checker keeps one."""
        if (tokens := tuple(sound([program.tokens], program.vocabulary)[0])) != program.tokens:
            self._take(tokens)

    def _take(self, tokens: Sequence[int]) -> None:
        (tokens,) = sound([tokens], self.program.vocabulary)
        self.program = replace(self.program, tokens=tuple(tokens), spans=(), comments={}, labels=None)
        self._size, self.trial = self.program.size, self._checker.last_trial

    def _by_size(self, offspring: Offspring) -> list[tuple[int, int, tuple[int, ...]]]:
        programs = [tuple(offspring.programs.program(index)) for index in range(len(offspring.sizes))]
        return sorted(
            {(size, len(one), one) for size, one in zip(offspring.sizes.tolist(), programs, strict=True)}
        )

    def _take_first(self, options: Sequence[Sequence[int]]) -> bool:
        for at in self._checker.passing(options) if options else ():
            self._take(options[at])
            return True
        return False

    def offer(self, options: Sequence[Sequence[int]]) -> bool:
        """Adopt the smallest of these programs that plays as well as the program, if it is smaller."""
        current = (self._size, len(self.program.tokens))
        ranked = self._by_size(self._operators.tidy(options)) if options else []
        return self._take_first([one for size, length, one in ranked if (size, length) < current])

    def rewrite(self, options: Iterable[Sequence[int]]) -> bool:
        """Adopt the first option that is a program, is no larger, and plays as well."""
        programs = dict.fromkeys(map(tuple, sound(list(options), self.program.vocabulary)))
        programs.pop(self.program.tokens, None)
        return self._take_first(
            [one for one in programs if replace(self.program, tokens=one).size <= self._size]
        )

    def fold(self) -> None:
        """Edits of the whole program, which gain the most for each episode that is played."""
        program = self.program
        tokens = folded(without_dead_code(program), program)
        bold = [folded(one, program) for one in bold_roundings(tokens)]
        self.rewrite([*bold, tokens])
        self.rewrite([without_unread_variables(self.program)])

    def _cut_moves(self, last: int) -> None:
        """A whole move saves the most nodes, and makes every later episode cheaper."""
        left = len(moves_in(self.program))
        while self._checker.work < last and (moves := list(moves_in(self.program))[:left]):
            left = len(moves) - 1
            self.rewrite(without_move(self.program, moves[-1]))

    def cut(self) -> None:
        """Try removals from the program's end to its start, and repeat until none succeeds."""
        last, changed = self._cutting_ends if self._is_dear else self._checker.work + _CUT_FRAMES, True
        self._cut_moves(last)
        while changed and self._checker.work < last:
            self.rewrite([without_dead_code(self.program)])
            tokens = self.program.tokens
            straight = all(is_plain(code) or op_of(code) == Op.SEQUENCE for code in tokens)
            changed = self.offer(
                [self._operators.script(without_repeats(scripts.opening(tokens))) if straight else tokens]
            )
            # What is cut near the end can't upset what comes before it.
            at = len(self.program.tokens)
            while (at := min(at, len(self.program.tokens)) - 1) >= 0:
                if self._checker.work >= last:
                    return
                changed |= self.offer(reductions(self.program, at))

    def drift(self) -> None:
        """Mutate among equally good programs of similar size, to find savings that need several edits."""
        if self._is_dear:
            return
        last, seen = self._checker.work + _STAGE_FRAMES, np.zeros(_FINGERPRINTS, np.int32)
        pool: list[Sequence[int]] = [self.program.tokens]
        for _ in range(_GENERATIONS):
            if self._checker.work >= last or self._size == 1:
                return
            parents = self._random.choices(pool, k=_OFFSPRING // 10)
            recipe = Recipe(self._size + _SLACK, extra_mutation_percent=50, seen=seen)
            ranked = self._by_size(
                self._operators.breed(parents, np.arange(_OFFSPRING) % len(parents), NOBODY, recipe)
            )
            for at in self._checker.passing([one for _, _, one in ranked]):
                size, _, tokens = ranked[at]
                pool.append(tokens)
                if size < self._size:
                    self._take(tokens)
                    pool = [tokens]
                if len(pool) == 1 or self._checker.work >= last:
                    break

    def round(self) -> None:
        last = self._checker.work + self._stage_frames
        for at in reversed(range(len(self.program.tokens))):
            tokens = self.program.tokens
            if self._checker.work < last:
                self._take_first([(*tokens[:at], code, *tokens[at + 1 :]) for code in roundings(tokens[at])])
        self.rewrite([folded(self.program.tokens, self.program)])

    def roll(self) -> None:
        """Roll repeats into loops, and then into routines. Loops that fail together are tried by halves."""
        last, roller = self._checker.work + self._stage_frames, Roller(self.program)
        kept: list[Repeat] = []
        allows = self._operators.alphabet.allows
        pending = [roller.loops()] if allows(Op.REPEAT) else []
        while pending and self._checker.work < last:
            if (loops := pending.pop()) and self.rewrite(roller.versions(kept + loops)):
                kept += loops
            elif len(loops) > 1:
                pending += [loops[: len(loops) // 2], loops[len(loops) // 2 :]]
        last = self._checker.work + self._stage_frames
        for _ in range(_MOST_ROUTINES * allows(Op.DEFINE)):
            roller = Roller(self.program)
            options = (roller.versions([one]) for one in roller.routines()[:_ROUTINES_TRIED])
            if not any(self._checker.work < last and self.rewrite(one) for one in options):
                return

    def result(self, original: Program) -> Program:
        """The program so far, with names, and with what comments and labels of the original still apply."""
        program = self.program
        return named(with_named_moves(program) if program is original else with_remarks(original, program))
