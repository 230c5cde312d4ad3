"""What the methods for programs share: a population, a DEAP toolbox, and saving them."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Annotated, Any, NamedTuple, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.state import Finite, Stored, Whole, require
from gpagents.languages.machine import Programs, pack
from gpagents.languages.operators import CHOICES
from gpagents.languages.program import MAX_STEPS_PER_FRAME, Language, Program
from gpagents.languages.tokens import Bundle, bundle, op_of
from gpagents.program_search.individuals import Individual
from gpagents.program_search.operators import Offspring, ProgramOperators, Recipe
from gpagents.program_search.rewriting.soundness import names_in
from gpagents.program_search.toolboxes import check_weights, checked, make_toolbox, seeded_global_random
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.program_search.variation.token_tables import Style

log = logging.getLogger("gpagents")

_VARIATION = frozenset({"individual", "population", "clone", "mutate", "mate"})
SELECTION = frozenset({"select", "evaluate", "map"})
_DRAWS = 200
"""The most times that the toolbox is asked for newcomers, while they come out too large."""
_PLAIN_STARTS = 12
"""One episode is won sooner without loops, variables and routines, so they wait until so many starts fail."""
_MOST_TOKENS = 500_000
"""In a population of the default size. Children of a very long program come in smaller generations."""


class ProgramFactory:
    """A language, a random generator and the headers with which a problem's programs are written."""

    def __init__(self, problem: Problem, stream: str) -> None:
        settings, ancestor = problem.settings, problem.ancestor
        self.random = Random(f"{stream} {settings.seed}")
        self.vocabulary = problem.game.vocabulary
        idle = problem.game.idle_words(problem.arena.levels)
        self.operators = ProgramOperators(
            cast(Language, settings.agent),
            self.vocabulary,
            problem.sensors,
            self.random,
            idle,
            settings.operators,
            settings.primitives,
            generalises=not problem.single,
            favoured=None if problem.single else problem.game.hints.reflex_words,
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
        if not self.ancestor:
            # Setting an axis is a step, and a player must be able to set them all in each frame.
            steps = max(steps, min(len(self.vocabulary.axes), MAX_STEPS_PER_FRAME))
        self.steps_per_frame = settings.steps_per_frame or steps
        self.decide_every = settings.decide_every or decide_every
        self.max_size = settings.max_size or max(
            problem.game.hints.program_size, 2 * self.ancestor.size if self.ancestor else 0
        )

    def program(self, tokens: Sequence[int]) -> Program:
        names = names_in(tokens, self.ancestor.names) if self.ancestor else {}
        pace = self.steps_per_frame, self.decide_every
        return Program(self.operators.language, self.vocabulary, tuple(tokens), *pace, names=names)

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
    """A method whose operators are in a DEAP toolbox, where a user may replace any of them.

    While the defaults stand, one compiled call does their work for a whole generation, and candidates
    become DEAP individuals only when they are worth keeping.
    """

    random: Stored[Random]
    restarts: Stored[Restarts]
    _seen: Stored[np.ndarray]

    population_size = 500
    episodes = 8
    crossover = 0.0
    """The share of children that have two parents."""
    extra_mutation_percent = 35
    style = Style.FREE
    fingerprints = 2**17
    """How many earlier programs it remembers, to avoid breeding them again."""
    breeds_in_batches = True
    """Whether its default operators are the compiled ones."""
    unused_operators: frozenset[str] = frozenset()
    """Those that it never calls, and so refuses to have replaced."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.factory = ProgramFactory(problem, type(self).__name__)
        self.operators, self.random = self.factory.operators, self.factory.random
        self.episodes = min(self.episodes, problem.game.hints.most_episodes)
        self._seen, self.restarts = np.zeros(self.fingerprints, np.int32), Restarts()
        self.recipe = Recipe(
            self.factory.max_size, self.extra_mutation_percent, self.style, self._seen, rewrites=True
        )
        self._played: dict[tuple[int, ...], float] = {}
        self.toolbox = make_toolbox(self.operators, self.recipe, self.factory.program)
        self.toolbox.register("evaluate", self._recorded_fitness)
        self.register_defaults()
        defaults = dict(vars(self.toolbox))
        if problem.customise:
            problem.customise(self.toolbox)
        self._replaced = {name for name, ours in defaults.items() if vars(self.toolbox).get(name) is not ours}
        for name in sorted(self._replaced & self.unused_operators):
            cause = f"the method `{problem.settings.method}` never calls `{name}`"
            raise InputError("toolbox", cause, "Use the method `auto` or `classic`.")
        self.size = self._generation_size()
        self.kept: list[Individual] = []
        """Scored individuals that the method holds on to."""
        with self._global_random():
            self.population = self.first_population()

    def _generation_size(self) -> int:
        settings, ancestor = self.problem.settings, self.factory.ancestor
        room = max(2, _MOST_TOKENS // len(ancestor.tokens)) if ancestor else self.population_size
        wanted = settings.population or min(self.population_size, room)
        size = settings.plain_population(wanted) if self._works_in_python() else wanted
        if size < wanted:
            log.warning("Breeding in plain Python keeps to a population of %s.", f"{size:,}")
        return size

    def _works_in_python(self) -> bool:
        return bool(self._replaced) or not self.breeds_in_batches

    def first_population(self) -> Offspring:
        if not self.factory.ancestor:
            return self.offspring([], newcomers=self.size)
        ancestor = self.operators.individual(self.factory.ancestor.tokens)
        return self.offspring([ancestor] * (self.size - 1), survivors=[ancestor])

    def register_defaults(self) -> None:
        self.toolbox.register("select", self.select)

    def select(self, population: list[Individual], count: int) -> list[Individual]:
        """The default for the toolbox's `select`."""
        return [max(population, key=lambda one: one.fitness.wvalues[0])] * count

    @abstractmethod
    def breed(self, scores: Scores) -> Offspring:
        """The next population, given the scores of the present one."""

    def scored_individuals(
        self, scores: Scores, picked: Iterable[int], fitness: Sequence[float]
    ) -> list[Individual]:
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
        if self._replaced & _VARIATION or not self.breeds_in_batches:
            return self._offspring_by_toolbox(parents, survivors, newcomers)
        stock = list({id(one): one for one in (*survivors, *parents)}.values())
        number = {id(one): index for index, one in enumerate(stock)}
        copies, firsts = ([number[id(one)] for one in group] for group in (survivors, parents))
        draws = np.random.default_rng(self.random.getrandbits(60))
        seconds = np.where(draws.random(len(firsts)) < self.crossover, draws.permutation(firsts), NOBODY)
        seconds[seconds == firsts] = NOBODY
        mothers = np.array(copies + firsts + [NOBODY] * newcomers, np.int64)
        fathers = np.concatenate([copies, seconds, [NOBODY] * newcomers])
        focuses = np.array([*(one.focus for one in stock), 0])[mothers]
        is_early = not self.factory.ancestor and self.restarts.count < _PLAIN_STARTS
        recipe = self.recipe._replace(keeps_plain=is_early and self.problem.single is not None)
        return self.operators.breed([one.tokens for one in stock], mothers, fathers, recipe, focuses)

    def vary(self, parents: Sequence[Individual]) -> list[Any]:
        """A child of each parent, made one at a time through the toolbox."""
        toolbox = self.toolbox
        return [
            toolbox.mate(toolbox.clone(one), toolbox.clone(self.random.choice(parents)))[0]
            if self.random.random() < self.crossover
            else toolbox.mutate(toolbox.clone(one))[0]
            for one in parents
        ]

    def _offspring_by_toolbox(
        self, parents: Sequence[Individual], survivors: Sequence[Individual], newcomers: int
    ) -> Offspring:
        """As with `gp.staticLimit`, a child that is too large gives way to its parent."""
        check, max_size = partial(checked, self.operators), self.recipe.max_size
        programs = list(map(check, survivors))
        for parent, child in zip(parents, map(check, self.vary(parents)), strict=True):
            programs.append(child if child[1] <= max_size else check(parent))
        wanted = len(programs) + newcomers
        for _ in range(_DRAWS):
            if len(programs) >= wanted:
                tokens, sizes = zip(*programs[:wanted], strict=True)
                return Offspring(bundle(tokens), np.array(sizes))
            for one in self.toolbox.population(n=newcomers):
                check_weights(one)
                programs += [program for program in [check(one)] if program[1] <= max_size]
        cause = f"the toolbox's `population` gives too few programs of size {max_size} or less"
        raise InputError("--max-size", cause, "Allow more.")

    def mean_fitness(self, scores: Scores) -> NDArray[np.float64]:
        return np.asarray(scores.fitness.mean(0))

    def _recorded_fitness(self, individual: Any) -> tuple[float, int]:
        """The default for the toolbox's `evaluate`. The driver has already played the generation."""
        tokens, size = checked(self.operators, individual)
        if tuple(tokens) not in self._played:
            cause = "during a search, `evaluate` knows only the individuals of the present generation"
            raise InputError("toolbox", cause, "Play others with `gpagents.evaluate`.")
        return self._played[tuple(tokens)], size

    def _mu_plus_lambda(self, scores: Scores) -> Offspring:
        """For a user's `select` or `evaluate`: half of parents plus offspring survive, and have a child each.

        Survivors play again, so that all are compared on the same cases.
        """
        fitness = self.mean_fitness(scores).tolist()
        everyone = self.scored_individuals(scores, range(len(fitness)), fitness)
        self._played = {tuple(one.tokens): one.fitness.wvalues[0] for one in everyone}
        evaluated = list(self.toolbox.map(self.toolbox.evaluate, everyone))
        for one, row, values in zip(everyone, scores.fitness.T.tolist(), evaluated, strict=True):
            if np.shape(values) not in ((1,), (2,)) or not np.isfinite(values).all():
                remedy = "Return a tuple of finite numbers: (fitness,) or (fitness, size)."
                raise InputError("toolbox", f"`evaluate` returned {values!r}", remedy)
            one.scores = row if values[0] == one.fitness.wvalues[0] else [values[0]] * len(row)
            one.fitness.values = (*values, one.size)[:2]
        everyone.sort(key=lambda one: one.fitness.wvalues, reverse=True)
        survivors = list(self.toolbox.select(everyone, self.size // 2))[: self.size // 2]
        if not survivors:
            raise InputError(
                "toolbox", "`select` chose nobody", "Return as many individuals as it is asked for."
            )
        survivors = [self.operators.individual(checked(self.operators, one)[0]) for one in survivors]
        return self.offspring(list(islice(cycle(survivors), self.size - len(survivors))), survivors)

    def ask(self) -> Batch:
        programs, sizes = self.population
        return Batch(
            self.factory.pack(programs),
            len(sizes),
            lambda at: self.factory.program(programs.program(at)),
            sizes=sizes,
        )

    def _can_breed(self, champion: object) -> bool:
        """A champion may come from another method: a long route, or moves to choose among."""
        if not isinstance(champion, Program) or self.factory.ancestor:
            return True
        return champion.size <= self.recipe.max_size and CHOICES.isdisjoint(map(op_of, champion.tokens))

    def tell(self, scores: Scores) -> None:
        if not self._can_breed(scores.champion):
            scores = scores._replace(champion=None)
        if not scores.repeats:
            self.recipe.seen[:] = 0
        with self._global_random():
            self.population = (
                self._mu_plus_lambda(scores) if self._replaced & SELECTION else self.breed(scores)
            )

    def _global_random(self) -> AbstractContextManager[None]:
        return seeded_global_random(self.random.random()) if self._works_in_python() else nullcontext()

    @property
    def _candidates(self) -> Stored[list[tuple[list[Whole], _Size]]]:
        programs, sizes = self.population
        return [(programs.program(index), size) for index, size in enumerate(sizes.tolist())]

    @_candidates.setter
    def _candidates(self, stored: list[tuple[list[int], int]]) -> None:
        require(stored and all(size for _, size in stored), "the population is empty")
        programs = [self.operators.adopt(tokens).tokens for tokens, _ in stored]
        self.population = Offspring(bundle(programs), np.array([size for _, size in stored]))

    @property
    def _elites(self) -> Stored[list[_StoredElite]]:
        return [
            _StoredElite(one.tokens, one.fitness.wvalues, one.size, one.focus, one.picks, list(one.scores))
            for one in self.kept
        ]

    @_elites.setter
    def _elites(self, stored: list[_StoredElite]) -> None:
        self.kept = [self.operators.adopt(elite.tokens) for elite in stored]
        for one, elite in zip(self.kept, stored, strict=True):
            _, one.fitness.wvalues, one.size, one.focus, one.picks, one.scores = elite
