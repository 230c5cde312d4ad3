"""`simplify`: the simplifier for an agent file and its levels."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.agents import Agent, AgentSource, agent_text, check_agent_output, load_agent, save_agent
from gpagents.engine.arena import Arena
from gpagents.evolution.exam import Steadiness
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.evolution.standing import finished
from gpagents.levels.files import noting_reads
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.loading import load_levels
from gpagents.simplifier.landmarks.rewriting import readable
from gpagents.simplifier.shrinking import shrink
from gpagents.slipping import checked_slip
from gpagents.training.provenance import claim, claimed_slip, traits, with_header


@dataclass(frozen=True)
class Simplified:
    program: Agent
    """Or the network, if one was given."""
    size_before: int
    solved: int
    levels: int
    steadiness: Steadiness | None
    """How it does under the slip, if there was one."""

    @property
    def size(self) -> int:
        return self.program.size

    @property
    def source(self) -> str:
        return agent_text(self.program)


@noting_reads()
def simplify(
    agent: AgentSource,
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    slip: float | None = None,
    force: bool = False,
    jobs: int | None = None,
    **options: Unpack[LevelOptions],
) -> Simplified:
    """The smallest agent found that wins the same `levels` as `agent`, saved if `out` is given.

    It also keeps the wins under `slip`, which by default is the one that the program's header names.
    """
    with Arena(load_levels(levels, **options), jobs) as arena:
        program = load_agent(agent, arena.game)
        if out:
            check_agent_output(program, Path(out), force)
        slip = checked_slip(claimed_slip(program) if slip is None else slip, arena.game)
        # The seeds that `run` plays by default come first, so that what it showed is kept.
        judge = Judge(arena, Fitness(arena, {}), fresh=True, slip=slip)
        standing = shrink(judge.try_agent(program), judge, arena.game.search_sensors(arena.levels[:1]))
        standing = readable(standing, judge)
        standing = finished(standing, judge.fitness)
    wins = standing.wins[standing.slipped]
    steadiness = Steadiness(slip, int(wins.sum()), len(wins)) if slip else None
    lines = claim(standing, arena.levels, "{}"), *traits(standing.agent, steadiness)
    smaller = with_header(standing.agent, *lines)
    if out:
        save_agent(smaller, out)
    return Simplified(smaller, program.size, standing.solved, len(arena.levels), steadiness)
