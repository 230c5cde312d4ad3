"""The simplifier: cut a program down, search for smaller equivalents, and round its numbers.

Budgets are in frames and candidates, never in time, so the result is the same on every machine.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from threading import Event

from gpagents.engine.arena import Stopped
from gpagents.evolution.judging import Judge, Standing
from gpagents.evolution.programs import scripts
from gpagents.evolution.programs.alphabet import Alphabet
from gpagents.evolution.programs.breeding import GENOMES
from gpagents.evolution.programs.genome import Individual
from gpagents.evolution.search import Search
from gpagents.evolution.settings import SearchSettings
from gpagents.languages.machine import pack
from gpagents.languages.program import Program
from gpagents.languages.tokens import Op, op_of
from gpagents.simplifier.edits import reductions, roundings, without_repeats
from gpagents.simplifier.keeper import Keeper
from gpagents.simplifier.pruning import prunings

_CUTTING = 60_000_000
_WANDERING = 20_000_000
_REFLEX = 30_000_000
"""Each stage's budget, in frames."""
_REFLEX_EVALUATIONS = 40_000
_BROOD = 200
_BROODS = 120
_SLACK = 3
"""How far above the smallest size the search for equivalents may stray."""


class _Shrinker:
    def __init__(self, keeper: Keeper[Sequence[int]], program: Program, sensors: Sequence[int]) -> None:
        self._keeper, self._original = keeper, program
        self._genome = GENOMES[program.language](Alphabet(program.vocabulary, sensors, Random(0)))
        self._best = self._genome.adopt(program.tokens)

    @property
    def program(self) -> Program:
        tokens = tuple(map(int, self._genome.tokens(self._best)))
        same = tokens == self._original.tokens
        return self._original if same else replace(self._original, tokens=tokens, spans=(), comments={})

    def _bulk(self, individual: Individual) -> tuple[int, int]:
        return self._genome.measure(individual), len(self._genome.tokens(individual))

    def _take_first(self, options: Sequence[Individual]) -> bool:
        for at in (
            self._keeper.passing([self._genome.tokens(option) for option in options]) if options else ()
        ):
            self._best = options[at]
            return True
        return False

    def _smaller(self, options: Iterable[Individual]) -> list[Individual]:
        bulk, distinct = self._bulk(self._best), {tuple(option): option for option in options}.values()
        return sorted((option for option in distinct if self._bulk(option) < bulk), key=self._bulk)

    def offer(self, tokens: Sequence[int]) -> bool:
        return self._take_first(self._smaller([self._genome.adopt(tokens)]))

    def cut(self) -> None:
        """Sweep the program from its end to its start, until a sweep finds nothing to take out."""
        genome, steps, last = self._genome, self._original.steps_per_frame, self._keeper.work + _CUTTING
        while self._keeper.work < last:
            before, tokens = self._bulk(self._best), genome.tokens(self._best)
            if all(op_of(code) <= Op.WAIT or op_of(code) == Op.SEQUENCE for code in tokens):
                self.offer(genome.script(without_repeats(scripts.opening(tokens))))
            # What is cut near the end can't upset what comes before it.
            at = len(self._best) - 1
            while at >= 0 and self._keeper.work < last:
                self._take_first(self._smaller(reductions(genome, self._best, at, steps)))
                at = min(at, len(self._best)) - 1
            if self._bulk(self._best) == before:
                return

    def wander(self) -> None:
        """Mutate among programs that are as good and hardly larger, to reach cuts that no one edit makes."""
        genome, last = self._genome, self._keeper.work + _WANDERING
        pool, seen = [self._best], {tuple(self._best)}
        for _ in range(_BROODS):
            size, brood = genome.measure(self._best), []
            if self._keeper.work >= last or size == 1:
                return
            for _ in range(_BROOD):
                child = genome.mutate(genome.clone(genome.pick(pool)))[0]
                while genome.random() < 0.5:
                    child = genome.mutate(child)[0]
                if genome.measure(child) <= size + _SLACK and tuple(child) not in seen:
                    seen.add(tuple(child))
                    brood.append(child)
            brood.sort(key=self._bulk)
            for at in self._keeper.passing([genome.tokens(child) for child in brood]) if brood else ():
                pool.append(brood[at])
                if self._bulk(brood[at]) < self._bulk(self._best):
                    self._best, pool = brood[at], [brood[at]]
                    break
                if self._keeper.work >= last:
                    break

    def round(self) -> None:
        genome, last = self._genome, self._keeper.work + _WANDERING
        for at in reversed(range(len(genome.tokens(self._best)))):
            tokens = genome.tokens(self._best)
            if self._keeper.work < last:
                self._take_first(
                    [genome.adopt([*tokens[:at], code, *tokens[at + 1 :]]) for code in roundings(tokens[at])]
                )


def _reflex_for(program: Program, judge: Judge, sensors: Sequence[int], stop: Event | None) -> Standing:
    """A long program that wins one level is a memorised route: look for a short one that reacts instead."""
    settings = SearchSettings(
        agent=program.language,
        evaluations=_REFLEX_EVALUATIONS,
        frames=_REFLEX,
        max_size=min(program.size - 1, judge.arena.game.program_size),
        sensors=tuple(program.vocabulary.sensors[sensor].name for sensor in sensors),
        decide_every=program.decide_every,
        steps_per_frame=program.steps_per_frame,
        tuning={"auto": {"routes": "no"}},
    )
    with Search(judge.arena.levels[:1], settings, judge.arena.jobs) as search:
        return search.run(stop=stop)


def shrink(original: Standing, judge: Judge, sensors: Sequence[int], stop: Event | None = None) -> Standing:
    """The smallest agent found that keeps what `original` won."""
    agent = original.agent
    judge.arena.should_stop = stop.is_set if stop else lambda: False
    with suppress(Stopped):
        if isinstance(agent, Program):
            agent = _shrink_program(original, agent, judge, sensors, stop)
        else:
            for smaller in prunings(original, agent, judge):
                agent = smaller
    judge.arena.should_stop = lambda: False
    return judge.try_agent(agent)


def _shrink_program(
    original: Standing, program: Program, judge: Judge, sensors: Sequence[int], stop: Event | None
) -> Program:
    packer = partial(pack, steps_per_frame=program.steps_per_frame, decide_every=program.decide_every)
    shrinker = _Shrinker(Keeper(original, judge, packer), program, sensors)
    with suppress(Stopped):
        shrinker.cut()
        # A program that wins nothing is only cut down: more would be a second search, off the budget.
        if original.solved:
            if len(judge.cases) == 1 and judge.arena.game.has_goal and shrinker.program.size > 12:
                reflex = _reflex_for(shrinker.program, judge, sensors, stop).agent
                if isinstance(reflex, Program) and shrinker.offer(reflex.tokens):
                    shrinker.cut()
            shrinker.wander()
            shrinker.cut()
        shrinker.round()
    return shrinker.program
