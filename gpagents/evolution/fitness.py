"""What an episode is worth: weighted terms, or the user's own function."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Arena, Case
from gpagents.engine.outcomes import EpisodeResult, describe
from gpagents.engine.runner import Results
from gpagents.errors import InputError, suggest
from gpagents.games.contract import Term
from gpagents.games.state import Outcome

FitnessFunction = Callable[[EpisodeResult], float]

COMMON_TERMS = (
    Term("progress", "The way made towards a win, from 0 to 1.", 1),
    Term("win", "1 for a win.", 1),
    Term("time", "For a win, the share of the time limit that was left."),
    Term("stuck", "1 for an episode that stands still or runs out of time."),
    Term("score", "The game's own count."),
)


class Fitness:
    def __init__(
        self, arena: Arena, weights: Mapping[str, float], function: FitnessFunction | None = None
    ) -> None:
        self.arena, self._function = arena, function
        self.shaped = bool(weights or function)
        """Whether the user cares for more than a win."""
        self._weights = {term.name: term.weight for term in (*COMMON_TERMS, *arena.game.terms)}
        if arena.game.winning_mean is not None:
            # A reward for each lucky episode would pull search away from the best mean.
            self._weights.update(win=0, progress=0, score=not any(term.weight for term in arena.game.terms))
        for place, given in (("the game's `weights`", arena.game.hints.weights), ("--weight", weights)):
            for name in sorted(given.keys() - self._weights.keys()):
                cause = f"{arena.game.name} has no fitness term `{name}`"
                raise InputError(place, cause, suggest(name, self._weights))
            self._weights.update(given)

    def __call__(self, cases: Sequence[Case], results: Results) -> NDArray[np.float64]:
        """The fitness of each of `results[case, agent]`."""
        if self._function:
            return np.array(
                [[self._ask_user(case, one) for one in row] for case, row in zip(cases, results, strict=True)]
            )
        weights, won = self._weights, results["outcome"] == Outcome.WON.value
        fitness: NDArray[np.float64] = weights["progress"] * results["progress"] + weights["win"] * won
        if weights["time"]:
            fitness += weights["time"] * won * (1 - results["frames"] / results["time_limit"])
        if weights["stuck"]:
            fitness += weights["stuck"] * np.isin(results["outcome"], (Outcome.STUCK, Outcome.TIMEOUT))
        if weights["score"]:
            fitness += weights["score"] * results["score"]
        for index, term in enumerate(self.arena.game.terms):
            if weights[term.name]:
                fitness += weights[term.name] * results["tally"][..., index]
        return fitness

    def _ask_user(self, case: Case, result: object) -> float:
        assert self._function
        value = self._function(describe(self.arena.game, self.arena.levels[case.level], result))
        if not isinstance(value, int | float | np.number) or not math.isfinite(value):
            raise InputError("fitness", f"the function returned {value!r}", "Return a finite number.")
        return float(value)
