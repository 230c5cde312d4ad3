"""How far a search has come: its counts, its log's columns, and what watchers are told."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gpagents.agents import Agent
from gpagents.engine.outcomes import EpisodeResult
from gpagents.evolution.state import Count, Finite
from gpagents.levels.model import Level

LOG_COLUMNS = (
    "generation",
    "evaluations",
    "frames",
    "seconds",
    "best",
    "median",
    "worst",
    "size",
    "solved",
    "score",
)


@dataclass
class Tally:
    generation: Count = 0
    evaluations: Count = 0
    frames: Count = 0
    trial_frames: Count = 0
    seconds: Finite = 0
    won_evaluations: Count | None = None
    won_frames: Count | None = None
    won_seconds: Finite | None = None
    """These three are as they stood when a champion first won every level."""


class Progress(NamedTuple):
    generation: int
    evaluations: int
    seconds: float
    spent: float
    """The share of the budget."""
    best: float
    median: float
    worst: float
    """Fitness in this generation."""
    champion: Agent
    solved: int
    levels: int
    ending: EpisodeResult
    """The champion's result on its worst level."""
    level: Level
    seed: int
    """One of the cases that this generation played."""
    ghosts: Sequence[Agent]
    """A spread of this generation, best first."""
    species: Sequence[int]
    difficulty: float | None
    """Of the curriculum."""
    mean_score: float | None = None
    """The champion's, over its trial."""
    is_sample: bool = False
    """Whether `levels` counts only a sample of the run's."""
