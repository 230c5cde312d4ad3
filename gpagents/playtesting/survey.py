"""What a short search of fixed size shows about a level: where players die, which coins they miss."""

import math
from collections import Counter

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.clock import Deadline
from gpagents.engine.runner import Snapshot
from gpagents.evolution.search import Generation, Search
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.games.state import Outcome, World
from gpagents.levels.model import Level, Point
from gpagents.methods import open_search
from gpagents.playtesting.coins import CoinSearch, Stretches
from gpagents.playtesting.findings import Survey

_EVALUATIONS, _FRAMES = 40_000, 4_000_000
_EASIEST, _HARDEST = 500, 500_000
"""The evaluations to a first win that count as difficulty 0 and 1."""
_DEATHS = [Outcome.FELL.value, Outcome.KILLED.value, Outcome.STARVED.value]
_TIME_FOR_COINS = 0.4
"""The share of a time limit that is kept for the coins, on a level that has some."""


def cells_of(level: Level, game: Game, positions: np.ndarray) -> np.ndarray:
    """The cell, as a row of x, y and z, of each record's position; the nearest one if it is outside."""
    cells = game.cells_at(np.stack([positions[axis] for axis in "xyz"], axis=-1))
    height, width = (max(grid.shape[axis] for grid in level.grids) for axis in (0, 1))
    return np.asarray(cells.clip(0, (width - 1, height - 1, len(level.grids) - 1)))


def survey(
    level: Level, world: World, best: Agent, seed: int, jobs: int | None, deadline: Deadline
) -> Survey:
    """Its budget of work is fixed, so one level gets one answer. `best` is the proof or the best attempt."""
    game = get_game(level.game, level.label)
    settings = SearchSettings(
        agent="basic",
        evaluations=_EVALUATIONS,
        frames=_FRAMES,
        keep_going=True,
        tuning={"auto": {"reflexes": "no"}},
    )
    deaths: Counter[Point] = Counter()
    repertoire: list[Stretches] = []
    with open_search(
        [level], settings, jobs, only_seed=seed, prepared={0: world} if world else None
    ) as search:
        coins = game.coin_marks(level, search.arena.world(0)) if game.coin_marks else {}
        coin_search = CoinSearch(search.arena, seed, coins, deadline.is_set)

        def follow(standing: Standing) -> None:
            coin_search.follow(brain_of([standing.agent]), int(standing.results["frames"][0]))

        def observe(generation: Generation) -> None:
            results, batch = generation.scores.results[0], generation.batch
            died = cells_of(level, game, results[np.isin(results["outcome"], _DEATHS)])
            deaths.update(map(Point._make, died.tolist()))
            for task in batch.tasks:
                if isinstance(task.start, Snapshot):
                    assert batch.brain is not None  # Built-in methods pack their candidates.
                    coin_search.visit(batch.brain, task.start)
                    repertoire.append(Stretches(batch.brain, task.results["allowance"].copy()))

        coin_search.follow(brain_of([best]), world.rules.time_limit)
        champion = search.run(observe, deadline.share(1 - _TIME_FOR_COINS * bool(coins)))
        complete = search.spent == 1
        difficulty = _difficulty(search) if complete or champion.wins_all_levels else None
        follow(champion)
        complete &= coin_search.run(repertoire)
    missed, not_looked_for = coin_search.not_taken()
    return Survey(
        difficulty=difficulty,
        deaths={"killed": dict(deaths)},
        coins=len(coins),
        coins_missed=missed,
        coins_not_looked_for=not_looked_for,
        complete=complete,
    )


def _difficulty(search: Search) -> float:
    tally, progress = search.tally, float(search.champion.results["progress"][0])
    # Without a win, the work so far is scaled up by the share of the way that is left.
    scaled = tally.evaluations / max(progress, 0.01) ** 2
    work = scaled if tally.won_evaluations is None else tally.won_evaluations
    return round(min(1, math.log(max(work / _EASIEST, 1), _HARDEST / _EASIEST)), 2)
