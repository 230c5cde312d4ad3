"""Keeping each generation's best, median and worst agent as files that `watch` and `run` can replay."""

from pathlib import Path

from gpagents.agents import save_agent
from gpagents.evolution.search import Generation

ALBUM = "generations"


def keep_generation(generation: Generation, folder: Path) -> None:
    number, ranking = generation.search.tally.generation, generation.ranking
    for name, place in (("best", 0), ("median", len(ranking) // 2), ("worst", -1)):
        agent = generation.batch.agent(ranking[place])
        save_agent(agent, folder / ALBUM / f"{number:05}-{name}{agent.suffix}")
