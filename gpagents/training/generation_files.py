"""Agents that a run keeps beside its champion: the front, and each generation's best, median and worst."""

import re
from collections.abc import Sequence
from pathlib import Path

from gpagents.agents import agent_text
from gpagents.evolution.front import FrontMember
from gpagents.evolution.search import Generation
from gpagents.output_folder import OutputFolder

_GENERATIONS = "generations"
_NAMES = ("best", "median", "worst")


def keep_generation(generation: Generation, run_folder: OutputFolder) -> None:
    number, ranking = generation.search.tally.generation, generation.ranking
    for name, place in zip(_NAMES, (0, len(ranking) // 2, -1), strict=True):
        agent = generation.batch.agent(ranking[place])
        run_folder.write(f"{_GENERATIONS}/{number:05}-{name}{agent.suffix}", agent_text(agent))


def kept_generations(run_folder: Path) -> list[Path]:
    pattern = re.compile(rf"[0-9]+-({'|'.join(_NAMES)})\.(lisp|bas|json)")
    return [path for path in (run_folder / _GENERATIONS).glob("*") if pattern.fullmatch(path.name)]


def keep_front(front: Sequence[FrontMember], run_folder: OutputFolder) -> None:
    """Write each member under its size, and remove those that have left the front."""
    written = {
        run_folder.write(f"front/size-{size:04}{agent.suffix}", str(agent)) for size, _, agent in front
    }
    for path in set((run_folder.path / "front").glob("size-*")) - written:
        run_folder.remove(f"front/{path.name}")
