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

_FATIGUE = 0.004
"""The progress that a waypoint is marked down by for each try, which backs the search out of dead ends."""
_WORTH_OF_RESERVE = 0.3
"""In progress, for as much as there was at the start."""
_PATIENCE = 20
"""Generations without a new record before a retreat."""
_RETREATS = (0.03, 0.1, 0.03, 0.25, 0.03, 0.1, 0.03, 1.0)
"""The share of the way that successive retreats give up."""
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
    """Of its latest filing. Entries in the queues that carry an older one are skipped."""
    snapshot: Snapshot | None = None

    def lineage(self) -> list["Waypoint"]:
        """From the start to here."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]


class Waypoints:
    """One waypoint for each place, in three queues: the furthest, the best supplied and the least tried."""

    FURTHEST, SUPPLIED, FRESHEST = range(3)
    _serial: Stored[Count]
    _record: Stored[Finite]
    _retreats: Stored[Restarts]

    def __init__(self, start: Waypoint) -> None:
        self._start, self._serial = start, 0
        self._record, self._retreats = start.progress, Restarts()
        self.taken: list[Waypoint] = []
        """Those that the coming generation starts from."""
        self._refile([])
        self.file(start)

    def at(self, place: int) -> Waypoint | None:
        return self._by_place.get(place)

    def file(self, waypoint: Waypoint) -> Waypoint:
        self._serial += 1
        waypoint.serial = self._serial
        self._queue(waypoint)
        if waypoint.progress > self._record:
            self._record, self._retreats = waypoint.progress, Restarts()
        return waypoint

    def _queue(self, waypoint: Waypoint) -> None:
        self._by_place[waypoint.place] = waypoint
        behind = _FATIGUE * waypoint.tries - waypoint.progress
        supplies = _WORTH_OF_RESERVE * waypoint.reserve / (self._start.reserve or 1)
        for queue, rank in zip(self._queues, (behind, behind - supplies, waypoint.tries), strict=True):
            heapq.heappush(queue, (rank, -waypoint.serial, waypoint))

    def _refile(self, waypoints: Iterable[Waypoint]) -> None:
        self._by_place: dict[int, Waypoint] = {}
        self._queues: tuple[list[tuple[float, int, Waypoint]], ...] = ([], [], [])
        for waypoint in waypoints:
            self._queue(waypoint)

    def take(self, queue: int) -> Waypoint:
        """The head of a queue, which counts as a try of it."""
        while True:
            _, serial, waypoint = heapq.heappop(self._queues[queue])
            if waypoint.serial == -serial and self._by_place.get(waypoint.place) is waypoint:
                waypoint.tries += 1
                return self.file(waypoint)

    def end_generation(self) -> None:
        """Retreat when stuck: the front may be doomed by timing or hunger, and must be reached anew."""
        filed = self._by_place.values()
        if self._retreats.is_due(0, _PATIENCE + len(filed) / 50):
            line = self._record * (1 - _RETREATS[(self._retreats.count - 1) % len(_RETREATS)])
            self._refile(
                [one for one in filed if one.progress < line - 1e-9 and one.place != self._start.place]
            )
            self.file(self._start)
        elif len(filed) > _CAPACITY:
            self._refile(sorted(filed, key=lambda one: (-one.progress, one.serial))[: _CAPACITY // 2])
        elif max(map(len, self._queues)) > 4 * len(filed) + 1000:
            self._refile(list(filed))

    def stretches(self) -> list[Stretch]:
        return [row[1] for row in self._tree[0]]

    @property
    def _tree(self) -> Stored[tuple[list[_Row], list[Count], list[Count]]]:
        """Each waypoint after its parent, then the indices of those that are filed and of those taken."""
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
        rows, filed, taken = stored
        made: list[Waypoint] = []
        for row in rows:
            made.append(Waypoint(made[row[0]] if row[0] >= 0 else None, *row[1:]))
        self._start, self.taken = made[0], [made[index] for index in taken]
        self._refile(made[index] for index in filed)
