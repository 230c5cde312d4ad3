"""Routes for a single episode: straight-line programs, extended from snapshots of the places they reach.

Only the new stretch of a route is simulated, so a long level costs no more a step than a short one.
"""

import heapq
import os
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpagents.engine.arena import Task
from gpagents.engine.rollout import Start
from gpagents.engine.table import Snapshot, requests
from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.programs import scripts
from gpagents.evolution.programs.breeding import Workshop
from gpagents.games.state import Outcome
from gpagents.languages.program import MAX_TOKENS, Program, nodes_in
from gpagents.languages.tokens import Op, token

Stretch = tuple[int, ...]


_LEADERS, _SCOUTS = int(os.environ.get("LEAD", 6)), int(os.environ.get("SCOUT", 2))
"""Waypoints extended in a generation: the furthest on, and the least tried."""
_STRETCHES = int(os.environ.get("STR", 64))
_FATIGUE = float(os.environ.get("RFAT", 0.004))
"""The progress that a waypoint is marked down by for each try, which backs the search out of dead ends."""
_PATIENCE = 4
"""Tries after which any new arrival replaces a waypoint, which may be doomed by an enemy or the clock."""
_CAPACITY = 100_000
_SNAPSHOTS = 2_000
_END = token(Op.END)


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
    snapshot: Snapshot | None = None

    def lineage(self) -> list["Waypoint"]:
        """From the start to here."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]


class Routes:
    episodes = 1

    def __init__(self, problem: Problem) -> None:
        self._arena = problem.arena
        self._shop = shop = Workshop(problem, "routes")
        self._alphabet, self._steps = shop.genome.alphabet, shop.steps_per_frame
        self._max_size = problem.settings.max_size or MAX_TOKENS // 2
        self._waypoints: dict[int, Waypoint] = {}
        self._furthest: list[tuple[float, int, Waypoint]] = []
        self._freshest: list[tuple[int, int, Waypoint]] = []
        self._serial = 0
        self._with_snapshots: deque[Waypoint] = deque()
        self._proven: deque[Stretch] = deque(maxlen=300)
        """Stretches that lately found something: what works in one spot of a level often works in another."""

        last: Waypoint = self._enter(self._follow(None, ()))
        opening, done = scripts.opening(shop.ancestor.tokens if shop.ancestor else ()), 0
        for end, _ in scripts.beats(opening, self._steps):
            last, done = self._enter(self._follow(last, opening[done:end])), end
        self._plan()

    def _size_of(self, stretch: Stretch) -> int:
        if self._shop.genome.language == "basic":
            return len(stretch)
        return sum(nodes_in(code, self._shop.vocabulary) for code in stretch)

    def _replay(self, start: Snapshot | None, stretch: Stretch) -> tuple[Snapshot, Any]:
        frames = scripts.duration(stretch, self._steps) * self._shop.decide_every
        table, result = self._arena.table(0, self._shop.pack([(*stretch, _END)])), requests([0], 0, frames)
        table.play(result, start or Start.RESET)
        return table.snapshot(), result[0]

    def _follow(self, parent: Waypoint | None, stretch: Stretch) -> Waypoint:
        _, end = self._replay(self._snapshot(parent) if parent else None, stretch)
        size = (parent.size if parent else self._shop.genome.language == "lisp") + self._size_of(stretch)
        return Waypoint(
            parent, stretch, int(end["place"]), float(end["place_progress"]), float(end["reserve"]), size
        )

    def _snapshot(self, waypoint: Waypoint) -> Snapshot:
        if waypoint.snapshot is None:
            stretches, known = [waypoint.stretch], waypoint.parent
            while known and known.snapshot is None:
                stretches.append(known.stretch)
                known = known.parent
            since = tuple(code for stretch in reversed(stretches) for code in stretch)
            waypoint.snapshot, _ = self._replay(known.snapshot if known else None, since)
            self._with_snapshots.append(waypoint)
            if len(self._with_snapshots) > _SNAPSHOTS:
                self._with_snapshots.popleft().snapshot = None
        return waypoint.snapshot

    def _enter(self, waypoint: Waypoint) -> Waypoint:
        """File a waypoint. Its earlier entries in the queues go stale, and are skipped when they come up."""
        self._serial += 1
        waypoint.serial = self._serial
        self._waypoints[waypoint.place] = waypoint
        self._queue(waypoint)
        return waypoint

    def _queue(self, waypoint: Waypoint) -> None:
        heapq.heappush(
            self._furthest, (_FATIGUE * waypoint.tries - waypoint.progress, -waypoint.serial, waypoint)
        )
        heapq.heappush(self._freshest, (waypoint.tries, -waypoint.serial, waypoint))

    def _requeue(self, waypoints: list[Waypoint]) -> None:
        self._waypoints = {waypoint.place: waypoint for waypoint in waypoints}
        self._furthest, self._freshest = [], []
        for waypoint in waypoints:
            self._queue(waypoint)

    def _next(self, queue: list[Any]) -> Waypoint:
        while True:
            _, serial, waypoint = heapq.heappop(queue)
            assert isinstance(waypoint, Waypoint)
            if waypoint.serial == -serial and self._waypoints.get(waypoint.place) is waypoint:
                waypoint.tries += 1
                return self._enter(waypoint)

    def _stretch(self) -> Stretch:
        alphabet, random, pick = self._alphabet, self._alphabet.random, self._alphabet.pick
        stretch: list[int] = list(pick(self._proven)) if self._proven and random() < 0.6 else []
        if stretch and random() < 0.5:
            return (*stretch, *pick(self._proven))[:24]
        for _ in range(1 + int(random() * (2 if stretch else 5))):
            if random() * (len(alphabet.starts) + len(alphabet.actions)) >= len(alphabet.starts):
                action = pick(pick(alphabet.actions))
                stretch += [action] * (1 if alphabet.starts else pick((1, 1, 1, 2, 3, 5)))
            elif random() < 0.3:
                stretch += alphabet.press()
            else:
                stretch.append(pick(alphabet.starts if random() < 0.5 else alphabet.stops))
            if alphabet.starts and alphabet.waits and random() < 0.5:
                stretch.append(pick(alphabet.waits))
        return tuple(stretch)

    def _plan(self) -> None:
        queues = [self._furthest] * _LEADERS + [self._freshest] * _SCOUTS
        self._parents = [self._next(queue) for queue in queues]
        self._stretches = [self._stretch() for _ in range(_STRETCHES)]

    def ask(self) -> Batch:
        # A route that holds controls coasts on for a while, and so finds how long to wait by itself.
        coast = 30 if self._alphabet.starts else 0
        frames = np.array([scripts.duration(one, self._steps) + coast for one in self._stretches])
        results = requests(np.arange(len(frames)), 0, np.tile(frames, (len(self._parents), 1)))
        results["allowance"] *= self._shop.decide_every
        for parent, row in zip(self._parents, results, strict=True):
            if parent.size + 64 > self._max_size:
                # Room is left for the wait that may have to end the stretch.
                row["allowance"] *= [
                    parent.size + self._size_of(one) + 2 <= self._max_size for one in self._stretches
                ]
        tasks = [Task(0, row, self._snapshot(one)) for one, row in zip(self._parents, results, strict=True)]

        def agent(index: int) -> Program:
            parent, result = self._parents[index // len(frames)], results.flat[index]
            route = [code for waypoint in parent.lineage() for code in waypoint.stretch]
            route += self._cut(index, int(result["frames"]))
            return self._shop.program(self._shop.genome.script(route or [self._alphabet.waits[0]]))

        return Batch(self._shop.pack([(*one, _END) for one in self._stretches]), results.size, agent, tasks)

    def _cut(self, index: int, frames: int) -> Stretch:
        decisions = -(-frames // self._shop.decide_every)
        return (
            scripts.cut(self._stretches[index % len(self._stretches)], decisions, self._steps)
            if frames
            else ()
        )

    def tell(self, scores: Scores) -> None:
        results = scores.results[0]
        reached = results["place_frame"] - results["first_frame"]
        moved = np.flatnonzero((reached > 0) & (results["outcome"] != Outcome.WON.value))
        # Of this generation's arrivals at a place, the one with the most in reserve, and then the soonest.
        moved = moved[np.lexsort((results["place_frame"][moved], -results["place_reserve"][moved]))]
        moved = moved[np.unique(results["place"][moved], return_index=True)[1]]
        columns = (results[name][moved].tolist() for name in ("place", "place_progress", "place_reserve"))
        for index, place, progress, reserve in zip(moved.tolist(), *columns, strict=True):
            parent, holder = self._parents[index // len(self._stretches)], self._waypoints.get(place)
            if (
                holder
                and reserve <= holder.reserve
                and holder.tries < _PATIENCE
                and parent.size >= holder.size
            ):
                continue
            stretch = self._cut(index, int(reached[index]))
            arrival = Waypoint(
                parent, stretch, place, progress, reserve, parent.size + self._size_of(stretch)
            )
            if holder is None:
                self._proven.append(stretch)
            elif (reserve, -arrival.size) > (holder.reserve, -holder.size):
                arrival.tries = holder.tries // 2 if reserve > holder.reserve else holder.tries
            elif holder.tries >= _PATIENCE and holder.parent and parent.progress < progress:
                arrival.tries = holder.tries
            else:
                continue
            self._enter(arrival)
        if len(self._waypoints) > _CAPACITY:
            ranked = sorted(self._waypoints.values(), key=lambda one: (-one.progress, one.serial))
            self._requeue(ranked[: _CAPACITY // 2])
        elif len(self._furthest) + len(self._freshest) > 8 * len(self._waypoints) + 1000:
            self._requeue(list(self._waypoints.values()))
        self._plan()

    def save(self) -> dict[str, Any]:
        numbers: dict[Waypoint | None, int] = {None: -1}
        rows: list[tuple[Any, ...]] = []
        for waypoint in (*self._waypoints.values(), *self._parents):
            unlisted = [] if waypoint in numbers else [waypoint]
            while unlisted and (parent := unlisted[-1].parent) and parent not in numbers:
                unlisted.append(parent)
            for one in reversed(unlisted):
                numbers[one] = len(rows)
                rows.append(
                    (
                        numbers[one.parent],
                        one.stretch,
                        one.place,
                        one.progress,
                        one.reserve,
                        one.size,
                        one.tries,
                        one.serial,
                    )
                )
        return {
            "random": self._shop.save_random(),
            "waypoints": rows,
            "filed": [numbers[one] for one in self._waypoints.values()],
            "parents": [numbers[one] for one in self._parents],
            "stretches": self._stretches,
            "proven": list(self._proven),
            "serial": self._serial,
        }

    def load(self, saved: dict[str, Any]) -> None:
        def checked(stretch: list[int]) -> Stretch:
            if any(self._alphabet.nodes[code].op > Op.WAIT for code in stretch):
                raise ValueError("a route may hold only plain statements")
            return tuple(stretch)

        made: list[Waypoint] = []
        for parent, stretch, *rest in saved["waypoints"]:
            made.append(Waypoint(made[parent] if parent >= 0 else None, checked(stretch), *rest))
        self._shop.load_random(saved["random"])
        self._requeue([made[number] for number in saved["filed"]])
        self._parents = [made[number] for number in saved["parents"]]
        self._stretches = [checked(stretch) for stretch in saved["stretches"]]
        self._proven = deque(map(checked, saved["proven"]), self._proven.maxlen)
        self._serial = int(saved["serial"])
