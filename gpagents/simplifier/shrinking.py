"""The simplifier: cut a program down, search for smaller equivalents, and round its numbers.

Budgets are in frames and candidates, never in time, so the result is the same on every machine.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.arena import Case
from gpagents.engine.clock import Stop
from gpagents.engine.runner import Stopped
from gpagents.evolution.judging import Judge
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.games.state import Outcome
from gpagents.languages.machine import pack
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import is_plain, op_of
from gpagents.methods import open_search
from gpagents.program_search import scripts
from gpagents.program_search.operators import Offspring, ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.simplifier.algebra import folded
from gpagents.simplifier.checker import ChangeChecker
from gpagents.simplifier.edits import reductions, rounded, roundings, without_repeats
from gpagents.simplifier.forms import sound
from gpagents.simplifier.naming import named
from gpagents.simplifier.pruning import prunings
from gpagents.simplifier.remarks import with_remarks
from gpagents.simplifier.unused import without_dead_code, without_unread_variables

_CUT_FRAMES = 60_000_000
_DRIFT_FRAMES = 20_000_000
_REFLEX_FRAMES = 30_000_000
"""Each stage's budget, in frames."""
_REFLEX_EVALUATIONS = 40_000
_BOLD_DIGITS = (2, 3, 4)
_OFFSPRING = 200
_GENERATIONS = 120
_FINGERPRINTS = 2**16
_ROUNDS, _CASES_A_ROUND = 4, 20
_SLACK = 3
"""How many nodes larger than the smallest program a mutant in `drift` may be."""


class _Shrinker:
    def __init__(
        self, checker: ChangeChecker[Sequence[int]], program: Program, sensors: Sequence[int]
    ) -> None:
        self._checker, self._random = checker, Random(0)
        self._operators = ProgramOperators(program.language, program.vocabulary, sensors, self._random)
        self.program, self._size = program, program.size
        if (tokens := tuple(sound([program.tokens], program.vocabulary)[0])) != program.tokens:
            self._take(tokens)

    def _take(self, tokens: Sequence[int]) -> None:
        self.program = replace(self.program, tokens=tuple(tokens), spans=(), comments={}, labels=None)
        self._size = self.program.size

    def _by_size(self, offspring: Offspring) -> list[tuple[int, int, tuple[int, ...]]]:
        programs = [tuple(offspring.programs.program(index)) for index in range(len(offspring.sizes))]
        sizes = dict(zip(programs, offspring.sizes.tolist(), strict=True))
        return sorted(
            (sizes.get(one) or replace(self.program, tokens=one).size, len(one), one)
            for one in map(tuple, sound(list(sizes), self.program.vocabulary))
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
        bold = [folded([rounded(code, digits) for code in tokens], program) for digits in _BOLD_DIGITS]
        self.rewrite([*bold, tokens]) or self.rewrite([without_dead_code(program)])
        self.rewrite([without_unread_variables(self.program)])

    def cut(self) -> None:
        """Try removals from the program's end to its start, and repeat until none succeeds."""
        last, changed = self._checker.work + _CUT_FRAMES, True
        while changed:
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
        last, seen = self._checker.work + _DRIFT_FRAMES, np.zeros(_FINGERPRINTS, np.int32)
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
        last = self._checker.work + _DRIFT_FRAMES
        for at in reversed(range(len(self.program.tokens))):
            tokens = self.program.tokens
            if self._checker.work < last:
                self._take_first([(*tokens[:at], code, *tokens[at + 1 :]) for code in roundings(tokens[at])])
        self.rewrite([folded(self.program.tokens, self.program)])

    def result(self, original: Program) -> Program:
        """The program so far, with names, and with what comments and labels of the original still apply."""
        program = self.program
        if program is not original:
            program = with_remarks(original, program)
        return named(program)


def _reflex_for(program: Program, judge: Judge, sensors: Sequence[int], stop: Stop | None) -> Standing:
    """A long program that wins one level is a memorised route: look for a short one that reacts instead."""
    settings = SearchSettings(
        agent=program.language,
        evaluations=_REFLEX_EVALUATIONS,
        frames=_REFLEX_FRAMES,
        max_size=min(program.size - 1, judge.arena.game.hints.program_size),
        sensors=tuple(program.vocabulary.sensors[sensor].name for sensor in sensors),
        decide_every=program.decide_every,
        steps_per_frame=program.steps_per_frame,
        tuning={"auto": {"routes": "no"}},
    )
    with open_search(judge.arena.levels[:1], settings, judge.arena.jobs, stop=stop) as search:
        return search.run(stop=stop)


def shrink(
    original: Standing, judge: Judge, sensors: Sequence[int], stop: Stop | None = None, thorough: bool = True
) -> Standing:
    """The smallest agent found that keeps what `original` won. Unless `thorough`, it is only cut down.

    Once `stop` is set, the result so far is checked, unless the judge's arena is stopped too.
    """
    standing, strict = original, judge
    for _ in range(_ROUNDS):
        agent = _smaller(standing, strict, sensors, stop, thorough)
        if agent == original.agent:
            # Names are no part of equality.
            is_renamed = isinstance(agent, Program) and agent.names
            return replace(original, agent=agent) if is_renamed else original
        try:
            lost = _rare_losses(original, agent, judge) if judge.may_miss_losses else []
        except Stopped:
            break
        if not lost:
            smaller = judge.try_agent(agent, min(original.patience, 2 * _latest_win(original)))
            return smaller if smaller.played.all() else original
        strict = strict.with_cases(lost[:_CASES_A_ROUND])
        standing = strict.try_agent(original.agent, original.patience)
    return original


def _latest_win(standing: Standing) -> int:
    return int(standing.results["frames"][standing.wins].max(initial=0))


def _rare_losses(original: Standing, agent: Agent, judge: Judge) -> list[Case]:
    """The cases on extra seeds that only the original wins. Empty if the new agent wins as many."""
    cases = [
        Case(level, seed) for level, varies in enumerate(judge.varies) if varies for seed in judge.many_seeds
    ]
    patience = min(original.patience, 2 * _latest_win(original))
    before, after = (
        judge.arena.play(brain_of([original.agent, agent]), 2, cases, patience)["outcome"]
        == Outcome.WON.value
    ).T
    return [cases[index] for index in np.flatnonzero(before & ~after)] if after.sum() < before.sum() else []


def _smaller(
    original: Standing, judge: Judge, sensors: Sequence[int], stop: Stop | None, thorough: bool
) -> Agent:
    agent, usual = original.agent, judge.arena.should_stop
    judge.arena.should_stop = stop.is_set if stop else usual
    with suppress(Stopped):
        if isinstance(agent, Program):
            agent = _shrink_program(original, agent, judge, sensors, stop, thorough)
        else:
            for smaller in prunings(original, agent, judge):
                agent = smaller
    judge.arena.should_stop = usual
    return agent


def _shrink_program(
    original: Standing,
    program: Program,
    judge: Judge,
    sensors: Sequence[int],
    stop: Stop | None,
    thorough: bool,
) -> Program:
    packer = partial(pack, steps_per_frame=program.steps_per_frame, decide_every=program.decide_every)
    shrinker = _Shrinker(ChangeChecker(original, judge, packer), program, sensors)
    with suppress(Stopped):
        shrinker.fold()
        shrinker.cut()
        # A program that wins nothing is only cut down: more would be a second search, outside the budget.
        if original.solved and thorough:
            if len(judge.cases) == 1 and judge.arena.game.has_goal and shrinker.program.size > 12:
                reflex = _reflex_for(shrinker.program, judge, sensors, stop).agent
                if isinstance(reflex, Program) and shrinker.offer([reflex.tokens]):
                    shrinker.cut()
            shrinker.drift()
            shrinker.cut()
        shrinker.round()
    return shrinker.result(program)
