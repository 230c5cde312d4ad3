"""The levels that ship with the package: `GAME/NAME.level` beside this module."""

from pathlib import Path

from gpagents.errors import InputError, suggest
from gpagents.levels.files import read_text
from gpagents.levels.format import SUFFIX, parse_level
from gpagents.levels.model import Level

_HOME = Path(__file__).parent


def builtin_games() -> list[str]:
    """The games that have built-in levels."""
    return sorted({path.parent.name for path in _HOME.glob(f"*/*{SUFFIX}")})


def builtin_levels(game: str, name: str = "") -> list[Level]:
    """A game's built-in levels, easiest first, or just the one called `name`."""
    paths = {path.stem.lower(): path for path in sorted((_HOME / game).glob(f"*{SUFFIX}"))}
    if name := name.lower().removesuffix(SUFFIX):
        if name not in paths:
            raise InputError(
                f"{game}/{name}", f"isn't a file, or a built-in level of {game}", suggest(name, paths)
            )
        paths = {name: paths[name]}
    levels = [parse_level(read_text(path), f"{game}/{path.stem}") for path in paths.values()]
    levels.sort(key=lambda level: (level.order is None, level.order or 0))
    return levels
