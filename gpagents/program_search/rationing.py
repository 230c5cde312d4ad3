"""How the tuner spends its frames: on how many episodes, on which, and how long each may be.

The first candidate is the middle of the tuner's distribution. It always plays its episodes to the end.
"""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import numpy as np

from gpagents.engine.arena import Case
from gpagents.evolution.method import Scores
from gpagents.evolution.state import Count, Finite
from gpagents.games.state import NEVER, Outcome
from gpagents.program_search.shapes import Vector

_MOST_EPISODES = 16
_NOISY, _CLEAR, _EPISODE_STEP = 0.3, 0.6, 1.15
"""Candidates get more episodes while less than `_NOISY` of the variance of their means is real."""
_SMOOTHING = 0.3
_HARD_PLAYED, _HARD_KEPT, _SELDOM = 2, 12, 0.5
_SURVIVAL = 0.99
"""Where fitness and the length of an episode correlate like this, the task is to survive."""
_SHORTEST_SHARE = 0.1
"""Of the time limit."""


@dataclass
class Ration:
    episodes: Annotated[float, msgspec.Meta(ge=1, le=_MOST_EPISODES)] = 2
    horizon: Annotated[int, msgspec.Meta(ge=1, le=NEVER)] = NEVER
    """The most frames of an episode."""
    expected: Finite | None = None
    """The fitness that the middle has had of late."""
    lost_share: Finite = 1
    """Of the middle's episodes of late."""
    hard_cases: list[Case] = field(default_factory=list)
    """Those that the middle lost when it seldom did, the next first. New seeds seldom show such faults."""
    turn: Count = 0

    @property
    def cases_again(self) -> list[Case]:
        return self.hard_cases[:_HARD_PLAYED]

    def learn_from(self, scores: Scores) -> None:
        """`scores` are of newly drawn cases, and then of `cases_again`."""
        drawn = len(scores.cases) - len(self.cases_again)
        latest = float(scores.fitness[:drawn, 0].mean())
        expected = latest if self.expected is None else self.expected
        self.expected = expected + _SMOOTHING * (latest - expected)
        if not scores.repeats:
            self._adapt_episodes(scores.fitness[:drawn, 1:])
            self._adapt_horizon(scores)
            self._note_losses(scores, drawn)

    def _adapt_episodes(self, fitness: Vector) -> None:
        """One episode can't show how noisy it is, so then the count creeps up to look again."""
        cases, means = len(fitness), fitness.mean(0)
        change = _EPISODE_STEP**0.2
        if cases > 1 and means.var() > 0:
            leftover = fitness - means - fitness.mean(1, keepdims=True) + fitness.mean()
            real = 1 - (leftover**2).mean() / (cases - 1) / means.var()
            change = _EPISODE_STEP ** (int(real < _NOISY) - int(real > _CLEAR))
        self.episodes = min(max(self.episodes * change, 1), _MOST_EPISODES)

    def _adapt_horizon(self, scores: Scores) -> None:
        """Where the task is to survive, an episode that outlasts the usual failure by far shows no more."""
        frames, fitness = scores.results["frames"], scores.fitness
        if not (frames.std() > 0 and fitness.std() > 0) or (
            np.corrcoef(frames.ravel(), fitness.ravel())[0, 1] < _SURVIVAL
        ):
            self.horizon = NEVER
            return
        limit = int(scores.results["time_limit"].max())
        failed = scores.results["outcome"] == Outcome.LOST.value
        usual = np.median(frames[failed]) if failed.any() else self.horizon / 2
        # The middle shows the failures that come late.
        late = frames[:, 0][failed[:, 0]].max(initial=0)
        self.horizon = int(min(limit, max(1, _SHORTEST_SHARE * limit, 3 * usual, 1.5 * late)))

    def _note_losses(self, scores: Scores, drawn: int) -> None:
        lost = scores.results["outcome"][:, 0] == Outcome.LOST.value
        if self.lost_share < _SELDOM:
            self.turn += 1
            played, waiting = self.cases_again, self.hard_cases[_HARD_PLAYED:]
            again = [case for case, is_lost in zip(scores.cases, lost, strict=True) if is_lost]
            # One that is lost again goes first only every other time, as perhaps nobody can win it.
            first = [case for case in again if self.turn % 2 or case not in played]
            self.hard_cases = list(dict.fromkeys([*first, *waiting, *played]))[:_HARD_KEPT]
        self.lost_share += _SMOOTHING * (float(lost[:drawn].mean()) - self.lost_share)
