"""The model of a person's timing, and what it makes of a sweep.

A person who means to press in one frame presses in a nearby one. The error follows Student's t with two
degrees of freedom: mostly a frame or three, but with a long tail, so that even a wide window has its risk.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.playtesting.moves.playing import Kind
from gpagents.playtesting.places.graph import PlaceGraph
from gpagents.playtesting.places.player import PLAYING, WON, Arrivals, Player
from gpagents.playtesting.places.sweeps import Lanes, Sweep

SPREAD_SECONDS = 0.042
LOST, _NOT_KNOWN = 2**30, 2**30 - 1
"""Ranks that are worse than any number of jumps."""
_UNSAFE = 0.5
"""The chance of losing after an arrival that needs another move at once."""
_SETBACK = 0.15
"""A miss that only costs another try counts as this much of one that loses."""
_SURE_LOSS = 0.98
"""No move that can work is taken to lose more often."""
_CHANCE_UNITS = 2.0**30
"""Chances are summed as whole numbers of these parts, so that the order of a sum can't change it."""


def chance_below(spreads: Any) -> Any:
    return 0.5 + spreads / (2 * np.sqrt(2 + spreads * spreads))


def risk_of(fatal: Any, setback: Any = 0) -> Any:
    """What adds up along a route: minus the logarithm of the chance to live, and a little for setbacks."""
    return _SETBACK * setback - np.log1p(-np.minimum(fatal, _SURE_LOSS))


@lru_cache(256)
def _chances(leads: int, spread: float) -> NDArray[np.float64]:
    """By the lead meant, the chance of each that is pressed. The first and last columns hold all beyond."""
    bounds = np.arange(leads + 1) - 0.5 - np.arange(leads)[:, None]
    return np.asarray(np.round(np.diff(chance_below(bounds / spread), prepend=0, append=1) * _CHANCE_UNITS))


class Prospect(NamedTuple):
    """Of one arrival or many."""

    rank: Any
    """The fewest jumps from there to the goal, or LOST."""
    frames: Any
    """The fewest from there to the goal."""
    loss: Any
    """The chance that the run is lost there."""


class Prospects:
    """What the graph says of each place, for arrays of arrivals."""

    def __init__(self, graph: PlaceGraph, trapped: set[int]) -> None:
        jumps, self.frames = graph.to_goal(lambda edge: edge.jumps), graph.to_goal(lambda edge: edge.frames)
        places = sorted(jumps.keys() | trapped)
        self._places = np.array(places, np.int64)
        self._ranks = np.array([jumps.get(place, LOST) for place in places])
        self._frames = np.array([self.frames.get(place, 0) for place in places])

    def of(self, ends: Arrivals, otherwise: Prospect) -> Prospect:
        """A place that the graph doesn't know is taken to be as good as `otherwise`."""
        found = self._places[:-1].searchsorted(ends["place"])
        is_known, outcome = self._places[found] == ends["place"], ends["outcome"]
        rank = np.where(is_known, self._ranks[found], otherwise.rank)
        rank = np.where(outcome == PLAYING, rank, LOST * (outcome != WON))
        frames = np.where(is_known, self._frames[found], otherwise.frames) * (outcome != WON)
        return Prospect(rank, frames, np.where(rank == LOST, 1, _UNSAFE * ~ends["is_safe"]))


class Rating(NamedTuple):
    """Of one move or many, for a person who means to make just that move."""

    fatal: Any
    setback: Any
    """The chance of living on, but with more jumps to make than the move would leave."""
    window: Any
    """The frames in a row in which it works. It is infinite if they have no end, either way."""


NO_RISK = Rating(0, 0, np.inf)


class Timing:
    def __init__(self, player: Player, prospects: Prospects) -> None:
        self.player, self.prospects = player, prospects
        self._spread = SPREAD_SECONDS * player.game.frame_rate

    def chances(self, sweep: Sweep) -> NDArray[np.float64]:
        return _chances(sweep.tried.shape[1], self._spread) / _CHANCE_UNITS

    def results(self, sweep: Sweep, lanes: Lanes, here: Prospect, ends: Prospect) -> tuple[Any, Any]:
        """The rank and the loss, by row and by the columns of `chances`."""
        moves, fate = sweep.nearest_before(), self.prospects.of(lanes.ends, here)
        columns = np.column_stack((moves[:, 0], moves, moves[:, -1]))
        rank, loss = ends.rank[columns], ends.loss[columns]
        # Too late, the lane has ended. Too early, a press comes before the move begins, and is lost.
        missed = (np.arange(-1, moves.shape[1] + 1) > lanes.longest_lead[:, None]) & ~lanes.is_open[:, None]
        rank = np.where(missed, np.where(lanes.is_cut, _NOT_KNOWN, fate.rank)[:, None], rank)
        missed[:, 0] = (sweep.rows["kind"] == Kind.PRESS.value) & ~(lanes.is_open & (lanes.longest_lead == 0))
        rank[missed[:, 0], 0] = _NOT_KNOWN
        # What wasn't played is taken to be as deadly as anything in its row.
        beyond = np.where(lanes.is_cut, loss.max(1), fate.loss)
        loss = np.where(missed, beyond[:, None], loss)
        loss[missed[:, 0], 0] = loss.max(1)[missed[:, 0]]
        return rank, loss

    def rate(
        self, sweep: Sweep, lanes: Lanes, here: Prospect, ends: Prospect, chosen: NDArray[np.intp]
    ) -> Rating:
        """Of the chosen moves of a sweep, whose arrivals have the prospects `ends`."""
        rank, loss = self.results(sweep, lanes, here, ends)
        rows, leads = sweep.row_of[chosen], sweep.moves["lead"][chosen]
        chances = _chances(sweep.tried.shape[1], self._spread)
        fails = rank[rows] > ends.rank[chosen, None]
        fatal = (loss @ chances.T)[rows, leads] / _CHANCE_UNITS
        setback = np.einsum("ij,ij->i", fails & (rank != LOST)[rows], chances[leads]) / _CHANCE_UNITS
        is_later = np.arange(-1, rank.shape[1] - 1) > leads[:, None]
        later, earlier = fails & is_later, (fails & ~is_later)[:, ::-1]
        window = later.argmax(1) + earlier.argmax(1) - rank.shape[1]
        return Rating(fatal, setback, np.where(later.any(1) & earlier.any(1), window, np.inf))

    def chance_of_delay(self, frames: int) -> float:
        """That a press comes later than that."""
        return float(chance_below(-frames / self._spread))

    def chances_of(self, delays: NDArray[np.int64]) -> NDArray[np.float64]:
        """Each delay stands for those that are nearer to it than to the next."""
        return np.asarray(
            np.diff(chance_below((delays[1:] + delays[:-1]) / 2 / self._spread), prepend=0, append=1)
        )

    def rate_moments(self, delays: NDArray[np.int64], ends: Prospect) -> Rating:
        """`delays` rise, with 0 in the middle. Only what goes worse than at that one counts."""
        middle, chances = len(delays) // 2, self.chances_of(delays)
        fails, halfway = ends.rank > ends.rank[middle], (delays[1:] + delays[:-1]) / 2
        earlier, later = np.flatnonzero(fails[:middle]), np.flatnonzero(fails[middle:])
        window = (
            halfway[middle + later[0] - 1] - halfway[earlier[-1]] if len(earlier) and len(later) else np.inf
        )
        fatal = (chances * np.maximum(ends.loss - ends.loss[middle], 0)).sum()
        return Rating(float(fatal), float(chances[fails & (ends.rank != LOST)].sum()), window)
