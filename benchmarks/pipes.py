"""Swimmy and flappy: how soon networks learn them, and how well champions do on unseen seeds."""

import statistics
import tempfile
from pathlib import Path

import gpagents
from benchmarks.common import searched
from gpagents.agents import Agent
from gpagents.evolution.search import Generation
from gpagents.evolution.settings import search_settings
from gpagents.levels.model import Level
from gpagents.methods import open_search

UNSEEN = 200
"""Seeds from 0, which no search uses."""


def win_rate(agent: Agent, level: Level) -> float:
    return statistics.mean(result.won for result in gpagents.run(agent, level, seeds=UNSEEN).results)


def swimmy_generations(level: Level, seed: int) -> tuple[int, int]:
    """Until a fish first passes 50 pipes, and until one does so on all the seeds of a trial."""
    passing = []

    def observe(generation: Generation) -> None:
        if generation.scores.results["score"].max() >= 50:
            passing.append(generation.search.tally.generation)

    settings = search_settings({"agent": "neat", "population": 50, "seed": seed, "evaluations": 50_000})
    with open_search([level], settings) as search:
        search.run(observe)
    return min(passing, default=search.tally.generation), search.tally.generation


def main() -> None:
    swimmy, flappy = map(gpagents.load_level, ("swimmy/standard", "flappy/standard"))
    first, sure = map(
        statistics.median, zip(*(swimmy_generations(swimmy, seed) for seed in range(31)), strict=True)
    )
    print(
        f"swimmy, neat, population 50: a median of {first} generations to 50 pipes, {sure} to a sure winner"
    )

    runs = [searched([flappy], agent="mlp", seed=seed, seconds=10) for seed in range(10)]
    rates = [win_rate(run.champion.agent, flappy) for run in runs]
    slowest = max(run.tally.seconds for run in runs)
    print(
        f"flappy, mlp: unseen seeds won {' '.join(f'{rate:.0%}' for rate in rates)}; at most {slowest:.1f} s"
    )

    with tempfile.TemporaryDirectory() as folder:
        for level in (swimmy, flappy):
            evolved = gpagents.evolve(level, out=Path(folder, level.game), agent="lisp")
            rate = win_rate(evolved.champion, level)
            print(f"{level.game}, lisp: {evolved.size} nodes win {rate:.0%}, after {evolved.seconds:.1f} s")
