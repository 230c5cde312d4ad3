"""`watch`, `play` and `edit`: the studio's three doors."""

from typing import Annotated

import typer

from gpagents.cli.app import AgentFile, GameName, Goal, Map, OneLevel, Seed, Set, Start, app, level_options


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
    game: GameName = None,
    settings: Set = None,
    start: Start = None,
    goal: Goal = None,
    roles: Map = None,
) -> None:
    """Edit a level, or begin a new one."""
    from gpagents import editor

    editor.edit(level, **level_options(game, settings, start, goal, roles))
