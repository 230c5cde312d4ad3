"""Chooses a wording for each move of a route: first those that read best, then those that slips spare."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Case
from gpagents.engine.runner import Results
from gpagents.evolution.seeds import BREEDING
from gpagents.games.state import Outcome
from gpagents.simplifier.landmarks.moves import Move, pieces_of
from gpagents.simplifier.landmarks.trials import RouteTrials
from gpagents.simplifier.landmarks.waits import Waits, Wording

_ROUNDING_FRAMES = 3_000_000
_SHIFTS = {0: 5, -1: 2, -2: 2, 1: 2, -3: 1, 2: 2, -4: 1, 4: 1}
"""By how many frames a move's end may shift, and how many wordings are tried for each."""
_SEEDS, _SCREENING_SEEDS, _FINALISTS = 96, 6, 5
_SUSPECTS = range(-2, 3)
"""The moves that may be to blame for a loss, counted from the last one that made progress."""
_GAIN, _GAIN_A_COST = 0.002, 0.003
"""The mean score that a change must gain, and what it must gain besides to read worse."""


def _scores(results: Results) -> NDArray[np.float64]:
    """Progress counts as well as wins, or mending one of several weak spots would gain nothing."""
    return np.asarray((results["progress"] + (results["outcome"] == Outcome.WON.value)) / 2)


class Nudger:
    def __init__(self, waits: Waits, trials: RouteTrials) -> None:
        self._waits, self._trials = waits, trials
        self._chosen = [waits.of(index)[0] for index in range(len(waits.starts) - 1)]
        self._wordings = cache(self._near)

    @property
    def moves(self) -> list[Move]:
        return self._with(0, self._chosen[0])

    def _near(self, index: int) -> list[Wording]:
        near = chain(*(self._waits.of(index, shift)[:most] for shift, most in _SHIFTS.items()))
        return sorted(near, key=lambda one: one.cost)

    def _with(self, index: int, wording: Wording) -> list[Move]:
        chosen = [*self._chosen[:index], wording, *self._chosen[index + 1 :]]
        return [move for one in chosen for move in one.moves]

    def round(self) -> None:
        """Give each move the wording that reads best of those, a few frames off, that still win."""
        last = self._trials.work + _ROUNDING_FRAMES
        for index in reversed(range(len(self._chosen))):
            if self._trials.work >= last:
                return
            better = [one for one in self._wordings(index) if one.cost < self._chosen[index].cost]
            for winner in self._trials.winners([self._with(index, one) for one in better])[:1]:
                self._chosen[index] = better[winner]

    def _sites(self, results: Results) -> NDArray[np.int64]:
        """For each episode, the move in which it last made progress, or -1 for a win."""
        sizes = map(len, pieces_of(self.moves, self._trials.route.language))
        owners = [0, *(index for index, one in enumerate(self._chosen) for _ in one.moves)]
        pieces = np.searchsorted(list(accumulate(sizes)), results["best_position"], "right")
        return np.where(results["outcome"] == Outcome.WON.value, -1, np.take(owners, pieces, mode="clip"))

    def steady(self, slip: float, frames: int) -> None:
        """Reword the moves where most episodes with slips are lost, until none is or the frames are spent."""
        trials, last = self._trials, self._trials.work + frames
        # Slips follow the seed, and the route of a level that varies is for one seed alone.
        if not frames or trials.arena.world(trials.case.level).rules.varies:
            return
        cases = [trials.case._replace(seed=seed, slip=slip) for seed in BREEDING[:_SEEDS]]
        results, hopeless = trials.play([self.moves], cases)[:, 0], {-1}
        while trials.work < last:
            sites = self._sites(results)
            if not (counts := Counter(site for site in sites.tolist() if site not in hopeless)):
                return
            site = counts.most_common(1)[0][0]
            edits = self._promising(site, [cases[at] for at in np.flatnonzero(sites == site)])
            hopeless.add(site)
            if not edits:
                continue
            tried = trials.play([self._with(*edit) for edit in edits], cases)
            costs = np.array([wording.cost - self._chosen[index].cost for index, wording in edits])
            gains = _scores(tried).mean(axis=0) - _scores(results).mean() - _GAIN_A_COST * costs.clip(0)
            if gains[best := int(gains.argmax())] > _GAIN:
                index, self._chosen[index] = edits[best]
                results = tried[:, best]
                hopeless -= {site + step for step in _SUSPECTS} - {-1}

    def _promising(self, site: int, lost: Sequence[Case]) -> list[tuple[int, Wording]]:
        """The edits that win without slips, and get furthest in some of the episodes lost at this move."""
        trials, starts = self._trials, self._waits.starts
        edits = [
            (index, wording)
            for index in (site + step for step in _SUSPECTS)
            for wording in (self._wordings(index) if 0 <= index < len(self._chosen) else ())
            if wording.moves != self._chosen[index].moves
        ]
        edits = [edits[at] for at in trials.winners([self._with(*edit) for edit in edits])]
        if not edits:
            return []
        horizon = starts[min(site + _SUSPECTS.stop, len(starts) - 1)] * trials.route.decide_every
        results = trials.play([self._with(*edit) for edit in edits], lost[:_SCREENING_SEEDS], horizon)
        # Episodes that are cut off at the horizon differ a little in progress, and that means nothing.
        survives = np.isin(results["outcome"], [Outcome.PLAYING.value, Outcome.WON.value])
        merits = (survives + results["progress"]).mean(axis=0) - 0.02 * np.array(
            [one.cost for _, one in edits]
        )
        return [edits[at] for at in np.argsort(-merits, kind="stable")[:_FINALISTS]]
