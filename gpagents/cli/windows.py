"""`watch`, `play` and `edit`: the studio's three doors."""

from pathlib import Path
from typing import Annotated

import typer

from gpagents.cli.app import (
    AgentFile,
    Force,
    GameName,
    Goal,
    Map,
    OneLevel,
    Seed,
    Set,
    Start,
    app,
    level_options,
)


@app.command()
def watch(
    agent: AgentFile,
    level: OneLevel,
    seed: Seed = 0,
    game: GameName = None,
    settings: Set = None,
    start: Start = None,
    goal: Goal = None,
    roles: Map = None,
) -> None:
    """Step through an agent beside its game, and edit its source."""
    from gpagents import editor

    editor.watch(agent, level, seed=seed, **level_options(game, settings, start, goal, roles))


@app.command()
def play(
    level: OneLevel,
    seed: Seed = 0,
    game: GameName = None,
    settings: Set = None,
    start: Start = None,
    goal: Goal = None,
    roles: Map = None,
) -> None:
    """Play a level yourself. The run can be saved as a program."""
    from gpagents import editor

    editor.play(level, seed=seed, **level_options(game, settings, start, goal, roles))


@app.command()
def edit(
    level: Annotated[
        str | None,
        typer.Argument(metavar="LEVEL", help="A level, or with --game a new .level file or nothing."),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Write an editor for a browser, and open it.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The page that --web writes.")] = None,
    force: Force = False,
    game: GameName = None,
    settings: Set = None,
    start: Start = None,
    goal: Goal = None,
    roles: Map = None,
) -> None:
    """Edit a level, or begin a new one."""
    from gpagents import editor

    options = level_options(game, settings, start, goal, roles)
    if page := editor.edit(level, web=web, out=out, force=force, **options):
        print(page)
