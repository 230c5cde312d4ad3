"""Playing one agent on levels that needn't fit in memory, for as long as time allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpagents.agents import Agent, brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.runner import Stopped, requests
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import slip_cases
from gpagents.evolution.standing import WIN_MARGIN, Standing, graded
from gpagents.games.state import Outcome

_LEVELS_AT_ONCE = 64
_FIRST_SEEDS = 10
_MOST_SEEDS_FACTOR = 16
_MOST_FRAMES = 40_000_000
"""A mean that is too near the threshold to call gets more seeds, up to either of these."""


class Steadiness(NamedTuple):
    slip: float
    won: int
    episodes: int

    def __str__(self) -> str:
        return f"{self.won:,} of {self.episodes:,} episodes with --slip {self.slip:g}"


def steadiness_of(
    agent: Agent, arena: Arena, first_seed: int, slip: float, patience: int
) -> Steadiness | None:
    """How an agent does under slips, or None if there is no time to play every episode."""
    cases, brain = slip_cases(len(arena.levels), first_seed, slip), brain_of([agent])
    try:
        outcomes = arena.play(brain, 1, cases, patience)["outcome"][:, 0]
    except Stopped:
        return None
    # Episodes that looked stuck are played out, as `run` would. Those without the time for it stay lost.
    stuck = [case for case, outcome in zip(cases, outcomes, strict=True) if outcome == Outcome.STUCK]
    again = arena.play(brain, 1, stuck, or_until_stopped=True)["outcome"] if stuck else outcomes[:0]
    return Steadiness(slip, int((outcomes == Outcome.WON).sum() + (again == Outcome.WON).sum()), len(cases))


def play_levels(agent: Agent, fitness: Fitness, seeds: Sequence[int], patience: int) -> Standing:
    """Every level of the fitness's arena: on `seeds` if it varies, and otherwise once."""
    arena, brain = fitness.arena, brain_of([agent])
    cases: list[Case] = []
    parts, at_once = [], min(arena.room, _LEVELS_AT_ONCE)
    for first in range(0, len(arena.levels), at_once):
        group = [
            Case(level, seed)
            for level in range(first, min(first + at_once, len(arena.levels)))
            for seed in (seeds if not arena.should_stop() and arena.world(level).rules.varies else [0])
        ]
        cases += group
        if arena.should_stop():
            parts.append(requests(np.zeros(len(group), np.int64)))
        else:
            parts.append(arena.play(brain, 1, group, patience, or_until_stopped=True)[:, 0])
    return graded(agent, patience, cases, np.concatenate(parts, dtype=parts[0].dtype), fitness)


def examine(agent: Agent, fitness: Fitness, seeds: Sequence[int], count: int, patience: int) -> Standing:
    """The agent's record on the first `count` of `seeds`.

    Where the game goes by means, a mean near the threshold gets more seeds, and a shortage of time fewer.
    Episodes that end soon would bias that mean, so seeds are played in blocks, and only whole blocks count.
    """
    game = fitness.arena.game
    if game.winning_mean is None:
        return play_levels(agent, fitness, seeds[:count], patience)
    done = min(_FIRST_SEEDS, count)
    standing = play_levels(agent, fitness, seeds[:done], patience)
    while standing.played.all() and done < _MOST_SEEDS_FACTOR * count:
        is_close = (standing.won_by(-WIN_MARGIN) != standing.won_by(2 * WIN_MARGIN)).any()
        if done >= count and not (
            is_close and standing.results["frames"].sum() * game.frame_cost < _MOST_FRAMES
        ):
            break
        more = seeds[done : min(2 * done, count) if done < count else 2 * done]
        block = play_levels(agent, fitness, more, patience)
        if not block.played.all():
            break
        results = np.concatenate([standing.results, block.results], dtype=block.results.dtype)
        standing = graded(agent, patience, [*standing.cases, *block.cases], results, fitness)
        done += len(more)
    return standing
