"""An agent's record on a set of cases, and what it shows about each level."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.outcomes import NOT_PLAYED, EpisodeResult, describe
from gpagents.engine.runner import Results
from gpagents.evolution.fitness import Fitness
from gpagents.games.state import NEVER, Outcome

_MANY_FRAMES = 500_000_000
WIN_MARGIN, _SEARCH_MARGIN = 2, 4
"""Standard errors by which a mean must pass the game's threshold: to be called a win, and to end a search."""


@dataclass(frozen=True)
class SeedsResult(EpisodeResult):
    """A level on many seeds: its worst episode or, where the game goes by means, the mean score."""

    first_seed: int
    episodes: int
    episodes_won: int
    mean_score: float
    standard_error: float
    by_mean: bool

    def __str__(self) -> str:
        if not self.episodes:
            return super().__str__()
        seeds = f"{self.episodes:,} seeds from {self.first_seed}"
        if self.by_mean:
            mean = f"mean score {self.mean_score:.4g} +/- {self.standard_error:.2g}"
            return f"{'won' if self.won else 'not won'}: {mean} over {seeds}"
        return f"won {self.episodes_won:,} of {seeds}; the worst: {super().__str__()}"


@dataclass(frozen=True)
class Standing:
    """An agent's record on some cases, which cover every level of an arena."""

    agent: Agent
    patience: int
    """The frame from which episodes that looked stuck were ended early."""
    cases: Sequence[Case]
    results: Results
    fitness: NDArray[np.float64]
    """Like `results`, one for each case."""
    winning_mean: float | None
    first_copy: int = NEVER
    """From this index on, the arena has the same levels again, with the game's handicap."""

    @cached_property
    def size(self) -> int:
        return self.agent.size

    @cached_property
    def level_of(self) -> NDArray[np.int64]:
        return np.array([case.level % self.first_copy for case in self.cases])

    @property
    def wins(self) -> NDArray[np.bool_]:
        """For each case."""
        return np.asarray(self.results["outcome"] == Outcome.WON.value)

    @cached_property
    def slipped(self) -> NDArray[np.bool_]:
        """The cases with slips, where there are also some without."""
        slips = np.array([case.slip > 0 for case in self.cases])
        return np.asarray(slips & ~slips.all())

    @cached_property
    def handicapped(self) -> NDArray[np.bool_]:
        return np.array([case.level >= self.first_copy for case in self.cases])

    @cached_property
    def deciding(self) -> NDArray[np.bool_]:
        """The cases that decide whether a level is won."""
        return ~(self.slipped | self.handicapped)

    @property
    def steadiness(self) -> float | None:
        return float(self.wins[self.slipped].mean()) if self.slipped.any() else None

    @cached_property
    def played(self) -> NDArray[np.bool_]:
        return np.asarray(self.results["outcome"] != Outcome.PLAYING.value)

    @property
    def cut_short(self) -> NDArray[np.bool_]:
        return np.asarray((self.results["outcome"] == Outcome.STUCK.value) & (self.patience != NEVER))

    @cached_property
    def _mean_scores(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each level, the mean over the episodes that were played, and its standard error."""
        scores, counts = self.results["score"], np.bincount(self.level_of, self.played)
        means = np.bincount(self.level_of, scores * self.played) / counts.clip(1)
        squares = np.bincount(self.level_of, (scores - means[self.level_of]) ** 2 * self.played)
        return means, np.sqrt(squares / (counts * (counts - 1)).clip(1))

    def won_by(self, margin: float) -> NDArray[np.bool_]:
        """For each level: whether every episode is won, or the mean wins by so many standard errors."""
        if self.winning_mean is None:
            return np.asarray(np.bincount(self.level_of, ~self.wins & self.deciding) == 0)
        means, errors = self._mean_scores
        return np.asarray((means - margin * errors >= self.winning_mean) & ~self.any_by_level(~self.played))

    def any_by_level(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.bincount(self.level_of, flags) > 0)

    @cached_property
    def won(self) -> NDArray[np.bool_]:
        return self.won_by(WIN_MARGIN)

    @cached_property
    def wins_all_levels(self) -> bool:
        """Whether every level is won, so clearly that other seeds will show it too."""
        return bool(self.won_by(_SEARCH_MARGIN).all())

    @property
    def solved(self) -> int:
        return int(self.won.sum())

    @property
    def not_played(self) -> int:
        """The levels that may yet be won, since time ran out before their episodes ended."""
        undecided = (~self.played | self.cut_short) & ~self.handicapped
        lost = self.any_by_level(~undecided & ~self.wins & self.deciding) & (self.winning_mean is None)
        return int((self.any_by_level(undecided) & ~lost).sum())

    @property
    def mean_score(self) -> float | None:
        counted = self.played & ~self.handicapped
        return float(self.results["score"][counted].mean()) if counted.any() else None

    def level_results(self, arena: Arena) -> list[EpisodeResult]:
        order = np.lexsort((self.fitness, ~self.played, self.wins, self.level_of))
        worst = order[np.searchsorted(self.level_of[order], np.arange(len(self.won)))]
        return [self.level_result(arena, case) for case in worst.tolist()]

    def level_result(self, arena: Arena, case: int) -> EpisodeResult:
        """The result on one level, which this case stands for."""
        level = self.cases[case].level
        shown, own = (
            describe(arena.game, arena.levels[level], self.results[case]),
            (self.level_of == level) & self.deciding,
        )
        if own.sum() == 1:
            return shown
        facts = {field.name: getattr(shown, field.name) for field in fields(shown)}
        mean, error = (float(column[level]) for column in self._mean_scores)
        if self.winning_mean is not None and shown.outcome != NOT_PLAYED:
            facts |= {"score": mean, "outcome": "won" if self.won[level] else "lost"}
        return SeedsResult(
            **facts,
            first_seed=int(self.results["seed"][own].min()),
            episodes=int(self.played[own].sum()),
            episodes_won=int(self.wins[own].sum()),
            mean_score=mean,
            standard_error=error,
            by_mean=self.winning_mean is not None,
        )


def graded(
    agent: Agent,
    patience: int,
    cases: Sequence[Case],
    results: Results,
    fitness: Fitness,
    first_copy: int = NEVER,
) -> Standing:
    """An episode that wasn't played has a fitness of 0."""
    played, worth = np.flatnonzero(results["outcome"] != Outcome.PLAYING.value), np.zeros(len(cases))
    if len(played):
        worth[played] = fitness([cases[index] for index in played.tolist()], results[played, None])[:, 0]
    return Standing(agent, patience, cases, results, worth, fitness.arena.game.winning_mean, first_copy)


def finished(standing: Standing, fitness: Fitness) -> Standing:
    """With the episodes that were ended as stuck played out, as `run` would, as far as time allows."""
    if not len(stuck := np.flatnonzero(standing.cut_short)):
        return standing
    cases, results = [standing.cases[index] for index in stuck.tolist()], standing.results.copy()
    again = fitness.arena.play(brain_of([standing.agent]), 1, cases, or_until_stopped=True)[:, 0]
    ended = again["outcome"] != Outcome.PLAYING.value
    results[stuck[ended]] = again[ended]
    patience = NEVER if ended.all() else standing.patience
    return graded(standing.agent, patience, standing.cases, results, fitness, standing.first_copy)


def is_long_to_finish(standing: Standing) -> bool:
    """Whether `finished` may take many seconds."""
    return bool(standing.results["time_limit"][standing.cut_short].sum() > _MANY_FRAMES)
