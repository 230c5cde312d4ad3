"""Route search on a copy of a level, for as long as it gets somewhere."""

from dataclasses import dataclass

import numpy as np

from gpagents.agents import Agent
from gpagents.engine.clock import Stop
from gpagents.engine.runner import Stopped
from gpagents.evolution.search import Generation
from gpagents.evolution.settings import SearchSettings
from gpagents.games.state import NEVER, Outcome, World
from gpagents.levels.model import Level, Mask
from gpagents.methods import open_search
from gpagents.playtesting.diagnosing.ways import Ways

BRIEF, THOROUGH = 30, 150
"""Generations without a gain, after which an attempt ends. Each has about 500 candidates."""


@dataclass
class Attempt:
    agent: Agent | None
    """The win, or else the route that ends nearest the target."""
    reached: Mask
    """The cells of the terrain in which the player was alive."""
    patience: int = 0
    won: bool = False
    frames: int = 0
    """Of the win."""
    starved: bool = False
    """Whether any candidate did."""


class Searcher:
    """Its work is counted in generations, so that results repeat. It raises `Stopped` at either limit."""

    def __init__(self, seed: int, jobs: int | None, stop: Stop, generations: int = NEVER) -> None:
        self.seed, self.jobs, self.stop, self._generations_left = seed, jobs, stop, generations

    def attempt(
        self, level: Level, world: World, ways: Ways, patience: int, earlier: Attempt | None = None
    ) -> Attempt:
        """Go on from an `earlier` attempt. Only a thorough one counts every new cell as a gain."""
        terrain = ways.terrain
        reached = earlier.reached.copy() if earlier else np.zeros(len(terrain.tiles), np.bool_)
        attempt = Attempt(earlier.agent if earlier else None, reached, patience)
        nearest, furthest, idle = np.inf, -np.inf, 0

        def observe(generation: Generation) -> None:
            nonlocal nearest, furthest, idle
            results = generation.scores.results[0]
            alive = np.flatnonzero(np.isin(results["outcome"], (Outcome.PLAYING, Outcome.STUCK)))
            attempt.starved |= bool((results["outcome"] == Outcome.STARVED).any())
            cells = terrain.cells_at(results[alive])
            costs, progress = ways.cost_on_foot(cells), results["progress"].max()
            is_new = patience >= THOROUGH and (terrain.footing[cells] & ~reached[cells]).any()
            is_nearer = costs.min(initial=np.inf) < nearest
            if is_nearer:
                nearest, attempt.agent = costs.min(), generation.batch.agent(int(alive[costs.argmin()]))
            idle = 0 if is_new or is_nearer or progress > furthest else idle + 1
            reached[cells], furthest = True, max(furthest, progress)

        settings = SearchSettings(
            agent="basic",
            seed=(self.seed + patience) % 2**31,
            evaluations=NEVER,
            look_ahead=False,
            tuning={"auto": {"reflexes": "no"}},
        )
        with open_search(
            [level],
            settings,
            self.jobs,
            attempt.agent,
            only_seed=self.seed,
            stop=self.stop,
            prepared={0: world},
        ) as search:
            for _ in search.generations(observe, self.stop):
                self._generations_left -= 1
                if search.champion.wins_all_levels or idle >= patience or self._generations_left <= 0:
                    break
        if search.champion.wins_all_levels:
            attempt.agent, attempt.won = search.champion.agent, True
            attempt.frames = int(search.champion.results["frames"][0])
        elif idle < patience:
            raise Stopped
        return attempt
