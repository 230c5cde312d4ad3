"""A game's declarations as tables, for `gpagents games` and for the manual."""

from collections.abc import Sequence
from typing import NamedTuple

from gpagents.commands.catalogue import GameInfo, LevelInfo
from gpagents.games.mechanics import Mechanic
from gpagents.games.settings import Setting
from gpagents.games.vocabulary import Word


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    """The first cell of each is something to type."""


def tables_of(game: GameInfo) -> list[Table]:
    """Those that have rows."""
    tables = [
        Table(
            "Controls",
            ("Words", "Key", "Meaning"),
            [(f"start_{word.name}, stop_{word.name}", word.key, word.description) for word in game.controls],
        ),
        Table(
            "Actions",
            ("Word", "Argument", "Key", "Meaning"),
            [(word.name, _range(word), word.key, word.description) for word in game.actions],
        ),
        Table(
            "Axes",
            ("Word", "Values", "Meaning"),
            [(word.name, _range(word), word.description) for word in game.axes],
        ),
        Table(
            "Sensors",
            ("Word", "Values", "Group", "Meaning"),
            [(word.name, _range(word) or "yes or no", word.group, word.description) for word in game.sensors],
        ),
        Table(
            "Legend",
            ("Tile", "Name", "Role", "Meaning"),
            [(tile.char, tile.name, tile.role, tile.description) for tile in game.legend],
        ),
        Table(
            "Settings",
            ("Setting", "Default", "Values", "Meaning"),
            [(each.name, _default(each), each.expects, each.description) for each in game.settings],
        ),
        Table(
            "Fitness terms",
            ("Term", "Weight", "Meaning"),
            [(term.name, f"{term.weight:g}", term.description) for term in game.terms],
        ),
        Table(
            "Mechanics for the generator",
            ("With", "Sets", "Adds"),
            [(each.name, _switch(each), each.description) for each in game.mechanics],
        ),
        level_table(game.levels),
    ]
    return [_without_empty_columns(table) for table in tables if table.rows]


def level_table(levels: Sequence[LevelInfo]) -> Table:
    rows = [(each.level, " x ".join(map(str, each.size)), each.description or each.name) for each in levels]
    return Table("Built-in levels", ("Level", "Size", "About"), [*rows])


def summary_of(game: GameInfo) -> str:
    lights = f"{game.lights} lights" if game.lights else "no lights"
    waits = "can wait" if game.waits else "can't wait"
    generator = "a" if game.generator else "no"
    return f"{game.description} Programs have {lights} and {waits}. It has {generator} level generator."


def _switch(mechanic: Mechanic) -> str:
    return f"{mechanic.setting.name} = {_default(mechanic.setting)}" if mechanic.setting else ""


def _range(word: Word) -> str:
    return "{:.12g} to {:.12g}".format(*word.bounds) if word.numeric else ""


def _default(setting: Setting) -> str:
    if isinstance(setting.default, bool):
        return "yes" if setting.default else "no"
    return setting.default if isinstance(setting.default, str) else f"{setting.default:.12g}"


def _without_empty_columns(table: Table) -> Table:
    used = [index for index, column in enumerate(zip(*table.rows, strict=True)) if any(column)]
    headings, *rows = (tuple(row[index] for index in used) for row in (table.headings, *table.rows))
    return Table(table.title, headings, rows)
