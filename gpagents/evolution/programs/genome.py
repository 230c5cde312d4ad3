"""What the methods need from a language: its DEAP individuals, and the operators on them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, ClassVar

from deap import base

from gpagents.evolution.programs.alphabet import Alphabet
from gpagents.languages.program import Language

Individual = Any
"""A `Tree` or a `Listing`: a list with the attributes of `Scored`."""


class ProgramFitness(base.Fitness):  # type: ignore[misc]
    """Mean fitness over the cases, and then the smaller size."""

    weights = (1.0, -1.0)


class Scored:
    """What a method notes on an individual."""

    size = 0
    focus = 0
    """The token that was next to run when progress last rose."""
    picks = 0
    """How often it has been a parent."""
    scores: Sequence[float] = ()
    """Fitness on each case."""
    _fitness: ProgramFitness | None = None

    @property
    def fitness(self) -> ProgramFitness:
        # Made on demand, as most candidates are dropped without ever being compared as objects.
        if self._fitness is None:
            self._fitness = ProgramFitness()
        return self._fitness


def weighted(*shares: tuple[float, Callable[..., Any]]) -> list[Callable[..., Any]]:
    """A table of a hundred entries from which one uniform pick gives each function its share."""
    bounds = list(accumulate(share for share, _ in shares))
    return [
        next(function for bound, (_, function) in zip(bounds, shares, strict=True) if bound > at)
        for at in ((entry + 0.5) / 100 * bounds[-1] for entry in range(100))
    ]


class Genome(ABC):
    """Operators follow DEAP's habit: they change their arguments in place and return them in a tuple."""

    language: ClassVar[Language]

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet, self.random, self.pick = alphabet, alphabet.random, alphabet.pick

    def spot(self, length: int, focus: int) -> int:
        """An index below `length`: half of the time, at or shortly before `focus`."""
        if length > 12 and self.random() < 0.5:
            return min(max(focus + 2 - int(1 / (0.08 + 0.92 * self.random())), 0), length - 1)
        return int(self.random() * length)

    @abstractmethod
    def adopt(self, tokens: Sequence[int]) -> Individual:
        """The individual for a program's tokens. ValueError if they aren't a sound program."""

    @abstractmethod
    def tokens(self, individual: Individual) -> Sequence[int]: ...

    @abstractmethod
    def script(self, statements: Sequence[int]) -> tuple[int, ...]:
        """The tokens of a program that runs these statements in order."""

    @abstractmethod
    def measure(self, individual: Individual) -> int:
        """Its `Program.size`."""

    @abstractmethod
    def clone(self, individual: Individual) -> Individual: ...

    @abstractmethod
    def individual(self, max_size: int) -> Individual:
        """A random one, usually within `max_size`."""

    @abstractmethod
    def mutate(self, individual: Individual) -> tuple[Individual]:
        """One change of a random kind."""

    @abstractmethod
    def mate(self, first: Individual, second: Individual) -> tuple[Individual, Individual]: ...

    @abstractmethod
    def mutate_classically(self, individual: Individual) -> tuple[Individual]: ...

    def mate_classically(self, first: Individual, second: Individual) -> tuple[Individual, Individual]:
        return self.mate(first, second)
