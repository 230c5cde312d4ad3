"""Finds the route of a person who knows how loose their timing is, by a best-first search over real states.

The graph's edges may join states that no run joins, such as one before an enemy has come and one after it has
gone. So here the graph only says how good an arrival is, and every move is played from where the last ended.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from gpagents.playtesting.moves.playing import Kind, Move
from gpagents.playtesting.places.exploring import Terrain
from gpagents.playtesting.places.player import WON, Moves, Node, as_moves, best_of_each, joined, unpacked
from gpagents.playtesting.places.repertoire import STEP_FRAMES
from gpagents.playtesting.places.sweeps import Lanes, Sweep, first_leads
from gpagents.playtesting.places.timing import LOST, Prospect, Rating, Timing, chance_below, risk_of

Cost = Callable[[Rating], Any]

_DELAYS = np.array([-32, -16, -8, -3, 0, 3, 8, 16, 32])
_WAITS = (30, 60, 95, 135, 180, 240, 300, 370, 440, 520)
_WAITING_AREA = 4
"""In cells. One state in each such square is tried after each wait."""
_IMPATIENCE = 3e-4
"""A wait is tried only once the routes without it have cost this much more for each of its frames."""
_EFFORT_A_FRAME, _EFFORT_A_PHASE = 2e-6, 2e-5
"""Of equally safe routes, these prefer the quick and simple one."""
_FAR_BEHIND, _BEHIND = 150, 50
"""In frames from the furthest state. No wait is tried far behind, and nothing behind once work runs short."""
_WORK, _WORK_A_FRAME = 10_000_000, 12_000
_NEAR = 8
"""In cells: a known run's manoeuvre is tried from this far around where it began."""
_MOST_BORROWED = 6
_SLOWNESS = 0.1
"""The spread of the share by which a person takes longer than planned."""


def safest(rating: Rating) -> Any:
    return risk_of(rating.fatal, rating.setback)


def widest(rating: Rating) -> Any:
    """So steep that a route's tightest window outweighs all its others."""
    return 1e-3 * safest(rating) + 1e-1 * (50 / rating.window) ** 8


_UNPLANNED_FLIGHT, _UNPLANNED_WALK = Rating(0.98, 1, 0.9), Rating(0.25, 0, 3)
"""What it costs to follow a known run, as a last resort, where the repertoire gets no further."""


def chance_of_being_late(frames: Any, limit: int) -> Any:
    return chance_below((1 - limit / np.maximum(frames, 1)) / _SLOWNESS)


@dataclass(slots=True)
class Step:
    """A route's last move. `node` goes on from the step before, unless the route has just joined a known run."""

    before: "Step | None"
    node: Node
    prospect: Prospect
    cost: float = 0
    frames: int = 0
    is_checked: bool = True
    """Whether `cost` includes the risk of setting out at another moment."""
    wait: int = 0
    """In the queue, a step with a wait stands for the moves that begin with that wait."""

    def route(self) -> list["Step"]:
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]


class Planner:
    """`runs` are the legs of known wins. The route is the cheapest that is found by `cost`."""

    def __init__(self, terrain: Terrain, timing: Timing, runs: Sequence[Sequence[Node]], cost: Cost) -> None:
        self._terrain, self._timing, self._cost = terrain, timing, cost
        self._player, self._repertoire = timing.player, terrain.repertoire
        self._queue: list[tuple[float, int, Step]] = []
        self._serial = count()
        self._done: set[object] = set()
        self._start = runs[0][0]
        legs = [leg for run in runs for leg in run[1:]]
        self._legs_from: dict[int, list[Node]] = {}
        self._leg_after = {leg.parent: leg for leg in legs}
        for leg in legs:
            assert leg.parent
            self._legs_from.setdefault(leg.parent.end.place, []).append(leg)
        flights = [leg for leg in legs if leg.move.kind == Kind.PRESS and leg.move.phases > 2 and leg.parent]
        self._flights = [leg.move for leg in flights]
        self._take_offs = np.array(
            [self._player.cell(leg.parent.end) for leg in flights if leg.parent]
        ).reshape(-1, 3)

    def plan(self) -> Step | None:
        """None if it is stopped."""
        player, start = self._player, self._start
        total = self._timing.prospects.frames.get(start.end.place, 0)
        first = Step(None, start, self._prospect(start, Prospect(0, total, 0)))
        self._push(first)
        least_left, began = total, player.work
        while self._queue and not self._terrain.stop.is_set():
            step = heapq.heappop(self._queue)[-1]
            is_leg = step.node in self._leg_after
            behind = step.prospect.frames - least_left
            is_short_of_work = player.work - began > _WORK + _WORK_A_FRAME * (total - least_left)
            is_dropped = behind > (_BEHIND if is_short_of_work else _FAR_BEHIND if step.wait else np.inf)
            is_new = not is_dropped and self._state(step) not in self._done
            if is_new and not step.is_checked and self._check(step):
                continue
            if step.node.end.outcome == WON and is_new:
                return step
            if (is_new or is_leg) and not step.wait:
                self._offer_legs(step)
            if is_new:
                least_left = min(least_left, step.prospect.frames)
                self._expand(step)
        return None

    def _state(self, step: Step) -> object:
        end = step.node.end
        if step.wait:
            return step.wait, step.prospect.rank, *(axis // _WAITING_AREA for axis in self._player.cell(end))
        return end.place, end.held & self._repertoire.lasting, end.is_safe, end.outcome

    def _prospect(self, node: Node, otherwise: Prospect) -> Prospect:
        return Prospect(*(column.item() for column in self._timing.prospects.of(node.arrivals, otherwise)))

    def _priority(self, cost: Any, frames: Any, frames_left: Any) -> Any:
        limit = self._player.time_limit
        lateness = risk_of(chance_of_being_late(frames + frames_left, limit))
        # No window is wide enough to make up for running out of time.
        overtime = np.maximum(frames + frames_left - limit, 0) * (1e14 if self._cost is widest else 0)
        return cost + lateness + overtime + 1.5 * _EFFORT_A_FRAME * frames_left

    def _push(self, step: Step) -> None:
        priority = self._priority(step.cost, step.frames, step.prospect.frames) + _IMPATIENCE * step.wait
        heapq.heappush(self._queue, (float(priority), next(self._serial), step))

    def _check(self, step: Step) -> bool:
        """Returns whether that made the step cost more, so that it has gone back into the queue."""
        timing, step.is_checked = self._timing, True
        ends = timing.prospects.of(timing.try_moments(step.node, _DELAYS), step.prospect)
        if (ends.rank <= step.prospect.rank).all():
            return False
        step.cost += float(self._cost(timing.rate_moments(_DELAYS, ends)))
        self._push(step)
        return True

    def _offer_legs(self, step: Step) -> None:
        for leg in self._legs_from.get(step.node.end.place, ()):
            if leg not in self._done and leg.parent:
                self._done.add(leg)
                rating = _UNPLANNED_FLIGHT if leg.move.kind == Kind.PRESS else _UNPLANNED_WALK
                frames = step.frames + leg.end.frame - leg.parent.end.frame
                self._push(
                    Step(
                        step, leg, self._prospect(leg, step.prospect), step.cost + self._cost(rating), frames
                    )
                )

    def _rows(self, node: Node) -> tuple[Moves, Any, Any]:
        """The repertoire's, and the manoeuvres that known runs made nearby. With each, its lane and `is_longest`."""
        repertoire = self._repertoire
        distances = np.abs(self._take_offs - self._player.cell(node.end)).max(1, initial=0)
        near = np.flatnonzero(distances <= _NEAR)
        if not len(near):
            return repertoire.rows, repertoire.lane_of_row, repertoire.is_longest
        near = near[np.argsort(distances[near], kind="stable")[:_MOST_BORROWED]]
        borrowed = as_moves(
            Move(*move[:3], lane=lane)
            for move in map(self._flights.__getitem__, near.tolist())
            for lane in repertoire.lanes_towards(move)
        )
        rows = joined(repertoire.rows, borrowed)
        lanes = np.append(
            repertoire.lane_of_row, [repertoire.lanes.index(each) for each in borrowed["lane"].tolist()]
        ).astype(np.intp)
        order = np.argsort(lanes, kind="stable")
        return (
            rows[order],
            lanes[order],
            np.append(repertoire.is_longest, np.zeros(len(borrowed), bool))[order],
        )

    def _expand(self, step: Step) -> None:
        player, repertoire, timing, node = self._player, self._repertoire, self._timing, step.node
        began, here = node.end.frame + step.wait, step.prospect
        walks = joined(repertoire.walks, repertoire.steps)
        walks["wait"] = step.wait
        walked = player.play(node, walks)
        if (walked["frame"] <= began).all():
            return
        self._done.add(self._state(step))
        ahead = timing.prospects.of(walked, here)
        rows, lane_of_row, is_longest = self._rows(node)
        lanes = self._shortened(repertoire.lanes_of(walked, began), ahead.frames - here.frames).taken(
            lane_of_row
        )
        wanted = first_leads(lanes, repertoire.stride, is_longest)
        rows = rows.copy()
        rows["wait"] = step.wait
        sweep = Sweep(player, node, rows, wanted.shape[1])
        sweep.play(wanted)
        ends = timing.prospects.of(sweep.ends, here)
        if len(sweep.ends) and sweep.refine(2 * ends.rank + sweep.ends["is_safe"], 2 - repertoire.stride % 2):
            ends = timing.prospects.of(sweep.ends, here)
        alive, walks_alive = np.flatnonzero(ends.rank != LOST), np.flatnonzero(ahead.rank != LOST)
        costs = self._cost(Rating(ahead.loss[walks_alive], 0, np.inf))
        if len(alive):
            costs = np.append(costs, self._cost(timing.rate(sweep, lanes, here, ends, alive)))
        self._offer(
            step,
            joined(walks[walks_alive], sweep.moves[alive]),
            joined(walked[walks_alive], sweep.ends[alive]),
            costs,
        )
        is_at_rest = not node.end.held & repertoire.lasting
        if not step.wait and is_at_rest and node.end.place in self._terrain.graph.changing:
            for wait in _WAITS:
                self._push(replace(step, wait=wait))

    def _shortened(self, lanes: Lanes, frames_lost: Any) -> Lanes:
        """A lane that leads straight away from the goal is only looked along for a step."""
        is_away = (frames_lost[: len(lanes.ends)] > STEP_FRAMES) & (lanes.longest_lead > STEP_FRAMES)
        return lanes._replace(
            longest_lead=np.where(is_away, STEP_FRAMES, lanes.longest_lead),
            is_open=lanes.is_open & ~is_away,
            is_cut=lanes.is_cut | is_away,
        )

    def _offer(self, step: Step, moves: Moves, ends: Any, costs: Any) -> None:
        prospect, frames = self._timing.prospects.of(ends, step.prospect), ends["frame"] - step.node.end.frame
        costs = step.cost + costs + _EFFORT_A_FRAME * frames + _EFFORT_A_PHASE * moves["phases"]
        frames += step.frames
        priorities = self._priority(costs, frames, prospect.frames)
        states = [ends["place"], ends["held"] & self._repertoire.lasting, ends["is_safe"], ends["outcome"]]
        chosen = best_of_each(states, np.argsort(priorities, kind="stable"))
        columns = (column[chosen].tolist() for column in (priorities, costs, frames, moves, *prospect))
        for end, priority, cost, elapsed, move, *ahead in zip(unpacked(ends[chosen]), *columns, strict=True):
            if (end.place, end.held & self._repertoire.lasting, end.is_safe, end.outcome) not in self._done:
                later = Step(
                    step, Node(step.node, Move._make(move), end), Prospect(*ahead), cost, elapsed, False
                )
                heapq.heappush(self._queue, (priority, next(self._serial), later))
