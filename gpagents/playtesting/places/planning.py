"""Finds the route of a person who knows how loose their timing is, by a best-first search over real states.

The graph's edges may join states that no run joins, such as one before an enemy has come and one after it has
gone. So here the graph only says how good an arrival is, and every move is played from where the last ended.
"""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.playtesting.moves.playing import Kind, Move
from gpagents.playtesting.places.exploring import Terrain
from gpagents.playtesting.places.measuring import Measurer
from gpagents.playtesting.places.player import (
    WON,
    Arrivals,
    Moves,
    Node,
    as_moves,
    best_of_each,
    joined,
    unpacked,
)
from gpagents.playtesting.places.repertoire import STEP_FRAMES
from gpagents.playtesting.places.sweeps import Lanes, Sweep, first_leads
from gpagents.playtesting.places.timing import LOST, Prospect, Rating, Timing, chance_below, risk_of

Cost = Callable[[Rating], Any]

_WAITS = (30, 60, 95, 135, 180, 240, 300, 370, 440, 520)
_WAITING_AREA = 4
"""In cells. One state in each such square is tried after each wait."""
_IMPATIENCE = 3e-4
"""A wait is tried only once the routes without it have cost this much more for each of its frames."""
_EFFORT_A_FRAME, _EFFORT_A_PHASE = 2e-5, 5e-5
"""Of equally safe routes, these prefer the quick and simple one."""
_FAR_BEHIND, _BEHIND = 150, 36
"""In frames from the furthest state. No wait is tried far behind, and nothing behind once work runs short."""
_WORK, _WORK_A_FRAME, _WORK_TO_IMPROVE = 4_000_000, 5_000, 2_000_000
_NEAR = 8
"""In cells: a known run's manoeuvre is tried from this far around where it began."""
_MOST_BORROWED = 6
_WIDE_ENOUGH = 60
"""In frames. Between windows much wider than this, the risk decides."""
_LAST_RESORT = 2e-4
_SLOWNESS = 0.1
"""The spread of the share by which a person takes longer than planned."""


def fastest(rating: Rating) -> Any:
    """Only the frames count, apart from the last resort of following a known run."""
    return _LAST_RESORT * (rating is _UNPLANNED_FLIGHT or rating is _UNPLANNED_WALK) + 0 * rating.fatal


def safest(rating: Rating) -> Any:
    return risk_of(rating.fatal, rating.setback)


def widest(rating: Rating) -> Any:
    """So steep that a route's tightest window outweighs all its others."""
    return safest(rating) + (_WIDE_ENOUGH / rating.window) ** 8


_UNPLANNED_FLIGHT, _UNPLANNED_WALK = Rating(0.98, 1, 0.9), Rating(0.25, 0, 3)
"""What it costs to follow a known run, as a last resort, where the repertoire gets no further."""


def _effort(frames: Any, phases: Any) -> Any:
    return _EFFORT_A_FRAME * frames + _EFFORT_A_PHASE * phases


def chance_of_being_late(frames: Any, limit: int) -> Any:
    return chance_below((1 - limit / np.maximum(frames, 1)) / _SLOWNESS)


@dataclass(slots=True)
class Step:
    """A route's last move. `node` goes on from the step before, unless the route has joined a known run."""

    before: "Step | None"
    node: Node
    prospect: Prospect
    cost: float = 0
    frames: int = 0
    is_checked: bool = True
    """Whether the last move has been measured frame by frame."""
    wait: int = 0
    """In the queue, a step with a wait stands for the moves that begin with that wait."""

    is_unplanned: bool = False
    """Whether the move is a known run's flight, which the repertoire found no match for."""

    def route(self) -> list["Step"]:
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]


class _Found(NamedTuple):
    """The moves that were found from one step."""

    before: Step
    moves: Moves
    ends: Arrivals
    figures: NDArray[np.float64]
    """A row of a step's cost, frames and prospect for each."""


class Planner:
    """`runs` are the legs of known wins. The route is the cheapest that is found by `cost`.

    `rated` has the legs of a route to improve on, which may be followed at the cost of these ratings.
    """

    def __init__(
        self,
        terrain: Terrain,
        timing: Timing,
        runs: Sequence[Sequence[Node]],
        cost: Cost,
        rated: Mapping[Node, Rating] = MappingProxyType({}),
    ) -> None:
        self._terrain, self._timing, self._cost, self._rated = terrain, timing, cost, rated
        self._player, self._repertoire = timing.player, terrain.repertoire
        self._queue: list[tuple[float, int, Step | tuple[_Found, int, object]]] = []
        self._serial, self._measurer = count(), Measurer(timing, terrain.repertoire)
        self._done: set[object] = set()
        self._start = runs[0][0]
        legs = [leg for run in runs for leg in run[1:]]
        self._legs_from: dict[int, list[Node]] = {}
        self._legs = {*rated, *legs}
        for leg in dict.fromkeys([*rated, *legs]):
            assert leg.parent
            self._legs_from.setdefault(leg.parent.end.place, []).append(leg)
        flights = [leg for leg in legs if leg.move.kind == Kind.PRESS and leg.move.phases > 2 and leg.parent]
        self._flights = [leg.move for leg in flights]
        self._take_offs = np.array(
            [self._player.cell(leg.parent.end) for leg in flights if leg.parent]
        ).reshape(-1, 3)

    def plan(self, most: float = np.inf) -> Step | None:
        """None if it is stopped, or no route costs less than `most`."""
        player, start = self._player, self._start
        total = self._timing.prospects.frames.get(start.end.place, 0)
        first = Step(None, start, self._prospect(start, Prospect(0, total, 0)))
        self._push(first)
        least_left, began = total, player.work
        work, work_a_frame = (_WORK_TO_IMPROVE, 0) if self._rated else (_WORK, _WORK_A_FRAME)
        while self._queue and not self._terrain.stop.is_set():
            if not (step := self._next()) or step.cost >= most:
                continue
            is_leg = step.node in self._legs or step is first
            behind = step.prospect.frames - least_left
            is_short_of_work = player.work - began > work + work_a_frame * (total - least_left)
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
        """Replace the estimate of the last move's cost. True if that sends the step back into the queue."""
        assert step.before
        rating, estimate = self._measurer.measure(step.node, step.prospect).rating, step.cost
        effort = _effort(step.frames - step.before.frames, step.node.move.phases)
        step.cost, step.is_checked = step.before.cost + float(self._cost(rating)) + effort, True
        if costs_more := step.cost > estimate + 1e-9:
            self._push(step)
        return bool(costs_more)

    def _offer_legs(self, step: Step) -> None:
        for leg in self._legs_from.get(step.node.end.place, ()):
            # The quickest win must be one run, so it can only stay on a known one, and never join it.
            if (
                leg not in self._done
                and leg.parent
                and (self._cost is not fastest or leg.parent is step.node)
            ):
                self._done.add(leg)
                rating = _UNPLANNED_FLIGHT if leg.move.kind == Kind.PRESS else _UNPLANNED_WALK
                rating = self._rated.get(leg, rating)
                frames = step.frames + leg.end.frame - leg.parent.end.frame
                cost, prospect = step.cost + self._cost(rating), self._prospect(leg, step.prospect)
                self._push(Step(step, leg, prospect, cost, frames, is_unplanned=rating is _UNPLANNED_FLIGHT))

    def _borrowed(self, node: Node) -> list[Move]:
        """The manoeuvres that known runs made nearby, as rows for a sweep."""
        distances = np.abs(self._take_offs - self._player.cell(node.end)).max(1, initial=0)
        near = np.flatnonzero(distances <= _NEAR)
        near = near[np.argsort(distances[near], kind="stable")[:_MOST_BORROWED]]
        moves = map(self._flights.__getitem__, near.tolist())
        return [Move(*move[:3], lane=lane) for move in moves for lane in self._repertoire.lanes_towards(move)]

    def _rows(self, node: Node, lanes: Lanes) -> tuple[Moves, Lanes, Any]:
        """The rows that are worth a sweep from a node. With each, its lane and `is_longest`."""
        repertoire, borrowed = self._repertoire, self._borrowed(node)
        # Nobody jumps backwards out of a run, and where that lands changes too fast for the stride.
        is_run = np.abs(lanes.ends["x"] - node.end.x) > self._player.game.scale
        is_useless = (repertoire.turns_back & is_run[repertoire.lane_of_row]).tolist() + [False] * len(
            borrowed
        )
        numbers = np.array(
            [*repertoire.lane_of_row, *(repertoire.lanes.index(move.lane) for move in borrowed)], np.intp
        )
        kept = np.flatnonzero(~np.array(is_useless, bool) & (lanes.longest_lead[numbers] >= 0))
        kept = kept[np.argsort(numbers[kept], kind="stable")]
        is_longest = np.append(repertoire.is_longest, np.zeros(len(borrowed), bool))
        return (
            joined(repertoire.rows, as_moves(borrowed)).take(kept),
            lanes.taken(numbers[kept]),
            is_longest[kept],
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
        lanes = self._shortened(repertoire.lanes_of(walked, began), ahead.frames - here.frames)
        rows, lanes, is_longest = self._rows(node, lanes)
        wanted = first_leads(lanes, repertoire.stride, is_longest)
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
        return lanes.cut(is_away, STEP_FRAMES)

    def _offer(self, step: Step, moves: Moves, ends: Any, costs: Any) -> None:
        prospect, frames = self._timing.prospects.of(ends, step.prospect), ends["frame"] - step.node.end.frame
        costs = step.cost + costs + _effort(frames, moves["phases"])
        frames += step.frames
        priorities = self._priority(costs, frames, prospect.frames)
        states = [ends["place"], ends["held"] & self._repertoire.lasting, ends["is_safe"], ends["outcome"]]
        chosen = best_of_each(states, np.argsort(priorities, kind="stable"))
        kinds = zip(*(column[chosen].tolist() for column in states), strict=True)
        # Most of these never leave the queue, so each is unpacked only when it does.
        found = _Found(step, moves[chosen], ends[chosen], np.column_stack((costs, frames, *prospect))[chosen])
        for index, (priority, state) in enumerate(zip(priorities[chosen].tolist(), kinds, strict=True)):
            if state not in self._done:
                heapq.heappush(self._queue, (priority, next(self._serial), (found, index, state)))

    def _next(self) -> Step | None:
        """The first step of the queue, unless its state has been explored meanwhile."""
        entry = heapq.heappop(self._queue)[-1]
        if isinstance(entry, Step):
            return entry
        found, index, state = entry
        if state in self._done:
            return None
        cost, frames, *prospect = found.figures[index].tolist()
        node = Node(
            found.before.node, Move._make(found.moves[index].item()), *unpacked(found.ends[index : index + 1])
        )
        return Step(found.before, node, Prospect(*prospect), cost, int(frames), self._cost is fastest)
