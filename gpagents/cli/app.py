"""The application, and the arguments that several commands take."""

import io
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any, cast, get_args, get_origin

import typer

from gpagents.errors import InputError
from gpagents.levels.flags import LEVEL_FLAGS, Flag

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
GameName = Annotated[str | None, typer.Option("--game", help=LEVEL_FLAGS["game"].help)]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**31 - 1, help="The random seed.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, max=1024, help="Threads; by default one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work on.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is already at the output path.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def pairs(option: str, items: list[str] | None) -> dict[str, str]:
    """Repeated `KEY=VALUE` options as a mapping."""
    for item in items or ():
        if "=" not in item:
            raise InputError(option, f"`{item}` has no `=`", f"Write it as {option} KEY=VALUE.")
    return {key.strip(): value.strip() for key, _, value in (item.rpartition("=") for item in items or ())}


def _parameter(keyword: str, flag: Flag) -> Parameter:
    """A mapping is typed as a repeated flag, and a sequence as one word with commas."""
    container = get_origin(flag.kind)
    kind: Any = list[str] if container is Mapping else str if container else flag.kind
    name = f"{flag.name}/--no-{flag.name[2:]}" if kind is bool else flag.name
    option = typer.Option(name, metavar=flag.metavar, help=flag.help)
    return Parameter(keyword, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


def _value(flag: Flag, typed: Any) -> Any:
    """What was typed for a flag, as its keyword takes it."""
    from gpagents.levels.options import read_point

    if flag.kind == Sequence[int]:
        return read_point(typed, flag.name) if typed else None
    if get_origin(flag.kind) is not Mapping:
        return typed
    if get_origin(get_args(flag.kind)[1]) is not Mapping:
        return pairs(flag.name, typed)
    tables: dict[str, dict[str, str]] = {}
    for name, value in pairs(flag.name, typed).items():
        table, _, key = name.partition(".")
        tables.setdefault(table, {})[key] = value
    return tables


def level_command(command: Callable[..., None], search: Mapping[str, Flag] | None = None) -> None:
    """Add a command that reads levels. Its `options` are filled in from the level flags, and from `search`.

    The help lists the flags of `search` before `--test`, and the level flags last.
    """
    shared = {**(search or {}), **LEVEL_FLAGS}

    @wraps(command)
    def with_flags(**given: Any) -> None:
        command(options={name: _value(flag, given.pop(name)) for name, flag in shared.items()}, **given)

    flags: list[Parameter] = []
    for name, own in signature(command).parameters.items():
        if name == "test" and search:
            flags += starmap(_parameter, search.items())
        if name != "options":
            flags.append(own.replace(kind=Parameter.KEYWORD_ONLY))
    flags += starmap(_parameter, LEVEL_FLAGS.items())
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
