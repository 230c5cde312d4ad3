"""`demo`: the whole job on one built-in level."""

from os import PathLike
from typing import Unpack

from gpagents.evolution.commands import evolve
from gpagents.evolution.folder import free_folders
from gpagents.evolution.run import Evolved, Hooks
from gpagents.running import run

LEVEL = "platformer2d/stepping_stones"
FILM = "champion.gif"


def demo(
    *, out: str | PathLike[str] | None = None, seed: int = 0, force: bool = False, **hooks: Unpack[Hooks]
) -> Evolved:
    """Evolve a program for a built-in level, and save a film of it beside its source."""
    evolved = evolve(LEVEL, out=out or next(free_folders("demo")), seed=seed, force=force, **hooks)
    run(evolved.agent, LEVEL, gif=evolved.agent.with_name(FILM), force=force)
    return evolved
