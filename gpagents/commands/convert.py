"""Turning levels of other formats into `.level` files."""

import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.games.legend import count_roles
from gpagents.levels.caveats import Kind, names_of
from gpagents.levels.files import noting_reads
from gpagents.levels.format import SUFFIX, save_levels
from gpagents.levels.model import Level
from gpagents.levels.names import portable_stem
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.levels.readers import reader_by_name
from gpagents.loading import load_levels


@dataclass(frozen=True)
class Conversion:
    level: Level
    path: Path
    counts: dict[str, int]
    """The number of cells of each role: `solid`, `hazard`, `enemy`, `coin`, ..."""

    def named(self, kind: Kind) -> list[str]:
        """What the importer `guessed`, `approximated` or `left out`."""
        return names_of(caveat for caveat in self.level.origin.caveats if caveat.kind == kind)


@noting_reads()
def convert(
    levels: LevelSources,
    out: str | PathLike[str] | None = None,
    *,
    force: bool = False,
    **options: Unpack[LevelOptions],
) -> list[Conversion]:
    """Check levels and save them: one in the file `out`, or any number in the folder `out`."""
    loaded = load_levels(levels, **options)
    conversions = []
    for level, path in zip(loaded, _paths(loaded, None if out is None else Path(out)), strict=True):
        game = get_game(level.game, level.setting_place("game"))
        game.check(level)
        game.settings_of(level)
        conversions.append(Conversion(level, path, count_roles(game.legend, level)))
    save_levels({each.path: _with_notes(each.level) for each in conversions}, force)
    return conversions


def _paths(levels: list[Level], out: Path | None) -> list[Path]:
    if len(levels) == 1:
        if out and not out.is_dir():
            return [out]
        return [(out or Path()) / f"{_stem(levels[0])}{SUFFIX}"]
    if out is None or out.is_file() or (reader_by_name(out) and not out.is_dir()):
        raise InputError(
            out or "--out",
            f"one file can't hold {len(levels)} levels",
            f"Name one, such as {levels[0].label}, or give a folder as --out.",
        )
    stems = [_stem(level) for level in levels]
    if len({stem.casefold() for stem in stems}) < len(stems):
        stems = [f"{number}-{stem}" for number, stem in enumerate(stems, 1)]
    return [out / f"{stem}{SUFFIX}" for stem in stems]


def _stem(level: Level) -> str:
    return portable_stem(re.sub(r"\W+", "-", level.name).strip("-")[:100]) or "level"


def _with_notes(level: Level) -> Level:
    """The importer's notes and caveats go on top of the file, for whoever reads it later."""
    if not level.origin.imported:
        return level
    lines = [
        f"Converted from {Path(level.label).name}.",
        *level.origin.notes,
        *dict.fromkeys(map(str, level.origin.caveats)),
    ]
    return replace(level, comments={"format": [f" {line}" for line in lines]})
