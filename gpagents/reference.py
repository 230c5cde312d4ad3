"""A game's declarations as tables, for `gpagents games` and for the manual."""

from collections.abc import Sequence
from typing import NamedTuple

from gpagents.commands.catalogue import GameInfo, LevelInfo
from gpagents.games.mechanics import Mechanic
from gpagents.games.settings import Setting, spelt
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
            [(each.name, spelt(each.default), each.expects, each.description) for each in game.settings],
        ),
        *(_preset_table(each, game.settings) for each in game.settings if each.presets),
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
    return f"{mechanic.setting.name} = {spelt(mechanic.setting.default)}" if mechanic.setting else ""


def _range(word: Word) -> str:
    return "{:.12g} to {:.12g}".format(*word.bounds) if word.numeric else ""


def _preset_table(chooser: Setting, settings: Sequence[Setting]) -> Table:
    """A column for each preset, and a row for each setting that any of them changes."""
    presets = chooser.presets.values()
    rows = [
        (each.name, *(spelt(preset.get(each.name, each.default)) for preset in presets))
        for each in settings
        if any(each.name in preset for preset in presets)
    ]
    return Table(f"Settings by {chooser.name}", ("Setting", *chooser.presets), rows)


def _without_empty_columns(table: Table) -> Table:
    used = [index for index, column in enumerate(zip(*table.rows, strict=True)) if any(column)]
    headings, *rows = (tuple(row[index] for index in used) for row in (table.headings, *table.rows))
    return Table(table.title, headings, rows)
