"""Routes for a single episode: straight-line programs, extended from snapshots of the places they reach.

A route grows by a stretch, which is a few statements. Only the new stretch is simulated, so a step costs
the same however long the level is. This resembles Go-Explore, with waypoints as its cells.
"""

from collections import deque
from random import Random
from typing import Any

import numpy as np

from gpagents.engine.arena import Task
from gpagents.engine.rollout import Start
from gpagents.engine.runner import Snapshot, requests
from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.state import Count, Stored, require
from gpagents.games.state import Outcome
from gpagents.languages.operators import Op
from gpagents.languages.program import MAX_TOKENS, Program
from gpagents.languages.tokens import is_plain, nodes_of, token
from gpagents.languages.words import is_sound
from gpagents.program_search import scripts
from gpagents.program_search.breeding import ProgramFactory
from gpagents.program_search.waypoints import Stretch, Waypoint, Waypoints

_QUEUES = (Waypoints.FURTHEST, Waypoints.MOST_RESERVE) * 3 + (Waypoints.LEAST_TRIED,) * 2
"""Where a generation's waypoints come from. Each is tried with all of its stretches."""
_STRETCHES = 64
_LONGEST_STRETCH = 24
_LONGEST_COAST = 40
"""The most frames that play continues after a stretch with its controls held, to find a good wait."""
_REUSE_CHANCE, _MOST_PROVEN = 0.6, 300
_REST_CHANCE, _LONGEST_REST = 0.1, 400
"""Some stretches begin by releasing every control, to wait for a platform or a guard."""
_STALE_TRIES = 4
"""After this many tries an equal arrival replaces a waypoint, whose timing may make it a dead end."""
_SNAPSHOTS = 2_000
_END = token(Op.END)


class Routes:
    episodes = 1
    random: Stored[Random]
    _waypoints: Stored[Waypoints]
    _stretches: Stored[list[Stretch]]
    _proven: Stored[list[Stretch]]
    """Stretches that recently reached a new place. What works in one spot often works in another."""
    _coasting_seed: Stored[Count]

    @staticmethod
    def share(problem: Problem) -> float:
        return problem.game.has_goal and bool(problem.game.vocabulary.waits)

    def __init__(self, problem: Problem) -> None:
        self._arena, self._shaped = problem.arena, problem.shaped
        self._seed = problem.single.seed if problem.single else 0
        self._factory = factory = ProgramFactory(problem, "routes")
        self._alphabet, self._steps = factory.operators.alphabet, factory.steps_per_frame
        self._random, self._pick = factory.random.random, factory.random.choice
        self._max_size = problem.settings.max_size or MAX_TOKENS // 2
        self._with_snapshots: deque[Waypoint] = deque()
        self._proven, self.random = [], factory.random

        last = self._follow(None, ())
        self._waypoints = Waypoints(last)
        pause = token(Op.WAIT, value=1) if factory.vocabulary.waits and self._steps == 1 else None
        opening, done = scripts.opening(factory.ancestor.tokens if factory.ancestor else (), pause), 0
        for end, _ in scripts.frame_ends(opening, self._steps):
            last, done = self._follow(last, opening[done:end]), end
            # Only a first arrival is sure to be safe: the place stays the same in mid-air, and in death.
            if not self._waypoints.at(last.place):
                self._waypoints.add(last)
        self._plan()

    def _size_of(self, stretch: Stretch) -> int:
        if self._factory.operators.language == "basic":
            return len(stretch)
        return sum(nodes_of(code, self._factory.vocabulary.takes_argument) for code in stretch)

    def _replay(self, start: Snapshot | None, stretch: Stretch) -> tuple[Snapshot, Any]:
        frames = scripts.duration(stretch, self._steps) * self._factory.decide_every
        runner = self._arena.runner(0, self._factory.pack([(*stretch, _END)]))
        result = requests([0], self._seed, frames)
        runner.play(result, start or Start.RESET)
        return runner.snapshot(), result[0]

    def _follow(self, parent: Waypoint | None, stretch: Stretch) -> Waypoint:
        _, end = self._replay(self._snapshot(parent) if parent else None, stretch)
        size = (parent.size if parent else int(self._factory.operators.language == "lisp")) + self._size_of(
            stretch
        )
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

    def _stretch(self) -> Stretch:
        alphabet, random, pick = self._alphabet, self._random, self._pick
        stretch: list[int] = list(pick(self._proven)) if self._proven and random() < _REUSE_CHANCE else []
        if stretch and random() < 0.5:
            return (*stretch, *pick(self._proven))[:_LONGEST_STRETCH]
        if alphabet.starts and random() < _REST_CHANCE:
            rest = token(Op.WAIT, value=1 + int(random() * _LONGEST_REST))
            return (*alphabet.stops, rest, pick(alphabet.starts), *stretch)[:_LONGEST_STRETCH]
        at = len(stretch) if random() < 0.5 else 0
        for _ in range(1 + int(random() * (2 if stretch else 5))):
            if alphabet.starts and random() < 0.5:
                stretch.insert(at, pick(alphabet.waits))
            if random() * (len(alphabet.starts) + len(alphabet.actions)) >= len(alphabet.starts):
                stretch[at:at] = [pick(pick(alphabet.actions))] * (
                    1 if alphabet.starts else pick((1, 1, 1, 2, 3, 5))
                )
            elif random() < 0.3:
                change = pick(list(zip(alphabet.starts, alphabet.stops, strict=True)))[:: pick((1, 1, -1))]
                stretch[at:at] = change[0], pick(alphabet.waits), change[1]
            else:
                stretch.insert(at, pick(alphabet.starts if random() < 0.5 else alphabet.stops))
        return tuple(stretch[:_LONGEST_STRETCH])

    def _plan(self) -> None:
        self._waypoints.taken = [self._waypoints.take(queue) for queue in _QUEUES]
        self._stretches = [self._stretch() for _ in range(_STRETCHES)]
        self._coasting_seed = self._factory.random.getrandbits(48)

    def ask(self) -> Batch:
        parents, stretches = self._waypoints.taken, self._stretches
        coasts = np.random.default_rng(self._coasting_seed).integers(
            _LONGEST_COAST if self._alphabet.starts else 1, size=(len(parents), len(stretches))
        )
        decisions = coasts + [scripts.duration(one, self._steps) for one in stretches]
        for parent, row in zip(parents, decisions, strict=True):
            # Room is left for the wait that may have to end a stretch.
            if (room := self._max_size - parent.size - 2) < 2 * _LONGEST_STRETCH:
                row *= [self._size_of(one) <= room for one in stretches]
        results = requests(np.arange(len(stretches)), 0, decisions * self._factory.decide_every)
        tasks = [Task(0, row, self._snapshot(one)) for one, row in zip(parents, results, strict=True)]

        def agent(index: int) -> Program:
            route = [
                code for waypoint in parents[index // len(stretches)].lineage() for code in waypoint.stretch
            ]
            route += self._cut(index, int(results.flat[index]["frames"]))
            return self._factory.program(self._factory.operators.script(route or [self._alphabet.waits[0]]))

        return Batch(self._factory.pack([(*one, _END) for one in stretches]), results.size, agent, tasks)

    def _cut(self, index: int, frames: int) -> Stretch:
        stretch = self._stretches[index % len(self._stretches)]
        decisions = -(-frames // self._factory.decide_every)
        return scripts.cut(stretch, decisions, self._steps) if frames else ()

    def tell(self, scores: Scores) -> None:
        results = scores.results[0]
        reached = results["place_frame"] - results["first_frame"]
        moved = np.flatnonzero((reached > 0) & (results["outcome"] != Outcome.WON.value))
        # Where the user has shaped fitness, a route is steered by that and not by progress alone.
        worth = results["place_progress"] + self._shaped * (scores.fitness[0] - results["progress"])
        # Keep one arrival at each place: the fittest, then the one with most reserve, then the earliest.
        moved = moved[
            np.lexsort((results["place_frame"][moved], -results["place_reserve"][moved], -worth[moved]))
        ]
        moved = moved[np.unique(results["place"][moved], return_index=True)[1]]
        columns = (reached, results["place"], worth, results["place_reserve"])
        for facts in zip(moved.tolist(), *(column[moved].tolist() for column in columns), strict=True):
            self._arrive(*facts)
        self._waypoints.end_generation()
        self._plan()

    def _arrive(self, index: int, frames: int, place: int, progress: float, reserve: float) -> None:
        parent, incumbent = self._waypoints.taken[index // len(self._stretches)], self._waypoints.at(place)
        is_stale = incumbent and incumbent.tries >= _STALE_TRIES and parent.progress < progress
        merit, held = (progress, reserve), (incumbent.progress, incumbent.reserve) if incumbent else ()
        if incumbent and not is_stale and (merit, -parent.size) <= (held, -incumbent.size):
            return
        stretch = self._cut(index, frames)
        arrival = Waypoint(parent, stretch, place, progress, reserve, parent.size + self._size_of(stretch))
        if incumbent is None:
            self._proven = [*self._proven[1 - _MOST_PROVEN :], stretch]
        elif merit > held:
            arrival.tries = incumbent.tries // 2
        elif merit == held and (is_stale or arrival.size < incumbent.size):
            arrival.tries = incumbent.tries
        else:
            return
        self._waypoints.add(arrival)

    def check_state(self) -> None:
        vocabulary = self._factory.vocabulary
        codes = {
            code for one in (*self._stretches, *self._proven, *self._waypoints.stretches()) for code in one
        }
        require(all(is_sound(code, vocabulary) and is_plain(code) for code in codes), "a route isn't plain")
