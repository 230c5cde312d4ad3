"""The ask/tell interface between the driver and a method of search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent
from gpagents.engine.arena import Arena, Case, Task
from gpagents.engine.brains import Brain
from gpagents.engine.runner import Results
from gpagents.evolution.settings import SearchSettings
from gpagents.games.contract import Game


@dataclass(frozen=True)
class Problem:
    """What a method is told before it starts."""

    arena: Arena
    settings: SearchSettings
    sensors: tuple[int, ...]
    """The ids of the sensors that `--sensors` names, or else of the levels' default set."""
    single: Case | None
    """The episode to win, if there is just one: on one level that doesn't vary with the seed."""
    shaped: bool
    """Whether the user has changed what fitness rewards."""
    ancestor: Agent | None = None
    """From `--from`."""
    customise: Callable[[Any], None] | None = None
    """The user's function that changes the DEAP toolbox."""

    @property
    def game(self) -> Game:
        return self.arena.game


Play = Callable[[NDArray[np.int64], Sequence[Case]], NDArray[np.float64]]
"""Scores some of a batch's candidates on further cases, as `fitness[case, candidate]`."""


class Finish(NamedTuple):
    """The candidates that came through a race, best first, and their fitness on all of its cases."""

    candidates: list[int]
    cases: Sequence[Case]
    fitness: NDArray[np.float64]


class Batch(NamedTuple):
    """Candidates to score."""

    brain: Brain
    size: int
    agent: Callable[[int], Agent]
    """Makes a candidate into an agent that can be saved. Good until `tell`."""
    tasks: Sequence[Task] = ()
    """If given, the candidates are these episodes in order, played from snapshots of the single case."""
    species: Sequence[int] = ()
    """The size of each species, for methods that have them."""
    cases: Sequence[Case] = ()
    """If given, these are played in place of the driver's own choice."""
    race: Callable[[NDArray[np.float64], Play], Finish] | None = None
    """Given the batch's fitness, has the more promising candidates play on. It must change nothing."""


class Scores(NamedTuple):
    cases: Sequence[Case]
    """The same for every candidate, but drawn afresh for each batch unless `repeats`."""
    results: Results
    fitness: NDArray[np.float64]
    """Like `results`, indexed `[case, candidate]`. More is better: progress up to 1, and 1 for a win."""
    repeats: bool
    """Whether every batch gets these cases, so that fitness compares between batches."""
    champion: Agent | None
    """The best agent so far, judged on all the levels."""
    crowned: bool
    """Whether that agent is of this batch."""
    frames: int
    """What the batch cost."""
    finish: Finish | None
    pool: Callable[[], list[Case]]
    """Gives a large set of cases to breed on, which stays the same for many batches."""


class Method(Protocol):
    """A method draws only on random state of its own, and its course never depends on budget or time.

    It declares all that changes as `Stored`, for checkpoints: see `evolution.state`.
    """

    @property
    def episodes(self) -> int:
        """How many cases a batch should get, where there are more than that to choose from."""

    def ask(self) -> Batch:
        """The next candidates. It changes nothing: until `tell`, it gives the same ones."""

    def tell(self, scores: Scores) -> None:
        """Learn from the last batch, and breed the next."""
