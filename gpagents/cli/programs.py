"""`fmt` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

import gpagents
from gpagents.cli.app import Force, GameName, Json, app, print_json, print_source

ProgramFile = Annotated[Path, typer.Argument(metavar="AGENT", help="A .lisp or .bas file.")]


@app.command()
def fmt(
    agent: ProgramFile,
    explain: Annotated[bool, typer.Option("--explain", help="Add comments in plain words.")] = False,
    game: GameName = None,
    json: Json = False,
) -> None:
    """Check a program and print it in standard form."""
    from gpagents.commands.program_text import load_program

    source = gpagents.fmt(agent, game=game, explain=explain)
    if json:
        program = load_program(agent, game)
        print_json(
            {"game": program.game, "language": program.language, "size": program.size, "source": source}
        )
    else:
        print_source(source)


@app.command()
def export(
    agent: Annotated[Path, typer.Argument(metavar="AGENT", help="A .lisp, .bas or network .json file.")],
    to: Annotated[
        str | None,
        typer.Option("--to", help="python, javascript or lua; by default as --out ends, or else python."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", help="The file; by default, print it.")] = None,
    game: GameName = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Write an agent as a Python, JavaScript or Lua module with no dependencies."""
    source = gpagents.export(agent, out, to=to, game=game, force=force)
    if json:
        print_json({"module": out, "source": source})
    elif out:
        print(f"Wrote {out}")
    else:
        print_source(source)
