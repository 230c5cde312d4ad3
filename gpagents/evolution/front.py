"""The Pareto front of size against fitness, among agents that played a whole trial."""

from collections.abc import Sequence
from typing import NamedTuple

from gpagents.agents import Agent

_MOST_MEMBERS = 32


class FrontMember(NamedTuple):
    size: int
    fitness: float
    """The mean over the trial's levels and seeds."""
    agent: Agent


def with_member(front: Sequence[FrontMember], newcomer: FrontMember) -> list[FrontMember]:
    """The front, smallest first, with `newcomer` if no member is both as small and as fit."""
    kept: list[FrontMember] = []
    for member in sorted([*front, newcomer], key=lambda one: (one.size, -one.fitness)):
        if not kept or member.fitness > kept[-1].fitness:
            kept.append(member)
    if len(kept) > _MOST_MEMBERS:
        # A growing route is a new champion at every step. The member that adds the least fitness goes.
        del kept[min(range(1, len(kept) - 1), key=lambda at: kept[at].fitness - kept[at - 1].fitness)]
    return kept
