"""The ask/tell interface between the driver and a method of search."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.agents import Agent
from gpagents.engine.arena import Arena, Case, Task
from gpagents.engine.brains import Brain
from gpagents.engine.runner import Results
from gpagents.errors import InputError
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
    slip: float = 0
    """In the cases that candidates play."""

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


class Nominee(NamedTuple):
    """The candidate that a method believes in, whatever luck the others have on a few cases."""

    candidate: int
    expected_fitness: float | None


class Batch(NamedTuple):
    """Candidates to score."""

    brain: Brain | None
    """All the candidates, packed. If None, the driver packs what `agent` gives."""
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
    sizes: ArrayLike | None = None
    """Of the candidates, for the log."""
    episodes: int = 0
    """If given, the driver draws so many cases, with new seeds, unless the user set a number."""
    allowances: Sequence[int] = ()
    """If given, the most frames of each candidate's episodes. One that is cut short is scored as it is."""
    more_cases: Sequence[Case] = ()
    """To be played after those that the driver draws."""
    nominee: Nominee | None = None
    """If given, and the batch plays a sample of the cases, no other candidate goes to a trial."""

    @classmethod
    def of(cls, asked: "Batch | Iterable[Agent]") -> "Batch":
        if isinstance(asked, Batch):
            return asked
        agents = list(asked) if isinstance(asked, Iterable) else [asked]
        if not agents or not all(isinstance(agent, Agent) for agent in agents):
            remedy = "Return a list of one or more agents; `gpagents.parse_agent` makes one from its source."
            raise InputError("method", f"`ask` returned {reprlib.repr(asked)}", remedy)
        return cls(None, len(agents), agents.__getitem__, sizes=[agent.size for agent in agents])

    def patience(self, result: Any) -> int:
        """How long a candidate may stand still in its trial. A route may pause anywhere on its way."""
        return int(result["first_frame"] + result["frames"]) if self.tasks else 0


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
    pool: Callable[..., list[Case]]
    """Gives a large set of cases to breed on, which stays the same for many batches."""


class Method(Protocol):
    """A method of search. It draws only on random state of its own, and never looks at budget or time.

    It declares all that changes as `Stored`, for checkpoints: see `evolution.state`. It may also declare:

    - `episodes`: how many cases a batch gets, where there are more to choose from (10 by default).
    - `polishes = True`: after a win on many cases, search goes on a while for a smaller winner.
    - `keeps_structure = True`: its champion isn't simplified.
    """

    def ask(self) -> Batch | Sequence[Agent]:
        """The next candidates. It changes nothing: until `tell`, it gives the same ones."""

    def tell(self, scores: Scores) -> None:
        """Learn from the last batch, and breed the next."""


MethodFactory = Callable[[Problem], Method]
