"""Writes the manual's reference pages from the code's own declarations: `python docs/make_reference.py`."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from typer.main import get_command

import gpagents
from gpagents.cli import add_commands
from gpagents.cli.app import app
from gpagents.commands.convert import Conversion
from gpagents.commands.playtest import Playtest, Playtested
from gpagents.commands.run import RunResult
from gpagents.commands.simplify import Simplified
from gpagents.comparing.results import Comparison
from gpagents.evolution.exam import Steadiness
from gpagents.evolution.settings import COMPARE_FLAGS, SEARCH_FLAGS
from gpagents.levels.flags import LEVEL_FLAGS, Flag
from gpagents.reference import Table, summary_of, tables_of
from gpagents.training.interface import FirstWin, Hooks

DOCS = Path(__file__).resolve().parent
GENERATED = "This page is generated: `python docs/make_reference.py`.\n"
GAMES = """\
# Game reference

Every game's words, tiles, settings and built-in levels. `gpagents games GAME` prints the same tables.
Search leaves out a sensor in a group unless `--sensors`, or a setting named as the group, asks for it.
"""
FLAGS = """\
# Command-line reference

Every command's arguments and flags. [Commands](commands.md) has the exit status and the JSON keys.
"""
API = """\
# API reference

Every name in `gpagents`, and then the types that its functions take and return. `Unpack[...]` stands for the
keywords of that type. The level options and the search options are listed last.
`LevelSources` is a LEVEL, a `Level` or a list of them; `AgentSource` is a path or a loaded agent.
"""
TYPES = (
    Hooks,
    FirstWin,
    Steadiness,
    RunResult,
    Simplified,
    Conversion,
    Playtest,
    Playtested,
    Comparison,
)


def markdown(table: Table) -> str:
    rows = [table.headings, ("---",) * len(table.headings), *((f"`{a}`", *rest) for a, *rest in table.rows)]
    lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
    return "\n".join([*([f"### {table.title}", ""] if table.title else []), *lines, ""])


def games_page() -> Iterator[str]:
    games = gpagents.list_games()
    yield from (GAMES, GENERATED, ", ".join(f"[{game.name}](#{game.name})" for game in games) + "\n")
    for game in games:
        yield from (f"## {game.name}\n\n{summary_of(game)}\n", *map(markdown, tables_of(game)))


def flags_page() -> Iterator[str]:
    add_commands()
    yield from (FLAGS, GENERATED)
    for name, command in sorted(get_command(app).commands.items()):
        rows = []
        for flag in command.params:
            names = [*flag.opts, *flag.secondary_opts] if flag.opts[0].startswith("-") else []
            default = "" if flag.default is None or flag.default is False else str(flag.default)
            typed = f"{' / '.join(names)} {flag.metavar or ''}".strip()
            rows.append((typed, "on" if flag.default is True else default, flag.help or ""))
        yield from (
            f"## {name}\n\n{command.help}\n",
            markdown(Table("", ("Give", "Default", "Meaning"), rows)),
        )


def outline(node: ast.stmt, lines: list[str]) -> Iterator[str]:
    """A definition as it is written, without its code and its private parts."""
    decorators = node.decorator_list if node.col_offset else []
    yield from lines[min(part.lineno for part in (node, *decorators)) - 1 : node.body[0].lineno - 1]
    for before, part in pairwise([None, *node.body]):
        is_text = isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)
        if isinstance(node, ast.FunctionDef):
            if before is None:
                yield from (
                    lines[part.lineno - 1 : part.end_lineno] if is_text else [" " * part.col_offset + "..."]
                )
        elif is_text or isinstance(part, ast.AnnAssign):
            yield from lines[part.lineno - 1 : part.end_lineno]
        elif isinstance(part, ast.FunctionDef) and (part.name == "__init__" or part.name[0] != "_"):
            yield from outline(part, lines)


def keywords(title: str, about: str, flags: dict[str, Flag]) -> Iterator[str]:
    rows = []
    for name, flag in flags.items():
        kind = inspect.formatannotation(flag.kind).replace("collections.abc.", "")
        rows.append((name, f"`{kind}`", f"`{flag.name}`", flag.help))
    yield from (f"## {title}\n\n{about}\n", markdown(Table("", ("Keyword", "Type", "Flag", "Meaning"), rows)))


def api_page() -> Iterator[str]:
    yield from (API, GENERATED)
    public = [getattr(gpagents, name) for name in sorted(gpagents.__all__)]
    for thing in (*filter(inspect.isfunction, public), *filter(inspect.isclass, public), *TYPES):
        source = textwrap.dedent(inspect.getsource(thing))
        lines = outline(ast.parse(source).body[0], source.splitlines())
        yield "\n".join([f"## {thing.__name__}\n", "```pyi", *filter(None, lines), "```\n"])
    yield from keywords("LevelOptions", "Every function that reads levels takes these.", LEVEL_FLAGS)
    shared = ", ".join(f"`{name}`" for name in COMPARE_FLAGS)
    about = f"`evolve` takes these, and `compare` takes {shared}. None leaves an option at its default."
    yield from keywords("Search options", about, SEARCH_FLAGS)


def pages() -> dict[Path, str]:
    makers = {"games/reference.md": games_page, "flags.md": flags_page, "api.md": api_page}
    return {DOCS / name: "\n".join(make()) for name, make in makers.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
