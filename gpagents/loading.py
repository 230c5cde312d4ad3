"""Loading what LEVEL arguments name: level files, built-in levels, and the levels of outside games."""

import os
from collections.abc import Sequence
from os import PathLike
from typing import Unpack

from gpagents.errors import InputError
from gpagents.games import choose_game, get_game, outside_levels, settle
from gpagents.gc_pause import collector_paused
from gpagents.levels.finding import Finder
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSource, LevelSources
from gpagents.levels.project_use import Projects


@collector_paused()
def load_levels(sources: LevelSources, **options: Unpack[LevelOptions]) -> list[Level]:
    """Every level that `sources` name, in their order. `Game.check` and `Game.build` check them.

    A `gpagents.toml` beside or above a file adds its game, roles, settings and marks. `options` override it.
    """
    if unknown := options.keys() - LevelOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if game := options.get("game"):
        game = options["game"] = choose_game(game).name
    finder = Finder(options, Projects(get_game))
    listed = [sources] if isinstance(sources, str | PathLike | Level) else sources
    levels = [level for source in listed for each in _expand(source, game) for level in finder.find(each)]
    finder.projects.point_out_unused_roles(finder.maps_under)
    if not levels:
        raise InputError("LEVEL", "no level was given", "Name a file, a folder or a built-in level.")
    for level in levels:
        # What follows `?` in a name is a variant of the same game.
        if game and level.game.partition("?")[0] != game.partition("?")[0]:
            raise InputError(level.label, f"is a level of {level.game}, not of {game}", "Leave out --game.")
    return [settle(_without_settled_caveats(level)) for level in levels]


def load_level(source: LevelSources, **options: Unpack[LevelOptions]) -> Level:
    """The one level that `source` names."""
    first, *others = load_levels(source, **options)
    if others:
        raise InputError(
            source if isinstance(source, str | PathLike) else "LEVEL",
            f"holds {len(others) + 1} levels, and one is needed here",
            f"Name one, such as {first.label}",
        )
    return first


def _without_settled_caveats(level: Level) -> Level:
    if not (caveats := level.origin.caveats):
        return level
    given = level.origin.setting_places.keys()
    return level.with_origin(caveats=tuple(each for each in caveats if given.isdisjoint(each.settled_by)))


def _expand(source: LevelSource, game: str | None) -> Sequence[LevelSource]:
    if isinstance(source, Level):
        return [source]
    address = str(source)
    # With a user's game, a word that names no file can only mean one of the game's own levels.
    is_word = game and game.isidentifier() and address.isidentifier() and not os.path.lexists(address)
    return outside_levels(address) or (outside_levels(f"{game}/{address}") if is_word else None) or [source]
