"""Keeping each generation's best, median and worst agent as files that `watch` and `run` can replay."""

from pathlib import Path

from gpagents.agents import save_agent
from gpagents.evolution.search import Generation

_ALBUM = "generations"
_NAMES = ("best", "median", "worst")


def keep_generation(generation: Generation, run_folder: Path) -> None:
    number, ranking = generation.search.tally.generation, generation.ranking
    for name, place in zip(_NAMES, (0, len(ranking) // 2, -1), strict=True):
        agent = generation.batch.agent(ranking[place])
        save_agent(agent, run_folder / _ALBUM / f"{number:05}-{name}{agent.suffix}")


def kept_generations(run_folder: Path) -> list[Path]:
    return [path for name in _NAMES for path in (run_folder / _ALBUM).glob(f"[0-9]*-{name}.*")]
