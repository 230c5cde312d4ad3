"""Measures one move of a route frame by frame: its window, and each way in which a person may miss it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.playtesting.moves.playing import Arrival, Kind, Move
from gpagents.playtesting.places.player import Arrivals, Node, as_moves, joined
from gpagents.playtesting.places.repertoire import LONGEST_WALK, Repertoire
from gpagents.playtesting.places.sweeps import Sweep, lanes_of
from gpagents.playtesting.places.timing import LOST, NO_RISK, Prospect, Rating, Timing, risk_of

OnLoss = Callable[[Arrivals, NDArray[np.float64]], None]
"""Is given arrivals that lose, and the chance of each."""

_REACH = 60
"""A press is tried up to so many frames earlier and later than planned."""
_SHORTEST_WAIT = 15


def _both_ways(*delays: int) -> NDArray[np.int64]:
    return np.array([*(-delay for delay in delays[::-1]), 0, *delays])


_FEW_DELAYS = _both_ways(4, 10, 18, 32)
_DELAYS = _both_ways(1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 22, 27, 32, 40, 50)
_ALL_DELAYS = _both_ways(*range(1, 2 * _REACH))


class Measure(NamedTuple):
    rating: Rating
    at: Arrival
    """Where the player stands before the move's press, if that was asked for, or else before the move."""


def _with_whole_run_up(node: Node) -> tuple[Node, Move]:
    """The same move, from as far back along its lane as the route came."""
    assert node.parent
    start, move = node.parent, node.move
    while start.parent and not move.wait and move.lead < _REACH and start.move.kind == Kind.WALK:
        if start.end.took_off or start.end.held != move.lane:
            break
        walked = start.end.frame - start.parent.end.frame - start.move.wait
        start, move = start.parent, move._replace(lead=move.lead + walked, wait=start.move.wait)
    return start, move


class Measurer:
    """With `on_loss`, it also finds what only a report needs."""

    def __init__(self, timing: Timing, repertoire: Repertoire, on_loss: OnLoss | None = None) -> None:
        self._timing, self._player, self._repertoire, self._on_loss = (
            timing,
            timing.player,
            repertoire,
            on_loss,
        )

    def measure(self, node: Node, prospect: Prospect) -> Measure:
        """Of the move that led to `node`, whose prospect is given."""
        assert node.parent
        kind, at = node.move.kind, node.parent.end
        if kind == Kind.EXACT:
            return Measure(NO_RISK, at)
        ratings = [self._moment(node, prospect)]
        if kind == Kind.WALK:
            ratings.append(Rating(prospect.loss, 0, np.inf))
        elif node.move.lane in self._repertoire.long_walks:
            rating, at = self._press(node, prospect)
            ratings += [rating, self._landing(node, prospect)]
        fatal = 1 - float(np.prod([1 - each.fatal for each in ratings]))
        return Measure(
            Rating(fatal, sum(each.setback for each in ratings), min(each.window for each in ratings)), at
        )

    def _walk(self, node: Node, lane: int, wait: int = 0) -> Arrivals:
        return self._player.play(node, as_moves([Move(*self._repertoire.long_walks[lane], wait=wait)]))

    def _press(self, node: Node, here: Prospect) -> tuple[Rating, Arrival]:
        """The press comes early or late, and the rest of the manoeuvre keeps its timing."""
        timing, (start, move) = self._timing, _with_whole_run_up(node)
        lanes = lanes_of(self._walk(start, move.lane, move.wait), start.end.frame + move.wait)
        if lanes.longest_lead[0] > (last := min(move.lead + _REACH, LONGEST_WALK)):
            lanes = lanes.cut(np.array([True]), last)
        sweep = Sweep(self._player, start, as_moves([move]), int(lanes.longest_lead[0]) + 1)
        sweep.play(np.ones(sweep.tried.shape, bool))
        meant, ends = min(move.lead, len(sweep.moves) - 1), timing.prospects.of(sweep.ends, here)
        fails = ends.rank > ends.rank[meant]
        # The planner tried only some leads. A person aims at the best one of the same window.
        window = np.flatnonzero((np.cumsum(fails) == fails[:meant].sum()) & ~fails)
        rating = timing.rate(sweep, lanes, here, ends, window)
        best, at = int(risk_of(rating.fatal, rating.setback).argmin()), start.end
        if self._on_loss:
            chances = timing.chances(sweep)[window[best]] * (
                timing.results(sweep, lanes, here, ends)[1][0] == 1
            )
            losers = joined(sweep.ends[ends.rank == LOST], lanes.ends)
            last_end = (
                lanes.ends if timing.prospects.of(lanes.ends, here).rank[0] == LOST else losers[-2:][:1]
            )
            self._on_loss(joined(losers[:1], sweep.ends, last_end), chances)
            lead = min(int(window[best]), int(lanes.edge[0]))
            at = self._player.follow(start, Move(Kind.EXACT, 0, 0, move.lane, lead, move.wait)).end
        frames = rating.window[window.searchsorted(meant)]
        return Rating(float(rating.fatal[best]), float(rating.setback[best]), float(frames)), at

    def _landing(self, node: Node, here: Prospect) -> Rating:
        """The player lands too far or is slow to stop, which loses the sooner the less room there is."""
        lane = node.move.lane & self._repertoire.steering
        if not (lane and node.end.took_off and node.end.stands and here.frames):
            return NO_RISK
        end = self._walk(node, lane)
        if self._timing.prospects.of(end, here).rank[0] != LOST:
            return NO_RISK
        room = int(end["took_off"][0] or end["frame"][0]) - node.end.frame
        chance = self._timing.chance_of_delay(room)
        if self._on_loss:
            self._on_loss(end, np.array([chance]))
        return Rating(chance, 0, np.inf)

    def _moment(self, node: Node, here: Prospect) -> Rating:
        """The player sets out early or late, which matters where something moves."""
        timing = self._timing
        if (timing.prospects.of(self._delayed(node, _FEW_DELAYS), here).rank <= here.rank).all():
            return NO_RISK
        ends = timing.prospects.of(arrivals := self._delayed(node, _DELAYS), here)
        rating = timing.rate_moments(_DELAYS, ends)
        if self._on_loss:
            self._on_loss(arrivals, timing.chances_of(_DELAYS) * (ends.rank == LOST))
            if rating.window < np.inf:
                every = timing.prospects.of(self._delayed(node, _ALL_DELAYS), here)
                rating = rating._replace(window=timing.rate_moments(_ALL_DELAYS, every).window)
        return rating

    def _delayed(self, node: Node, delays: NDArray[np.int64]) -> Arrivals:
        """A move that begins with a wait really waits longer. For any other, the game's clock is changed."""
        assert node.parent
        moves = as_moves([node.move] * len(delays))
        if node.move.wait:
            moves["wait"] = np.maximum(node.move.wait + delays, min(node.move.wait, _SHORTEST_WAIT))
        else:
            moves["clock"] = delays
        return self._player.play(node.parent, moves)
