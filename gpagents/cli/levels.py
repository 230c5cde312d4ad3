"""The commands `convert`, `generate`, `games` and `levels`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import gpagents
from gpagents.cli.app import Force, Json, OneLevel, Seed, app, level_command, pairs, print_json
from gpagents.levels.flags import LevelOptions

if TYPE_CHECKING:
    from gpagents.commands.convert import Conversion
    from gpagents.reference import Table

AnyGame = Annotated[str | None, typer.Argument(metavar="[GAME]", help="Only this game.")]


@level_command
def convert(
    options: LevelOptions,
    level: OneLevel,
    out: Annotated[
        Path | None, typer.Option(help="The file, or a folder for several levels. By default NAME.level.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Turn a level of another format into a .level file."""
    done = gpagents.convert(level, out, force=force, **options)
    first = _facts(done[0])
    if json:
        print_json({**first, "results": [_facts(each) for each in done]})
    elif len(done) > 1:
        print(f"Wrote {len(done)} levels to {out}")
    else:
        origin = done[0].level.origin
        marks = [f"{name} {','.join(map(str, first[name]))}" for name in ("start", "goal") if first[name]]
        counts = [f"{count} {role}" for role, count in first["counts"].items() if count and role != "empty"]
        # Loading has already shown the notes of an interpreted level.
        for note in () if origin.interpreted else origin.notes:
            print(note)
        print(f"Wrote {first['path']}: {', '.join([first['game'], *marks, *counts])}")


def _facts(conversion: "Conversion") -> dict[str, Any]:
    level = conversion.level
    return {
        "game": level.game,
        "start": level.start and level.coordinates(level.start),
        "goal": level.goal and level.coordinates(level.goal),
        "counts": conversion.counts,
        "path": conversion.path,
        "notes": level.origin.notes,
        "left_out": conversion.named("left out"),
        "approximated": conversion.named("approximated"),
        "guessed": conversion.named("guessed"),
    }


@app.command()
def generate(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game that has a generator.")],
    count: Annotated[int, typer.Option(help="How many levels.")] = 1,
    seed: Seed = 0,
    difficulty: Annotated[float, typer.Option(help="From 0 to 1.")] = 0.5,
    mechanics: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="NAME,...", help="Mechanics that the levels need; `games` lists them."
        ),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Ask for a mechanic by its setting."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The folder. By default GAME-SEED.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Make new levels."""
    out = out or Path(f"{Path(game).stem}-{seed}")
    made = gpagents.generate(
        game,
        count,
        seed=seed,
        difficulty=difficulty,
        mechanics=mechanics or (),
        settings=pairs("--set", settings),
        out=out,
        force=force,
    )
    if json:
        print_json({"game": made[0].game, "levels": [level.label for level in made]})
    else:
        print(f"Wrote {made[0].label}" if count == 1 else f"Wrote {count} levels to {out}")


@app.command()
def games(game: AnyGame = None, json: Json = False) -> None:
    """List the games, or show one's words, tiles and settings."""
    from gpagents.commands.catalogue import list_games
    from gpagents.reference import Table, summary_of, tables_of

    found = list_games(game)
    if json:
        print_json(asdict(found[0]) if game else {"games": [asdict(each) for each in found]})
    elif game:
        print(f"{found[0].name}: {summary_of(found[0])}")
        for table in tables_of(found[0]):
            print(f"\n{table.title}")
            _print_table(table)
    else:
        rows = [(each.name, str(len(each.levels)), each.description) for each in found]
        _print_table(Table("Games", ("Game", "Levels", "About"), [*rows]))
        print("\n`gpagents games GAME` shows a game's words, tiles and settings.")


@app.command()
def levels(game: AnyGame = None, json: Json = False) -> None:
    """List the built-in levels, easiest first."""
    from gpagents.commands.catalogue import list_levels
    from gpagents.reference import level_table

    found = list_levels(game)
    if json:
        print_json({"levels": [asdict(each) for each in found]})
    else:
        _print_table(level_table(found))


def _print_table(table: "Table") -> None:
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as Grid

    # The first column is for copying, so it is never wrapped or cut.
    first = Column(table.headings[0], no_wrap=True, style="cyan")
    grid = Grid(first, *(Column(each, overflow="fold") for each in table.headings[1:]), box=None)
    for row in table.rows:
        grid.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1000  # A row a line, for grep.
    console.print(grid)
