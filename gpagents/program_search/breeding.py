"""What the methods for programs share: a population, a DEAP toolbox, and saving them."""

import random as global_random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from threading import RLock
from typing import Annotated, NamedTuple, cast

import msgspec
import numpy as np
from deap import base

from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.state import Finite, Stored, Whole, require
from gpagents.languages.machine import Programs, pack
from gpagents.languages.program import Language, Program
from gpagents.languages.tokens import Bundle, bundle
from gpagents.program_search.individuals import Individual
from gpagents.program_search.operators import NO_MEMORY, Offspring, ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.program_search.variation.token_tables import Style

_VARIATION = ("individual", "clone", "mutate", "mate")
_FINGERPRINTS = 2**17
_MOST_TOKENS = 500_000
"""In a population of the default size. Children of a very long program come in smaller generations."""
_GLOBAL_RANDOM = RLock()


class ProgramFactory:
    """A language, a random generator and the headers with which a problem's programs are written."""

    def __init__(self, problem: Problem, stream: str, skip_expensive_sensors: bool = True) -> None:
        settings, ancestor = problem.settings, problem.ancestor
        self.random = Random(f"{stream} {settings.seed}")
        self.vocabulary = problem.game.vocabulary
        idle = problem.game.idle_words(problem.arena.levels)
        if skip_expensive_sensors and settings.sensors is None:
            idle |= {word.name for word in self.vocabulary.sensors if word.expensive}
        self.operators = ProgramOperators(
            cast(Language, settings.agent), self.vocabulary, problem.sensors, self.random, idle
        )
        self.ancestor = ancestor if isinstance(ancestor, Program) else None
        steps, decide_every = 1, 1
        if self.ancestor:
            steps, decide_every = self.ancestor.steps_per_frame, self.ancestor.decide_every
        elif not problem.single:
            steps, decide_every = (
                problem.game.hints.reflex_steps.get(settings.agent, 1),
                problem.game.hints.reflex_pace,
            )
        self.steps_per_frame = settings.steps_per_frame or steps
        self.decide_every = settings.decide_every or decide_every

    def program(self, tokens: Sequence[int]) -> Program:
        return Program(
            self.operators.language, self.vocabulary, tuple(tokens), self.steps_per_frame, self.decide_every
        )

    def pack(self, programs: Bundle | Sequence[Sequence[int]]) -> Programs:
        return pack(programs, self.steps_per_frame, self.decide_every)


_Size = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class _StoredElite(NamedTuple):
    tokens: list[Whole]
    fitness: tuple[Finite, Finite]
    size: _Size
    focus: _Size
    picks: _Size
    scores: list[Finite]


class Breeder(ABC):
    """A method whose operators are `individual`, `clone`, `select`, `mate` and `mutate` in a toolbox.

    Candidates stay in arrays until they are worth keeping, and only then become DEAP individuals.
    """

    random: Stored[Random]
    restarts: Stored[Restarts]
    _seen: Stored[np.ndarray]

    population_size = 500
    episodes = 8
    crossover = 0.0
    """The share of children that have two parents."""
    skip_expensive_sensors = True
    """Whether it does without dear sensors that the user hasn't asked for."""
    again = 35
    style = Style.FREE
    """Both as in `Recipe`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.factory = ProgramFactory(problem, type(self).__name__, self.skip_expensive_sensors)
        self.operators, self.random = self.factory.operators, self.factory.random
        self.episodes = min(self.episodes, problem.game.hints.most_episodes)
        ancestor = self.factory.ancestor
        room = max(2, _MOST_TOKENS // len(ancestor.tokens)) if ancestor else self.population_size
        self.size = problem.settings.population or min(self.population_size, room)
        max_size = problem.settings.max_size or max(
            problem.game.hints.program_size, 2 * ancestor.size if ancestor else 0
        )
        seen = NO_MEMORY if self.style == Style.CLASSIC else np.zeros(_FINGERPRINTS, np.int32)
        self.recipe = Recipe(max_size, self.again, self.style, seen)
        self._seen, self.restarts = seen, Restarts()
        self.toolbox = base.Toolbox()
        self.operators.equip(self.toolbox, self.recipe)
        self.toolbox.register("select", self.select)
        our_selection = self.toolbox.select
        ours = [getattr(self.toolbox, name) for name in _VARIATION]
        if problem.customise:
            problem.customise(self.toolbox)
        self.selects_itself = self.toolbox.select is our_selection
        self._compiled = ours == [getattr(self.toolbox, name) for name in _VARIATION]
        self.kept: list[Individual] = []
        """Scored individuals that the method holds on to."""
        with self._fence():
            self.population = self.first_population()

    def first_population(self) -> Offspring:
        if not self.factory.ancestor:
            return self.offspring([], newcomers=self.size)
        ancestor = self.operators.individual(self.factory.ancestor.tokens)
        return self.offspring([ancestor] * (self.size - 1), survivors=[ancestor])

    @abstractmethod
    def select(self, rivals: list[Individual], count: int) -> list[Individual]:
        """The default for the toolbox's `select`."""

    @abstractmethod
    def breed(self, scores: Scores) -> Offspring:
        """The next population, given the scores of the present one."""

    def graded(self, scores: Scores, picked: Iterable[int], fitness: Sequence[float]) -> list[Individual]:
        """The picked candidates as individuals. `fitness` has a value for every candidate."""
        focuses = scores.results["best_position"][scores.fitness.argmin(0), np.arange(len(fitness))].tolist()
        (tokens, starts), sizes = self.population.programs, self.population.sizes.tolist()
        bounds, individuals = starts.tolist(), []
        for index in picked:
            one = self.operators.individual(tokens[bounds[index] : bounds[index + 1]].tolist())
            one.size, one.focus = sizes[index], focuses[index]
            one.fitness.wvalues = (fitness[index], -one.size)
            individuals.append(one)
        return individuals

    def offspring(
        self, parents: Sequence[Individual], survivors: Sequence[Individual] = (), newcomers: int = 0
    ) -> Offspring:
        """The survivors as they are, a child of each parent, and random newcomers."""
        stock = list({id(one): one for one in (*survivors, *parents)}.values())
        number = {id(one): index for index, one in enumerate(stock)}
        copies, firsts = ([number[id(one)] for one in group] for group in (survivors, parents))
        draws = np.random.default_rng(self.random.getrandbits(60))
        seconds = np.where(draws.random(len(firsts)) < self.crossover, draws.permutation(firsts), NOBODY)
        seconds[seconds == firsts] = NOBODY
        mothers = np.array(copies + firsts + [NOBODY] * newcomers, np.int64)
        fathers = np.concatenate([copies, seconds, [NOBODY] * newcomers])
        if not self._compiled:
            stock = [
                self._by_toolbox(stock, *pair) for pair in zip(mothers, fathers.astype(int), strict=True)
            ]
            mothers = fathers = np.arange(len(stock))
        focuses = np.array([*(one.focus for one in stock), 0])[mothers]
        return self.operators.brood([one.nodes for one in stock], mothers, fathers, self.recipe, focuses)

    def _by_toolbox(self, stock: list[Individual], mother: int, father: int) -> Individual:
        toolbox = self.toolbox
        if mother == NOBODY:
            child = toolbox.individual()
        elif father == mother:
            child = stock[mother]
        elif father == NOBODY:
            child = toolbox.mutate(toolbox.clone(stock[mother]))[0]
        else:
            child = toolbox.mate(toolbox.clone(stock[mother]), toolbox.clone(stock[father]))[0]
        return self.operators.adopt(child.nodes if isinstance(child, Individual) else child)

    def ask(self) -> Batch:
        programs, sizes = self.population
        return Batch(
            self.factory.pack(programs), len(sizes), lambda at: self.factory.program(programs.program(at))
        )

    def tell(self, scores: Scores) -> None:
        if not scores.repeats:
            self.recipe.seen[:] = 0
        with self._fence():
            self.population = self.breed(scores)

    @contextmanager
    def _fence(self) -> Iterator[None]:
        """DEAP's operators draw on the global generator: seed it from ours, and leave it as it was."""
        if not self.problem.customise:
            yield
            return
        with _GLOBAL_RANDOM:
            found = global_random.getstate()
            global_random.seed(self.random.random())
            try:
                yield
            finally:
                global_random.setstate(found)

    @property
    def _candidates(self) -> Stored[list[tuple[list[Whole], _Size]]]:
        programs, sizes = self.population
        return [(programs.program(index), size) for index, size in enumerate(sizes.tolist())]

    @_candidates.setter
    def _candidates(self, stored: list[tuple[list[int], int]]) -> None:
        require(stored and all(size for _, size in stored), "the population is empty")
        programs = [self.operators.adopt(tokens).nodes for tokens, _ in stored]
        self.population = Offspring(bundle(programs), np.array([size for _, size in stored]))

    @property
    def _elites(self) -> Stored[list[_StoredElite]]:
        return [
            _StoredElite(
                list(map(int, one.nodes)),
                one.fitness.wvalues,
                one.size,
                one.focus,
                one.picks,
                list(one.scores),
            )
            for one in self.kept
        ]

    @_elites.setter
    def _elites(self, stored: list[_StoredElite]) -> None:
        self.kept = [self.operators.adopt(elite.tokens) for elite in stored]
        for one, elite in zip(self.kept, stored, strict=True):
            _, one.fitness.wvalues, one.size, one.focus, one.picks, one.scores = elite
