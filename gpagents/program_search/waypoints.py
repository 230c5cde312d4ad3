"""The places that routes have reached, and which of them to try next."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from gpagents.engine.runner import Snapshot
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.state import Count, Finite, Stored, Whole

Stretch = tuple[Whole, ...]
_Row = tuple[Whole, Stretch, Whole, Finite, Finite, Count, Count, Count]
"""The index of a waypoint's parent or -1, and then its other fields in order."""

_PENALTY_PER_TRY = 0.004
"""Each try lowers a waypoint's rank by this much progress, so that search backs out of dead ends."""
_WORTH_OF_RESERVE = 0.3
"""A full reserve, such as stamina or health, counts as this much progress."""
_PATIENCE = 20
"""Retreat after this many generations without new best progress: see `end_generation`."""
_RETREATS = (0.03, 0.1, 0.03, 0.25, 0.03, 0.1, 0.03, 1.0)
"""The share of the best progress that each successive retreat discards."""
_CAPACITY = 100_000


@dataclass(slots=True, eq=False)
class Waypoint:
    parent: "Waypoint | None"
    stretch: Stretch
    """What leads here from the parent."""
    place: int
    progress: float
    reserve: float
    size: int
    tries: int = 0
    serial: int = 0
    """Renewed each time the waypoint is added. Queue entries with an older number are skipped."""
    snapshot: Snapshot | None = None

    def lineage(self) -> list["Waypoint"]:
        """From the start to here."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]


class Waypoints:
    """One waypoint for each place, in three queues: by progress, by progress and reserve, and by tries."""

    FURTHEST, MOST_RESERVE, LEAST_TRIED = range(3)
    _serial: Stored[Count]
    _record: Stored[Finite]
    _retreats: Stored[Restarts]

    def __init__(self, start: Waypoint) -> None:
        self._start, self._serial = start, 0
        self._record, self._retreats = start.progress, Restarts()
        self.taken: list[Waypoint] = []
        """The waypoints that the next generation starts from."""
        self._rebuild([])
        self.add(start)

    def at(self, place: int) -> Waypoint | None:
        return self._by_place.get(place)

    def add(self, waypoint: Waypoint) -> Waypoint:
        self._serial += 1
        waypoint.serial = self._serial
        self._queue(waypoint)
        if waypoint.progress > self._record:
            self._record, self._retreats = waypoint.progress, Restarts()
        return waypoint

    def _queue(self, waypoint: Waypoint) -> None:
        self._by_place[waypoint.place] = waypoint
        behind = _PENALTY_PER_TRY * waypoint.tries - waypoint.progress
        supplies = _WORTH_OF_RESERVE * waypoint.reserve / (self._start.reserve or 1)
        for queue, rank in zip(self._queues, (behind, behind - supplies, waypoint.tries), strict=True):
            heapq.heappush(queue, (rank, -waypoint.serial, waypoint))

    def _rebuild(self, waypoints: Iterable[Waypoint]) -> None:
        self._by_place: dict[int, Waypoint] = {}
        self._queues: tuple[list[tuple[float, int, Waypoint]], ...] = ([], [], [])
        for waypoint in waypoints:
            self._queue(waypoint)

    def take(self, queue: int) -> Waypoint:
        """The first waypoint of a queue. Taking it counts as a try."""
        while True:
            _, serial, waypoint = heapq.heappop(self._queues[queue])
            if waypoint.serial == -serial and self._by_place.get(waypoint.place) is waypoint:
                waypoint.tries += 1
                return self.add(waypoint)

    def end_generation(self) -> None:
        """When stuck, drop the furthest waypoints: bad timing or hunger may have made them dead ends."""
        current = self._by_place.values()
        if self._retreats.is_due(0, _PATIENCE + len(current) / 50):
            line = self._record * (1 - _RETREATS[(self._retreats.count - 1) % len(_RETREATS)])
            self._rebuild(
                [one for one in current if one.progress < line - 1e-9 and one.place != self._start.place]
            )
            self.add(self._start)
        elif len(current) > _CAPACITY:
            self._rebuild(sorted(current, key=lambda one: (-one.progress, one.serial))[: _CAPACITY // 2])
        elif max(map(len, self._queues)) > 4 * len(current) + 1000:
            self._rebuild(list(current))

    def stretches(self) -> list[Stretch]:
        return [row[1] for row in self._tree[0]]

    @property
    def _tree(self) -> Stored[tuple[list[_Row], list[Count], list[Count]]]:
        """Each waypoint after its parent, then the indices of those that are current and of those taken."""
        numbers: dict[Waypoint | None, int] = {None: -1}
        rows: list[_Row] = []
        for waypoint in (self._start, *self._by_place.values(), *self.taken):
            unlisted = [] if waypoint in numbers else [waypoint]
            while unlisted and (parent := unlisted[-1].parent) and parent not in numbers:
                unlisted.append(parent)
            for one in reversed(unlisted):
                numbers[one] = len(rows)
                facts = (one.place, one.progress, one.reserve, one.size, one.tries, one.serial)
                rows.append((numbers[one.parent], one.stretch, *facts))
        return rows, [numbers[one] for one in self._by_place.values()], [numbers[one] for one in self.taken]

    @_tree.setter
    def _tree(self, stored: tuple[list[_Row], list[int], list[int]]) -> None:
        rows, current, taken = stored
        made: list[Waypoint] = []
        for row in rows:
            made.append(Waypoint(made[row[0]] if row[0] >= 0 else None, *row[1:]))
        self._start, self.taken = made[0], [made[index] for index in taken]
        self._rebuild(made[index] for index in current)
