"""`check`."""

import os
from typing import Annotated

import typer

import gpagents
from gpagents.cli.app import Json, app, print_json


@app.command()
def check(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A Python file, which this runs, or a name.")],
    levels: Annotated[
        list[str] | None, typer.Argument(metavar="[LEVEL]...", help="By default, the game's own levels.")
    ] = None,
    json: Json = False,
) -> None:
    """Test a game of your own against the game contract."""
    # Numba reads this when it is first imported.
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    passed = gpagents.check(game, levels or (), None if json else lambda name: print(f"ok  {name}"))
    if json:
        print_json({"game": game, "passed": passed})
    else:
        print(f"{game} keeps the contract.")
