"""The search for a level's coins: short random stretches of play, from the places around each of them.

Every place that play arrives at becomes a start for more play. The nearer it is to a coin that is still
there, the more often it is tried. A coin counts as missed only when all the places around it have had
all their tries.
"""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.engine.arena import Arena
from gpagents.engine.brains import Brain
from gpagents.engine.rollout import Start
from gpagents.engine.runner import EpisodeRunner, Snapshot, requests
from gpagents.games.contract import COINS
from gpagents.games.state import Outcome
from gpagents.levels.model import Point

_NEAR = 12
"""In cells along each axis: further than a jump carries."""
_MOST_TRIES, _TRIES_FAR_AWAY = 24, 2
_CLOSE, _SPARE_ROUNDS = _MOST_TRIES // 2, 10
"""With frames to spare, a place that is owed so many tries gets that many times more."""
_FRAMES = 30_000_000
_STEP = 8
"""Frames between the places that are noted along an agent's way, unless it is very long."""
_PLACES_ON_A_WAY, _LONGEST_STEP = 1000, 100_000
_SURELY_FOLLOWED = 2_000_000
"""So many frames of an agent's way are followed even when time is up, so that a proof's coins count."""


class Stretches(NamedTuple):
    """Short programs, and the frames that each is played for."""

    brain: Brain
    frames: NDArray[np.int64]


@dataclass(slots=True)
class _Place:
    cell: NDArray[np.float64]
    snapshot: Snapshot
    frame: int
    tries: int = 0


class CoinSearch:
    """On the arena's first level. `coins` is what the game's `coin_marks` gives."""

    def __init__(
        self, arena: Arena, seed: int, coins: Mapping[Point, tuple[int, int]], should_stop: Callable[[], bool]
    ) -> None:
        self._arena, self._seed, self._should_stop = arena, seed, should_stop
        self._coins = sorted(coins)
        self._cells = np.array(self._coins, float).reshape(-1, 3)
        self._columns = self._cells[:, 0].copy()
        self._marks, self._bits = np.array([coins[coin] for coin in self._coins], np.int32).reshape(-1, 2).T
        self._coin_terms = [index for index, term in enumerate(arena.game.terms) if term.name == COINS]
        self._left = np.ones(len(coins), bool)
        self._places: dict[int, _Place] = {}
        self._queue: list[tuple[float, int]] = []
        """Places that may be owed tries, by the share of them that they will have had after the next."""
        self._random = Random(seed)

    def follow(self, brain: Brain, frames: int) -> None:
        """Take the coins that an agent takes in so many frames, and note the places on its way."""
        runner, step = (
            self._arena.runner(0, brain),
            min(max(_STEP, frames // _PLACES_ON_A_WAY), _LONGEST_STEP),
        )
        end = self._play(runner, 0, 0, Start.RESET)
        for played in range(0, frames if self._coins else 0, step):
            self._note(runner, end)
            end = self._play(runner, 0, min(step, frames - played), Start.AS_IT_STANDS)
            if end["outcome"] != Outcome.PLAYING or (played > _SURELY_FOLLOWED and self._should_stop()):
                break
        self._take(runner, slice(None))

    def visit(self, brain: Brain, snapshot: Snapshot) -> None:
        """Take the coins that another search had taken at a snapshot, and note its place."""
        if self._left.any():
            runner = self._arena.runner(0, brain)
            self._note(runner, self._play(runner, 0, 0, snapshot))
            self._take(runner, slice(None))

    def run(self, repertoire: Sequence[Stretches]) -> bool:
        """Try places until none is owed a try or the frames are used up. False if it is stopped first."""
        frames = 0
        while repertoire and self._queue and self._left.any() and frames < _FRAMES:
            if self._should_stop():
                return False
            _, key = heapq.heappop(self._queue)
            place = self._places[key]
            owed = self._tries_owed(place)
            if place.tries < owed * (_SPARE_ROUNDS if owed >= _CLOSE else 1):
                frames += self._try(place, self._random.choice(repertoire))
                place.tries += 1
                heapq.heappush(self._queue, ((place.tries + 1) / owed, key))
        return True

    def not_taken(self) -> tuple[list[Point], list[Point]]:
        """The coins that were looked for and missed, and those that weren't looked for in full."""
        visited, unfinished = np.zeros((2, len(self._coins)), bool)
        for place in self._places.values():
            near, _ = self._near(place.cell)
            visited[near] = True
            unfinished[near] |= place.tries < self._tries_owed(place)
        searched = visited & ~unfinished
        missed, others = (np.flatnonzero(self._left & which) for which in (searched, ~searched))
        return [self._coins[index] for index in missed], [self._coins[index] for index in others]

    def _near(self, cell: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The coins around a cell, and their distances."""
        first, last = self._columns.searchsorted((cell[0] - _NEAR - 1, cell[0] + _NEAR + 1))
        distances = np.abs(self._cells[first:last] - cell).max(1, initial=0)
        near = np.flatnonzero(distances <= _NEAR)
        return first + near, distances[near]

    def _tries_owed(self, place: _Place) -> int:
        near, distances = self._near(place.cell)
        distances = distances[self._left[near]]
        return int(_MOST_TRIES / max(1, distances.min() / 3)) if len(distances) else _TRIES_FAR_AWAY

    def _play(self, runner: EpisodeRunner, agent: int, frames: int, start: Start | Snapshot) -> Any:
        results = requests([agent], self._seed, frames)
        runner.play(results, start)
        return results[0]

    def _take(self, runner: EpisodeRunner, coins: slice | NDArray[np.intp]) -> None:
        self._left[coins] &= runner.world.marks.values[self._marks[coins]] & self._bits[coins] == 0

    def _note(self, runner: EpisodeRunner, end: Any, again: bool = False) -> None:
        key = int(end["place"])
        if end["outcome"] != Outcome.PLAYING or (key in self._places and not again):
            return
        cell = self._arena.game.cells_at(np.array([end[axis] for axis in "xyz"])).astype(float)
        place = _Place(cell, runner.snapshot(), int(end["first_frame"] + end["frames"]))
        if key in self._places:
            place.tries = self._places[key].tries
        else:
            heapq.heappush(self._queue, (1 / self._tries_owed(place), key))
        self._places[key] = place

    def _without_taken_coins(self, place: _Place) -> Snapshot:
        """From this start, an episode that scores has found something new."""
        near, _ = self._near(place.cell)
        taken = near[~self._left[near]]
        marks = place.snapshot.marks
        taken = taken[~np.isin(self._marks[taken], marks[:, 0], kind="sort")] if len(taken) else taken
        added = np.column_stack((self._marks[taken], self._bits[taken]))
        return place.snapshot._replace(marks=np.concatenate((marks, added)))

    def _try(self, place: _Place, stretches: Stretches) -> int:
        """Play every stretch from a place, then replay those that found something. Gives the frames."""
        runner, start = self._arena.runner(0, stretches.brain), self._without_taken_coins(place)
        before = self._play(runner, 0, 0, start)
        results = requests(np.arange(len(stretches.frames)), self._seed, stretches.frames)
        runner.play(results, start)
        has_counted = (results["tally"] > before["tally"])[:, self._coin_terms].any(axis=1)
        for agent in np.flatnonzero(has_counted | (results["score"] > before["score"])).tolist():
            self._play(runner, agent, stretches.frames[agent], start)
            self._take(runner, slice(None))
        waits = results["place_frame"] - results["first_frame"]
        arrivals = {int(results["place"][agent]): agent for agent in np.flatnonzero(waits > 0).tolist()}
        # A first arrival may be doomed by an enemy or lack the speed for a jump, so one gives way each time.
        renewed = self._random.choice(list(arrivals)) if arrivals else None
        latest = self._arena.world(0).rules.time_limit // 2
        for key, agent in arrivals.items():
            known = self._places.get(key)
            if known is None or (
                key == renewed
                and known is not place
                and place.frame + waits[agent] < max(known.frame, latest)
            ):
                self._note(runner, self._play(runner, agent, waits[agent], start), again=True)
        return int(results["frames"].sum())
