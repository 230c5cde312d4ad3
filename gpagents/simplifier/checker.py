"""Decides whether a changed agent is still as good as the one that was given."""

from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.brains import Brain
from gpagents.engine.runner import Results, frames_spent
from gpagents.evolution.judging import Judge
from gpagents.evolution.standing import WIN_MARGIN, Standing
from gpagents.games.state import Outcome

Change = TypeVar("Change", bound=Sized)
"""A program's tokens, or a network's genes."""

_FRAMES_A_TOKEN = 3
_FRAMES_A_PROGRAM = 150
"""What making and linking a program costs, in frames."""
_FRAMES_A_LEVEL = 100_000
"""What preparing a level costs, where there are too many to stay prepared."""
_DEAREST_FRAME = 70
"""A slow game's frames count for no more than this, or a budget wouldn't cover a few trials."""
_FIRST_CASES = 3
_HEATS = (2, 8, 24, 72)
"""Where the mean score counts: after so many cases, a change that is clearly behind plays no further."""
_SLIGHT, _DOUBT = 0.001, 0.01
"""Shares of the mean score: how far it may fall on the cases played, and how far with two standard errors."""


class ChangeChecker(Generic[Change]):
    """A change must keep every win. With shaped fitness, or with no level won, it must keep mean fitness too.

    Where a game goes by the mean score, a change must keep that, so clearly that other seeds will show it.
    """

    def __init__(self, original: Standing, judge: Judge, pack: Callable[[Sequence[Change]], Brain]) -> None:
        self._original, self._judge, self._pack = original, judge, pack
        self._by_mean = by_mean = judge.arena.game.winning_mean is not None
        self.last_trial: Standing | None = None
        """Where the mean score counts: the record of the last change that passed."""
        won = (original.results["outcome"] == Outcome.WON.value) & (not by_mean)
        self._keeps_fitness = judge.fitness.shaped or by_mean or not original.solved
        self._wins = np.flatnonzero(won).tolist()
        """The cases to win again. One that a change loses moves to the front, to reject the next sooner."""
        self.work = 0
        """The effort spent so far. It is counted in frames, so that it is the same on every machine."""
        self._patience = original.patience
        if by_mean:
            return
        # Ending stuck episodes early is far quicker, but only fair if the original never looks stuck.
        cut_short = judge.try_agent(original.agent, 0) if original.patience else original
        kept = won if original.solved else ...
        is_fair = (cut_short.fitness >= original.fitness)[kept].all()
        self._patience = (
            0 if is_fair else min(original.patience, 2 * int(original.results["frames"][kept].max()))
        )

    def _play(self, changes: Sequence[Change], picked: NDArray[np.int64]) -> Results:
        judge, brain = self._judge, self._pack(changes)
        results = judge.arena.play(brain, len(changes), [judge.cases[at] for at in picked], self._patience)
        self.work += int(frames_spent(results).sum()) * min(judge.arena.game.frame_cost, _DEAREST_FRAME)
        self.work += _FRAMES_A_TOKEN * sum(map(len, changes))
        self.work += _FRAMES_A_PROGRAM * (len(changes) + len(picked))
        levels = len({judge.cases[at].level for at in picked})
        self.work += _FRAMES_A_LEVEL * levels * (levels > judge.arena.room)
        return results

    def _winners(self, changes: Sequence[Change], among: list[int], cases: list[int]) -> list[int]:
        if not among or not cases:
            return among
        picked = np.sort(cases)
        won = self._play([changes[at] for at in among], picked)["outcome"] == Outcome.WON.value
        if not won.all():
            self._wins.remove(hardest := int(picked[won.sum(1).argmin()]))
            self._wins.insert(0, hardest)
        return [at for at, all_won in zip(among, won.all(0), strict=True) if all_won]

    def _fit_enough(self, results: Results) -> bool:
        tried = self._judge.standing(self._original.agent, results, self._patience)
        if self._original.wins_all_levels and not self._judge.fitness.shaped:
            return tried.wins_all_levels
        kept_levels = (tried.won >= self._original.won).all()
        return bool(kept_levels and tried.fitness.mean() >= self._original.fitness.mean() - 1e-9)

    def _promising(self, changes: Sequence[Change], among: list[int]) -> list[int]:
        """The changes whose fitness on a few cases isn't clearly below the original's."""
        judge, subset = self._judge, self._judge.heats[0][:8]
        results = self._play([changes[at] for at in among], subset)
        leads = (
            judge.fitness([judge.cases[at] for at in subset], results) - self._original.fitness[subset, None]
        )
        upper_bounds = leads.mean(0) + leads.std(0) * (len(subset) < len(judge.cases))
        return [at for at, bound in zip(among, upper_bounds, strict=True) if bound >= -1e-9]

    def _keeps_mean(self, change: Change) -> Standing | None:
        original, judge = self._original, self._judge
        before = original.fitness if judge.fitness.shaped else original.results["score"]
        results, leads = original.results.copy(), np.zeros(0)
        scale = abs(before.mean())
        for heat in filter(len, map(np.sort, np.split(np.concatenate(judge.heats), _HEATS))):
            results[heat] = self._play([change], heat)[:, 0]
            tried = judge.standing(original.agent, results, self._patience)
            after = tried.fitness if judge.fitness.shaped else results["score"]
            leads = np.concatenate([leads, (after - before)[heat]])
            margin = WIN_MARGIN * leads.std() / np.sqrt(max(1, len(leads) - 1))
            if leads.mean() + margin < -_SLIGHT * scale:
                return None
        is_kept = leads.mean() >= -_SLIGHT * scale and leads.mean() - margin >= -_DOUBT * scale
        return tried if is_kept and (tried.won >= original.won).all() else None

    def passing(self, changes: Sequence[Change]) -> Iterator[int]:
        """The indices of the changes that are good enough, in order. Expensive checks run lazily."""
        if self._by_mean:
            for at, change in enumerate(changes):
                if tried := self._keeps_mean(change):
                    self.last_trial = tried
                    yield at
            return
        wins, among = list(self._wins), list(range(len(changes)))
        for subset in (wins[:_FIRST_CASES], wins[_FIRST_CASES:16]):
            among = self._winners(changes, among, subset)
        if among and self._keeps_fitness:
            among = self._promising(changes, among)
        for at in among:
            if not all(self._winners(changes, [at], subset) for subset in (wins[16:64], wins[64:])):
                continue
            everything = np.arange(len(self._judge.cases))
            if not self._keeps_fitness or self._fit_enough(self._play([changes[at]], everything)[:, 0]):
                yield at
