"""Running the Python file, or importing the installed package, that holds a user's game."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from gpagents.errors import InputError, Place, suggest
from gpagents.games import game_names
from gpagents.games.contract import Game
from gpagents.games.custom.faults import blaming, from_exception
from gpagents.games.custom.game import KNOWN, CustomGame, adopt
from gpagents.levels.files import read_text
from gpagents.levels.model import Level
from gpagents.shell import command_text

ENTRY_POINTS = "gpagents.games"
SOURCES: dict[str, str] = {}
"""By a game's name, what the user typed to bring its code in."""


@cache
def installed() -> dict[str, EntryPoint]:
    return {entry.name.lower(): entry for entry in entry_points(group=ENTRY_POINTS)}


def _as_game(found: object, home: Place) -> CustomGame:
    game = getattr(found, "GAME", found)
    if not isinstance(game, Game):
        raise InputError(home, "defines no game", "End it with `GAME = define_game(...)`, from gpagents.kit.")
    return game if isinstance(game, CustomGame) else adopt(game, home)


def load_file(path: Path) -> CustomGame:
    """Run the file. Its folder is importable, for the modules beside it."""
    file, source = str(path.resolve()), read_text(path)
    # Numba names machine code after its module, so two versions of a file must not share a module name.
    module = ModuleType(f"game_{hashlib.sha256(source.encode()).hexdigest()[:16]}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    if (folder := str(Path(file).parent)) not in sys.path:
        sys.path.append(folder)
    with blaming([file], Place(file)):
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        game = _as_game(module, Place(file))
    KNOWN[game.name], SOURCES[game.name] = game, file
    return game


def _load_installed(name: str) -> CustomGame:
    entry = installed()[name]
    home = Place(f"the installed game `{name}` ({entry.value})")
    try:
        game = _as_game(entry.load(), home)
    except Exception as error:
        package = entry.module.partition(".")[0]
        files = [frame.filename for frame in extract_tb(error.__traceback__) if package in frame.filename]
        raise from_exception(error, files, home) from None
    if game.name != name:
        raise InputError(
            game.home, f"the game `{game.name}` is installed as `{name}`", "Use one name for both."
        )
    return game


def find_custom(name: str, place: Place | str) -> CustomGame:
    if game := KNOWN.get(name.lower()):
        return game
    if name.lower() in installed():
        return _load_installed(name.lower())
    advice = suggest(name, [*game_names(), *KNOWN, *installed()])
    remedy = f"{advice} For a game in a Python file that you trust, add --game FILE.py, which runs it."
    raise InputError(place, f"there is no game `{name}`", remedy)


def _holds_levels(path: str) -> bool:
    return os.path.isfile(path) or (os.path.isdir(path) and any(Path(path).glob("*.level")))  # noqa: PTH112, PTH113


def custom_levels(address: str) -> list[Level] | None:
    """The levels of `NAME`, `NAME/`, `NAME/LEVEL`, or of the file that `--game` has already run."""
    name, _, wanted = address.lower().partition("/")
    if address.lower().endswith(".py"):
        name, wanted = {file: known for known, file in SOURCES.items()}.get(os.path.realpath(address), ""), ""
        if not name:
            remedy = f"To run it as a game, give it twice: {command_text([address, '--game', address])}"
            raise InputError(address, "is a Python file, and only --game runs one", remedy)
    elif _holds_levels(address) or not (name in KNOWN or name in installed()):
        return None
    game = find_custom(name, address)
    levels = {level.name: level for level in game.levels}
    if not levels:
        raise InputError(address, f"{name} is played on grids, and has none of its own", "Give a level file.")
    if wanted and wanted not in levels:
        raise InputError(address, f"isn't a file, or a level of {name}", suggest(wanted, levels))
    return [levels[wanted]] if wanted else list(game.levels)
