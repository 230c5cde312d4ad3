"""What a run may be given besides its settings, and what it gives back."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from deap.tools import Logbook

from gpagents.agents import Agent, agent_text
from gpagents.displayed import Displayed
from gpagents.engine.outcomes import EpisodeResult
from gpagents.evolution.exam import Steadiness
from gpagents.evolution.fitness import FitnessFunction
from gpagents.evolution.front import FrontMember
from gpagents.evolution.method import MethodFactory
from gpagents.evolution.progress import Progress


class FirstWin(NamedTuple):
    """A champion wins every level, and is saved. The search may go on for a steadier or smaller one."""

    agent: Path
    seconds: float
    evaluations: int
    is_sure: bool
    """False if other seeds, or levels outside the search's sample, may yet show a loss."""


class Hooks(TypedDict, total=False):
    """What a run may be given that is not stored with it."""

    jobs: int | None
    fitness: FitnessFunction | None
    """Scores an episode, in place of the weighted terms."""
    toolbox: Callable[[Any], None] | None
    """Is given the DEAP toolbox, to register operators of its own."""
    method: MethodFactory | None
    """Makes an ask/tell method of the user's own, in place of a built-in one."""
    on_progress: Callable[[Progress], None] | None
    """Is called after every generation."""
    on_first_win: Callable[[FirstWin], None] | None
    """Is called once, as soon as a champion that wins every level is saved."""
    stop: threading.Event | None
    """Setting it ends the run early, with the work saved."""


@dataclass(frozen=True)
class Evolved(Displayed):
    agent: Path
    """The champion's file."""
    champion: Agent
    solved: int
    levels: int
    size: int
    evaluations: int
    frames: int
    seconds: float
    """Of the search alone."""
    results: list[EpisodeResult]
    """The champion on each level; where a level varies, on seeds that played no part in choosing it."""
    validation: list[int]
    """Which of `results` are of levels that were held out of breeding."""
    test_solved: int
    test_results: list[EpisodeResult]
    interrupted: bool
    mean_score: float | None = None
    """Over the episodes behind `results`; None if there was no time for any."""
    not_played: int = 0
    """Levels that there was no time to play to their end. They don't count as solved."""
    test_not_played: int = 0
    logbook: Logbook = field(default_factory=Logbook, repr=False, compare=False)
    """The rows of `log.csv`, also those from before a resume."""
    front: list[FrontMember] = field(default_factory=list, repr=False)
    """The Pareto front of size against fitness, smallest first."""
    looks_ahead: bool = False
    assists: list[str] = field(default_factory=list)
    """The champion's sensors that plan or aim for it."""
    steadiness: Steadiness | None = None
    """How it does under slips, on seeds that played no part in choosing it."""
    first_win_seconds: float | None = None
    first_win_evaluations: int | None = None
    """When a champion first won every level, before any steadying."""

    @property
    def source(self) -> str:
        return agent_text(self.champion)
