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

    def readings_so_far(self) -> NDArray[np.float64]:
        """`[frame, sensor]`, from the start of the episode that was played last to where it stands."""
        w = cast(World, self.world)
        sources = np.asarray(w.sources)
        numbers = w.observations[fleet_of(w).path(w, int(w.s.node))][:, sources["element"]]
        with np.errstate(all="ignore"):
            parts = numbers // sources["divisor"] % sources["modulus"]
        readings: NDArray[np.float64] = np.select(
            [sources["divisor"] > 0, sources["is_flag"]], [parts, numbers == sources["state"]], numbers
        )
        return readings
