"""Keeping each generation's best, median and worst agent as files that `watch` and `run` can replay."""

import re
from pathlib import Path

from gpagents.agents import agent_text
from gpagents.evolution.search import Generation
from gpagents.output_folder import OutputFolder

_ALBUM = "generations"
_NAMES = ("best", "median", "worst")


def keep_generation(generation: Generation, run_folder: OutputFolder) -> None:
    number, ranking = generation.search.tally.generation, generation.ranking
    for name, place in zip(_NAMES, (0, len(ranking) // 2, -1), strict=True):
        agent = generation.batch.agent(ranking[place])
        run_folder.write(f"{_ALBUM}/{number:05}-{name}{agent.suffix}", agent_text(agent))


def kept_generations(run_folder: Path) -> list[Path]:
    pattern = re.compile(rf"[0-9]+-({'|'.join(_NAMES)})\.(lisp|bas|json)")
    return [path for path in (run_folder / _ALBUM).glob("*") if pattern.fullmatch(path.name)]
