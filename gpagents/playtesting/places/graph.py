"""The graph of safe places. An edge says that a move led from some state at one place to the other."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from gpagents.playtesting.moves.playing import Arrival
from gpagents.playtesting.places.player import WON, Arrivals, Node

GOAL = -(2**63)
"""The place of every win."""
_MOST_ENTRANCES = 12


@dataclass(slots=True)
class Edge:
    """The least of each cost, over the moves between two places."""

    frames: int
    jumps: int
    """0 if walking will do, and otherwise 1."""
    spent: float
    """Of the reserve."""


class PlaceGraph:
    def __init__(self, counts_reserve: bool) -> None:
        self.counts_reserve = counts_reserve
        """Whether a place can be lost for want of a reserve, such as stamina."""
        self.nodes: dict[int, Node] = {}
        """For each place stood at, the safe state with most reserve, and of those the earliest."""
        self.entrances: defaultdict[int, dict[tuple[float, float], Node]] = defaultdict(dict)
        """For each place, its first few states that differ in position."""
        self.quickest: Node | None = None
        """Of the wins within the time limit."""
        self.changing: set[int] = set()
        """The places at which the moment matters, as something moves nearby."""
        self.losses: dict[int, tuple[Arrivals, int]] = {}
        """A place's careless moves that lost, by their moment or their way, and how many were tried."""
        self._edges_into: defaultdict[int, dict[int, Edge]] = defaultdict(dict)
        self._needs: dict[int, float] = {GOAL: 0}
        """For each place that leads to the goal, the least reserve that is known to be enough."""
        self._improved: list[tuple[float, int]] = []

    def reserve(self, end: Arrival) -> float:
        return end.reserve if self.counts_reserve else 0

    def note(self, node: Node) -> None:
        end = node.end
        if end.outcome == WON:
            if not self.quickest or end.frame < self.quickest.end.frame:
                self.quickest = node
            return
        if not (known := self.nodes.get(end.place)) or self._merit(end) > self._merit(known.end):
            self.nodes[end.place] = node
        if len(others := self.entrances[end.place]) < _MOST_ENTRANCES:
            others.setdefault((end.x, end.y), node)

    def _merit(self, end: Arrival) -> tuple[bool, float, int]:
        return end.is_safe, self.reserve(end), -end.frame

    def link(self, start: Arrival, end: Arrival, jumps: int) -> None:
        place, spent = GOAL if end.outcome == WON else end.place, self.reserve(start) - self.reserve(end)
        self._link(start.place, place, end.frame - start.frame, jumps, spent)

    def take_for(self, place: int, other: int) -> None:
        """Assume of a place that wasn't explored that it leads wherever another does."""
        self._link(place, other, 0, 0, 0)

    def assume_it_wins(self, end: Arrival) -> None:
        self._lower_need(end.place, self.reserve(end))

    def _link(self, start: int, end: int, frames: int, jumps: int, spent: float) -> None:
        if start == end:
            return
        edges = self._edges_into[end]
        if edge := edges.get(start):
            edge.frames, edge.jumps, edge.spent = (
                min(edge.frames, frames),
                min(edge.jumps, jumps),
                min(edge.spent, spent),
            )
        else:
            edges[start] = Edge(frames, jumps, spent)
        if end in self._needs:
            self._lower_need(start, self._need_before(end, spent))

    def _need_before(self, place: int, spent: float) -> float:
        return max(self._needs[place] + spent, 0)

    def _lower_need(self, place: int, need: float) -> None:
        if need < self._needs.get(place, math.inf):
            self._needs[place] = need
            heapq.heappush(self._improved, (need, place))

    def can_win(self, end: Arrival) -> bool:
        """Whether the edges lead from this arrival to the goal. They may join states that no run joins."""
        while self._improved:
            need, place = heapq.heappop(self._improved)
            if need == self._needs[place]:
                for start, edge in self._edges_into[place].items():
                    self._lower_need(start, self._need_before(place, edge.spent))
        return end.outcome == WON or self.reserve(end) >= self._needs.get(end.place, math.inf)

    def to_goal(self, cost: Callable[[Edge], int]) -> dict[int, int]:
        """The least sum of a cost from each place that has a way."""
        least: dict[int, int] = {}
        queue = [(0, GOAL)]
        while queue:
            total, place = heapq.heappop(queue)
            if place not in least:
                least[place] = total
                for start, edge in self._edges_into[place].items():
                    if start not in least:
                        heapq.heappush(queue, (total + cost(edge), start))
        return least
