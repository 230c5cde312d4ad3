"""Playing a Gymnasium environment, whose steps the rollout loop asks of Python as it goes."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.rollout import Start
from gpagents.engine.runner import NO_TRAIL, EpisodeRunner, Results, Snapshot, Stopped, Trail
from gpagents.games.gym.fleet import fleet_of
from gpagents.games.gym.world import CUT_SHORT, World
from gpagents.games.state import Outcome


class GymRunner(EpisodeRunner):
    def play(
        self,
        results: Results,
        start: Start | Snapshot = Start.RESET,
        trail: Trail = NO_TRAIL,
        counter: NDArray[np.int64] | None = None,
    ) -> None:
        """A world has one environment, so only one thread may play on it at a time."""
        w, seeds = cast(World, self.world), set(results["seed"].tolist()) if start is Start.RESET else ()
        try:
            with fleet_of(w).serving(w, seeds, self.should_stop):
                super().play(results, start, trail, counter)
        finally:
            cut_short = results["outcome"] == CUT_SHORT
            results["outcome"][cut_short] = Outcome.PLAYING
            # The frame whose step wasn't taken doesn't count.
            results["frames"][cut_short] = np.maximum(results["frames"][cut_short] - 1, 0)
            if w.s.outcome == CUT_SHORT:
                w.s.outcome, w.s.frame = Outcome.PLAYING, max(w.s.frame - 1, 0)
        if cut_short.any():
            raise Stopped
