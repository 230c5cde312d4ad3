"""Scoring a whole population in compiled code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from gpagents.agents import Agent, AgentSource, load_agent, play_agents
from gpagents.engine.arena import Arena, Case
from gpagents.errors import InputError
from gpagents.evolution.fitness import Fitness
from gpagents.games.state import Outcome
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.slipping import checked_slip

MAX_EPISODES = 10_000_000


@dataclass(frozen=True)
class Evaluation:
    """Each array has a row for each agent. Its columns go level by level, and within a level seed by seed."""

    fitness: NDArray[np.float64]
    """What `evolve` maximises: by default, progress plus 1 for a win."""
    won: NDArray[np.bool_]
    progress: NDArray[np.float64]
    score: NDArray[np.float64]
    frames: NDArray[np.int64]
    imagined: NDArray[np.int64]
    """Frames imagined to look ahead, besides the real ones."""


def evaluate(
    agents: Iterable[AgentSource] | AgentSource,
    levels: LevelSources,
    *,
    seed: int = 0,
    seeds: int = 1,
    slip: float = 0,
    weights: Mapping[str, float] | None = None,
    jobs: int | None = None,
    **options: Unpack[LevelOptions],
) -> Evaluation:
    """Play every agent on every level, on `seeds` seeds from `seed` up. The agents may be of any kinds.

    `slip` is as in `run`.
    """
    listed: Iterable[Any] = [agents] if isinstance(agents, Agent | str | PathLike) else agents
    with Arena(load_levels(levels, **options), jobs) as arena:
        game, fitness = arena.game, Fitness(arena, weights or {})
        words = game.vocabulary
        # An agent that has the game's own vocabulary needs no check.
        players = [
            one if getattr(one, "vocabulary", None) is words else load_agent(one, game) for one in listed
        ]
        if not 0 < seeds <= MAX_EPISODES // (len(arena.levels) * max(1, len(players))):
            cause = f"{len(players):,} agents can't play {seeds:,} seeds on {len(arena.levels):,} levels"
            raise InputError("seeds", cause, f"Ask for 1 to {MAX_EPISODES:,} episodes in all.")
        slip = checked_slip(slip, game)
        cases = [
            Case(level, seed + index, slip) for level in range(len(arena.levels)) for index in range(seeds)
        ]
        results = play_agents(arena, players, cases)
    return Evaluation(
        fitness(cases, results).T,
        np.equal(results["outcome"].T, Outcome.WON.value),
        *(results[name].T.copy() for name in ("progress", "score", "frames", "imagined")),
    )
