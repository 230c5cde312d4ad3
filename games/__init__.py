"""The game contract, a folder for each game, and functions that find a game by its name.

Only `choose_game` and `outside_levels` run code that a name points to, and they are for what the user typed.
A name that was read from a file goes to `get_game`, so opening somebody's level or agent never runs anything.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from gpagents.errors import InputError, Place

if TYPE_CHECKING:
    from gpagents.games.contract import Game
    from gpagents.levels.model import Level

_NOT_GAMES = ("shared", "drawing", "custom", "gym", "numba_internals")


def _is_gym(name: str) -> bool:
    return name.lower().startswith("gym:")


@cache
def game_names() -> tuple[str, ...]:
    """The built-in games: the folders here that define `GAME`."""
    folders = (found.name for found in iter_modules(__path__) if found.ispkg)
    return tuple(name for name in folders if name not in _NOT_GAMES)


def installed_names() -> list[str]:
    """The games that other packages offer as entry points."""
    from gpagents.games.custom.loading import installed

    return sorted(installed().keys() - game_names())


def get_game(name: str, place: Place | str = "--game") -> "Game":
    """A built-in, installed or already chosen game, or an environment that Gymnasium has registered."""
    if name.lower() in game_names():
        game: Game = import_module(f"{__name__}.{name.lower()}").GAME
        return game
    if _is_gym(name):
        from gpagents.games.gym.naming import find_environment

        return find_environment(name, place)
    from gpagents.games.custom.loading import find_custom

    return find_custom(name, place)


def choose_game(choice: str | Path) -> "Game":
    """The game that the user asked for. This runs a Python file, or imports the module of `gym:MODULE:ID`."""
    name = str(choice)
    if _is_gym(name):
        from gpagents.games.gym.naming import choose_environment

        return choose_environment(name)
    if name.lower().endswith(".py"):
        from gpagents.games.custom.loading import load_file

        return load_file(Path(name))
    return get_game(name)


def source_of(game: "Game") -> str:
    """What `choose_game` needs to find the game in another process."""
    from gpagents.games.custom.loading import SOURCES

    return SOURCES.get(game.name.partition("?")[0], game.name)


def outside_levels(address: str) -> "list[Level] | None":
    """The levels that a LEVEL argument names, if it means a game that isn't built in."""
    if _is_gym(address):
        from gpagents.games.gym.naming import level_of

        return [level_of(choose_game(address))]
    if address.partition("/")[0].lower() in game_names():
        return None
    from gpagents.games.custom.loading import custom_levels

    return custom_levels(address)


def settle(level: "Level") -> "Level":
    """The level with its game's full name, which for Gymnasium includes the environment's settings."""
    if not _is_gym(level.game):
        return level
    from gpagents.games.gym.naming import with_full_name

    return with_full_name(level)


def game_for_agent(declared: str, game: "Game", place: Place | str) -> "Game":
    """The game in whose words to read an agent that names `declared`, if it is to play `game`."""
    if declared == game.name:
        return game
    if _is_gym(declared) and _is_gym(game.name):
        from gpagents.games.gym.naming import renamed

        if variant := renamed(game, declared, place):
            return variant
    remedy = f"Give it a {declared} level, or change the game that the file names."
    raise InputError(place, f"this agent plays {declared}, not {game.name}", remedy)
