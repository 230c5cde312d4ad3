"""`simplify`: the simplifier for an agent file and its levels."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.agents import Agent, AgentSource, agent_text, check_suffix, load_agent, save_agent
from gpagents.engine.arena import Arena
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.evolution.provenance import with_header
from gpagents.languages.program import Program
from gpagents.levels.files import refuse_overwrite
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.simplifier.shrinking import shrink


@dataclass(frozen=True)
class Simplified:
    program: Agent
    """Or the network, if one was given."""
    size_before: int
    solved: int
    levels: int

    @property
    def size(self) -> int:
        return self.program.size

    @property
    def source(self) -> str:
        return agent_text(self.program)


def simplify(
    agent: AgentSource,
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    **options: Unpack[LevelOptions],
) -> Simplified:
    """The smallest agent found that wins the same `levels` as `agent`, saved if `out` is given."""
    with Arena(load_levels(levels, **options), jobs) as arena:
        program = load_agent(agent, arena.game)
        if out:
            check_suffix(program, Path(out))
            refuse_overwrite(Path(out), force)
        judge = Judge(arena, Fitness(arena, {}))
        standing = shrink(judge.try_agent(program), judge, arena.game.default_sensors(arena.levels[0]))
    smaller = with_header(standing, arena.levels)
    if isinstance(program, Program) and isinstance(smaller, Program):
        own_words = [line for line in program.header if not line.startswith(("Wins ", "Made by: "))]
        smaller = replace(smaller, header=(*smaller.header, *own_words))
    if out:
        save_agent(smaller, out)
    return Simplified(smaller, program.size, standing.solved, len(arena.levels))
