"""`demo`: the whole job on one built-in level."""

from os import PathLike
from typing import Unpack

from gpagents.agents import brain_of
from gpagents.commands.evolve import evolve
from gpagents.engine.episode import Episode
from gpagents.loading import load_level
from gpagents.output_folder import OutputFolder
from gpagents.training.folder import RUN_FOLDER, free_folders
from gpagents.training.interface import Evolved, Hooks

LEVEL = "platformer2d/garden"
"""Its plants and cannons keep time, so no blind loop of running and hopping wins it."""
FILM = "champion.gif"


def demo(
    *, out: str | PathLike[str] | None = None, seed: int = 0, force: bool = False, **hooks: Unpack[Hooks]
) -> Evolved:
    """Evolve a program for a built-in level, and save a film of it beside its source."""
    from gpagents.editor.gif import gif_of

    evolved = evolve(LEVEL, out=out or next(free_folders("demo")), seed=seed, force=force, **hooks)
    with OutputFolder(evolved.agent.parent, RUN_FOLDER).opened() as folder:
        folder.write(FILM, gif_of(Episode(load_level(LEVEL), brain_of([evolved.champion]))))
    return evolved
