"""The application, and the arguments that several commands take."""

import io
import json
import sys
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from gpagents.errors import InputError

if TYPE_CHECKING:
    from gpagents.levels.options import LevelOptions

app = typer.Typer(
    help="Evolve game-playing programs that people can read.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _commands() -> None:
    """Makes `gpagents` a group of commands."""


_LEVEL = "A file, a folder, FILE#N, a built-in (platformer2d/NAME) or a built-in set (platformer2d/)."
Levels = Annotated[list[str], typer.Argument(metavar="LEVEL...", help=_LEVEL)]
OneLevel = Annotated[str, typer.Argument(metavar="LEVEL", help=_LEVEL)]
AgentFile = Annotated[Path, typer.Argument(metavar="AGENT", help="A .lisp, .bas or network .json file.")]
GameName = Annotated[str | None, typer.Option("--game", help="The game, where the files leave it open.")]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**31 - 1, help="The random seed.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, max=1024, help="Threads; by default one a core.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is already at the output path.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def pairs(option: str, items: list[str] | None) -> dict[str, str]:
    """Repeated `KEY=VALUE` options as a mapping."""
    for item in items or ():
        if "=" not in item:
            raise InputError(option, f"`{item}` has no `=`", f"Write it as {option} KEY=VALUE.")
    return {key.strip(): value.strip() for key, _, value in (item.rpartition("=") for item in items or ())}


def tuning_tables(items: list[str] | None) -> dict[str, dict[str, str]]:
    """Repeated `--tune TABLE.KEY=VALUE` options, by table."""
    tables: dict[str, dict[str, str]] = {}
    for name, value in pairs("--tune", items).items():
        table, _, key = name.partition(".")
        tables.setdefault(table, {})[key] = value
    return tables


def _level_options(
    *,
    game: GameName = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a level setting.")
    ] = None,
    start: Annotated[str | None, typer.Option(metavar="X,Y[,Z]", help="The start, from 0.")] = None,
    goal: Annotated[str | None, typer.Option(metavar="X,Y[,Z]", help="The goal, from 0.")] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="NAME=ROLE", help="The role of a map's layer, object or colour."),
    ] = None,
) -> "LevelOptions":
    from gpagents.levels.options import LevelOptions, read_point

    return LevelOptions(
        game=game,
        settings=pairs("--set", settings),
        start=read_point(start, "--start") if start else None,
        goal=read_point(goal, "--goal") if goal else None,
        roles=pairs("--map", roles),
    )


def level_command(command: Callable[..., None]) -> None:
    """Add a command that reads levels. Its `options` are filled in from the flags that all those share."""
    shared = signature(_level_options).parameters

    @wraps(command)
    def with_flags(**given: Any) -> None:
        options = _level_options(**{name: given.pop(name) for name in shared})
        command(options=options, **given)

    own = [parameter for parameter in signature(command).parameters.values() if parameter.name != "options"]
    flags = [*own, *shared.values()]
    cast(Any, with_flags).__signature__ = Signature(flags)
    with_flags.__annotations__ = {flag.name: flag.annotation for flag in flags}
    app.command()(with_flags)


def print_source(source: str) -> None:
    """Print a file's text. Where it is redirected it is UTF-8, like every file that we write."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    print(source, end="")


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result, default=str))
