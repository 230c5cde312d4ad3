"""The game contract, and a folder for each game. A folder that defines `GAME` is found by its name."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from gpagents.errors import InputError, Place, suggest

if TYPE_CHECKING:
    from gpagents.games.contract import Game


@cache
def game_names() -> tuple[str, ...]:
    return tuple(found.name for found in iter_modules(__path__) if found.ispkg and found.name != "shared")


def get_game(name: str, place: Place | str = "--game") -> "Game":
    if name.lower() not in game_names():
        raise InputError(place, f"there is no game `{name}`", suggest(name, game_names()))
    game: Game = import_module(f"{__name__}.{name.lower()}").GAME
    return game
