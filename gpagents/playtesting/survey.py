"""What a short search of fixed size shows about a level: where players die, which coins they miss."""

import math
from collections import Counter
from dataclasses import dataclass
from threading import Event

import numpy as np

from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.engine.table import Snapshot
from gpagents.evolution.search import Generation, Search
from gpagents.evolution.settings import SearchSettings
from gpagents.games import get_game
from gpagents.games.state import NEVER, Outcome
from gpagents.levels.model import Level, Point

_EVALUATIONS, _FRAMES = 40_000, 4_000_000
_EASIEST, _HARDEST = 500, 500_000
"""The evaluations to a first win that count as difficulty 0 and 1."""
_DEATHS = [Outcome.FELL.value, Outcome.KILLED.value, Outcome.STARVED.value]
_COIN_TERMS = ("coins", "pickups")
_COIN_WORTH = 0.01


@dataclass(frozen=True)
class Survey:
    deaths: dict[Point, int]
    coins: int
    coins_missed: list[Point]
    """Those that no route took and lived."""
    difficulty: float
    """From 0 to 1, by the logarithm of the work that search needs for a win."""


def cells_of(level: Level, scale: int, positions: np.ndarray) -> np.ndarray:
    """The cell, as a row of x, y and z, of each record's position; the nearest one if it is outside."""
    cells = np.stack([positions[axis] // scale for axis in "xyz"], axis=-1).astype(np.int64)
    height, width = (max(grid.shape[axis] for grid in level.grids) for axis in (0, 1))
    return np.asarray(cells.clip(0, (width - 1, height - 1, len(level.grids) - 1)))


def survey(level: Level, seed: int, jobs: int | None, stop: Event | None) -> Survey:
    """Its budget is fixed, and it starts from nothing, so one level always gets one answer."""
    game = get_game(level.game, level.label)
    weights = {term.name: _COIN_WORTH for term in game.terms if term.name in _COIN_TERMS}
    settings = SearchSettings(
        agent="basic",
        evaluations=_EVALUATIONS,
        frames=_FRAMES,
        keep_going=True,
        weights=weights,
        tuning={"auto": {"reflexes": "no"}},
    )
    deaths: Counter[Point] = Counter()
    with Search([level], settings, jobs, only_seed=seed) as search:
        world = search.arena.world(0)
        marks = np.zeros(len(world.marks.values), np.int32)

        def observe(generation: Generation) -> None:
            results = generation.scores.results[0]
            died = cells_of(level, game.scale, results[np.isin(results["outcome"], _DEATHS)])
            deaths.update(map(Point._make, died.tolist()))
            for start in (task.start for task in generation.batch.tasks):
                if isinstance(start, Snapshot):
                    marks[start.marks[:, 0]] |= start.marks[:, 1]

        champion, tally = search.run(observe, stop), search.tally
        winner = Episode(level, brain_of([champion.agent]), seed, world)
    if champion.solved:
        winner.advance(NEVER)
        marks |= winner.world.marks.values
    # Without a win, the work so far is scaled up by the share of the way that is left.
    work = tally.won_evaluations or tally.evaluations / max(float(champion.results["progress"][0]), 0.01) ** 2
    coins = game.coin_marks(level, world) if game.coin_marks else {}
    return Survey(
        dict(deaths),
        len(coins),
        [cell for cell, (index, bits) in coins.items() if not marks[index] & bits],
        round(min(1, math.log(max(work / _EASIEST, 1), _HARDEST / _EASIEST)), 2),
    )
