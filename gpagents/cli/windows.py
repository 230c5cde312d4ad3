"""`watch`, `play` and `edit`: the studio's three doors."""

from pathlib import Path
from typing import Annotated

import typer

import gpagents
from gpagents.cli import status
from gpagents.cli.app import AgentFile, Force, OneLevel, Seed, level_command
from gpagents.levels.flags import LevelOptions

_SLIP = "The chance in each frame that held controls stay as they were; 0 by default. F5 steadies under it."
Slip = Annotated[float | None, typer.Option(metavar="P", help=_SLIP)]


@level_command
def watch(
    options: LevelOptions,
    agent: AgentFile,
    level: OneLevel,
    seed: Seed = 0,
    slip: Slip = None,
) -> None:
    """Step through an agent beside its game, and edit its source."""
    status.hide()
    gpagents.watch(agent, level, seed=seed, slip=slip, **options)


@level_command
def play(
    options: LevelOptions,
    level: OneLevel,
    seed: Seed = 0,
    slip: Slip = None,
) -> None:
    """Play a level yourself. The run can be saved as a program."""
    status.hide()
    gpagents.play(level, seed=seed, slip=slip, **options)


@level_command
def edit(
    options: LevelOptions,
    level: Annotated[
        str | None,
        typer.Argument(metavar="LEVEL", help="A level, or with --game a new .level file or nothing."),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Write an editor for a browser, and open it.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The page that --web writes.")] = None,
    force: Force = False,
    slip: Slip = None,
) -> None:
    """Edit a level, or begin a new one."""
    status.hide()
    if page := gpagents.edit(level, web=web, out=out, force=force, slip=slip, **options):
        print(page)
