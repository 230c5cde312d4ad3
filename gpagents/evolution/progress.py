"""How far a search has come: its counts, its log's columns, and what watchers are told."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.agents import Agent
from gpagents.engine.outcomes import EpisodeResult
from gpagents.evolution.standing import Standing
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
    "fitness",
    "mean_size",
    "diversity",
)
_MAKING = threading.Lock()
"""A window's thread may read ghosts while the search makes them."""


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
    steady_evaluations: Count | None = None
    steady_frames: Count | None = None
    """And these when such a champion was first steady."""


class Ghosts(Sequence[Agent]):
    """Some candidates of a generation, made into agents only when they are read."""

    def __init__(self, agent: Callable[[int], Agent], indices: Sequence[int]) -> None:
        self._count, self._agents = len(indices), list[Agent]()
        self._source: Iterable[Agent] = map(agent, indices)

    def make(self) -> list[Agent]:
        with _MAKING:
            self._agents.extend(self._source)
            self._source = ()  # It held on to the whole generation.
        return self._agents

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self.make()[index]


def log_row(
    tally: Tally, fitness: NDArray[np.float64], sizes: ArrayLike | None, champion: Standing
) -> dict[str, float | None]:
    """`fitness` has the mean of each candidate that was scored."""
    ranked, count = np.sort(fitness)[::-1], len(fitness)
    values = (
        *(tally.generation, tally.evaluations, tally.frames, round(tally.seconds, 3)),
        *(round(float(ranked[at]), 6) for at in (0, count // 2, -1)),
        *(champion.size, champion.solved, round(champion.mean_score or 0, 6)),
        round(float(champion.fitness.sum()) / len(champion.fitness), 6),
        None if sizes is None else round(int(np.asarray(sizes)[:count].sum()) / count, 2),
        round((1 + int(np.count_nonzero(ranked[1:] != ranked[:-1]))) / count, 4),
    )
    return dict(zip(LOG_COLUMNS, values, strict=True))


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
    slip: float = 0
    """Above 0 while the search is steadying its champion."""
    steadiness: float | None = None
    """The share of its trial's episodes with slips that the champion wins."""
