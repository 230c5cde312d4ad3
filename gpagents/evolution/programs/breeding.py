"""What the methods for programs share: a population, a DEAP toolbox, and saving them."""

import random as global_random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from threading import RLock
from typing import Any

import numpy as np
from deap import base

from gpagents.errors import InputError
from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.programs.alphabet import Alphabet
from gpagents.evolution.programs.genome import Genome, Individual
from gpagents.evolution.programs.listings import Listings
from gpagents.evolution.programs.trees import Trees
from gpagents.languages.machine import Programs, pack
from gpagents.languages.program import Program

GENOMES: dict[str, Callable[[Alphabet], Genome]] = {"lisp": Trees, "basic": Listings}

_TRIES = 30
_GLOBAL_RANDOM = RLock()


class Workshop:
    """A language, a random generator and the headers with which a problem's programs are written."""

    def __init__(self, problem: Problem, stream: str) -> None:
        settings, ancestor = problem.settings, problem.ancestor
        self.random = Random(f"{stream} {settings.seed}")
        self.vocabulary = problem.game.vocabulary
        self.genome = GENOMES[settings.agent](Alphabet(self.vocabulary, problem.sensors, self.random))
        self.ancestor = ancestor if isinstance(ancestor, Program) else None
        self.steps_per_frame = settings.steps_per_frame or (
            self.ancestor.steps_per_frame if self.ancestor else 1
        )
        self.decide_every = settings.decide_every or (ancestor.decide_every if ancestor else 1)

    def program(self, tokens: Sequence[int]) -> Program:
        plain = tuple(map(int, tokens))
        return Program(self.genome.language, self.vocabulary, plain, self.steps_per_frame, self.decide_every)

    def pack(self, programs: Sequence[Sequence[int]]) -> Programs:
        return pack(programs, self.steps_per_frame, self.decide_every)

    def save_random(self) -> list[int]:
        return list(self.random.getstate()[1])

    def load_random(self, state: list[int]) -> None:
        self.random.setstate((self.random.VERSION, tuple(state), None))


class Breeder(ABC):
    """A method whose operators are `individual`, `clone`, `select`, `mate` and `mutate` in a toolbox."""

    population_size = 500
    episodes = 8

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.shop = Workshop(problem, "breeding")
        self.genome, self.random = self.shop.genome, self.shop.random.random
        self.size = problem.settings.population or self.population_size
        ancestor = self.shop.ancestor
        self.max_size = problem.settings.max_size or max(
            problem.game.program_size, 2 * ancestor.size if ancestor else 0
        )
        self.toolbox = base.Toolbox()
        self.toolbox.pset = self.genome.alphabet.primitive_set
        self.toolbox.register("individual", self.genome.individual, self.max_size)
        self.toolbox.register("clone", self.genome.clone)
        self.toolbox.register("mate", self.genome.mate)
        self.toolbox.register("mutate", self.genome.mutate)
        self.equip(self.toolbox)
        if problem.customise:
            problem.customise(self.toolbox)
        self.kept: list[Individual] = []
        """Scored individuals that the method holds on to."""
        self.seen: set[int] = set()
        """Hashes of programs that needn't be scored again."""
        with self._fence():
            self.population = self._first_population()

    @abstractmethod
    def equip(self, toolbox: Any) -> None:
        """Register `select`, and any operator in which the method differs."""

    @abstractmethod
    def breed(self, scores: Scores) -> list[Individual]:
        """The next population, given the scores of the present one."""

    def _first_population(self) -> list[Individual]:
        if not self.shop.ancestor:
            return [self.newcomer() for _ in range(self.size)]
        ancestor = self.genome.adopt(self.shop.ancestor.tokens)
        self.admit(ancestor)
        return [ancestor, *(self.child(ancestor) for _ in range(self.size - 1))]

    def admit(self, individual: Individual, repeat: bool = False) -> bool:
        """Measure a new individual, and say whether it fits the size cap and is worth scoring."""
        individual.size = size = self.genome.measure(individual)
        key = hash(tuple(individual))
        if not 0 < size <= self.max_size or (key in self.seen and not repeat):
            return False
        self.seen.add(key)
        return True

    def newcomer(self) -> Individual:
        for attempt in range(100 * _TRIES):
            if self.admit(individual := self.toolbox.individual(), attempt > _TRIES):
                return individual
        raise InputError("--max-size", f"no program of size {self.max_size} was found", "Allow more.")

    def child(self, parent: Individual, partner: Individual = None, again: float = 0.35) -> Individual:
        """A new program by crossover, or by a mutation that is followed by another with chance `again`."""
        toolbox, random = self.toolbox, self.random
        for _ in range(_TRIES):
            child = toolbox.clone(parent)
            if partner:
                child, partner = toolbox.mate(child, toolbox.clone(partner))[0], None
            else:
                child = toolbox.mutate(child)[0]
            while random() < again:
                child = toolbox.mutate(child)[0]
            if self.admit(child):
                return child
            again = min(again + 0.1, 0.7)
        return self.newcomer()

    def grade(self, individual: Individual, fitness: float) -> Individual:
        individual.fitness.wvalues = (fitness, -individual.size)
        return individual

    def ask(self) -> Batch:
        programs = [self.genome.tokens(individual) for individual in self.population]
        if self.problem.customise:
            for tokens in programs:
                self.genome.adopt(tokens)
        return Batch(self.shop.pack(programs), len(programs), lambda at: self.shop.program(programs[at]))

    def tell(self, scores: Scores) -> None:
        if not scores.repeats or len(self.seen) > 60_000:
            self.seen.clear()
        worst = np.argmin(scores.fitness, axis=0)
        focuses = scores.results["best_position"][worst, np.arange(len(worst))]
        for individual, focus in zip(self.population, focuses.tolist(), strict=True):
            individual.focus = focus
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
            global_random.seed(self.random())
            try:
                yield
            finally:
                global_random.setstate(found)

    def save(self) -> dict[str, Any]:
        def stored(group: list[Individual]) -> list[Any]:
            return [[self.genome.tokens(one), one.fitness.wvalues, one.focus, one.picks] for one in group]

        return {
            "random": self.shop.save_random(),
            "population": stored(self.population),
            "kept": stored(self.kept),
            "seen": list(self.seen),
        }

    def load(self, saved: dict[str, Any]) -> None:
        def restored(tokens: list[int], fitness: list[float], focus: int, picks: int) -> Individual:
            one = self.genome.adopt(tokens)
            one.size, one.focus, one.picks = self.genome.measure(one), int(focus), int(picks)
            one.fitness.wvalues = tuple(fitness)
            return one

        self.shop.load_random(saved["random"])
        self.population = [restored(*one) for one in saved["population"]]
        self.kept = [restored(*one) for one in saved["kept"]]
        self.seen = set(saved["seen"])
