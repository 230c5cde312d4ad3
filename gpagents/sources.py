"""LEVEL arguments as commands take them: all that `levels.loading` reads, and games that aren't built in."""

import os
from typing import Unpack

from gpagents.games import choose_game, outside_levels, settle
from gpagents.levels import loading
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSource, LevelSources


def load_levels(sources: LevelSources, **options: Unpack[LevelOptions]) -> list[Level]:
    """Every level that `sources` name. A Python file given as `game` or as a level is run."""
    if choice := options.get("game"):
        options["game"] = choose_game(choice).name
    listed = [sources] if isinstance(sources, str | os.PathLike | Level) else sources
    found: list[LevelSource] = []
    for source in listed:
        found += (None if isinstance(source, Level) else outside_levels(os.fspath(source))) or [source]
    return [settle(level) for level in loading.load_levels(found, **options)]


def load_level(source: LevelSources, **options: Unpack[LevelOptions]) -> Level:
    """The one level that `source` names."""
    return loading.load_level(load_levels(source, **options))
