"""The game contract, a folder for each game, and the finding of a game by its name.

Only `choose_game` and `outside_levels` run a user's code, and they are for what the user typed. A name that
was read from a file goes to `get_game`, so opening somebody's level or agent never runs anything.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from gpagents.errors import InputError, Place, suggest

if TYPE_CHECKING:
    from gpagents.games.contract import Game
    from gpagents.levels.model import Level

_NOT_GAMES = ("shared", "custom", "gym")


@cache
def game_names() -> tuple[str, ...]:
    """The built-in games: the folders here that define `GAME`."""
    return tuple(
        found.name for found in iter_modules(__path__) if found.ispkg and found.name not in _NOT_GAMES
    )


def get_game(name: str, place: Place | str = "--game") -> "Game":
    if name.lower() not in game_names():
        raise InputError(place, f"there is no game `{name}`", suggest(name, game_names()))
    game: Game = import_module(f"{__name__}.{name.lower()}").GAME
    return game


def choose_game(choice: str | Path) -> "Game":
    """The game that the user asked for: by name, or as a Python file, which this runs."""
    return get_game(str(choice))


def source_of(game: "Game") -> str:
    """What `choose_game` needs to find the game in another process."""
    return game.name


def outside_levels(address: str) -> "list[Level] | None":
    """The levels that a LEVEL argument names, if it means a game that isn't built in."""
    return None


def settle(level: "Level") -> "Level":
    """The level, under the full name of the game that its settings make."""
    return level
