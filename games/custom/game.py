"""A user's game, ready for the engine: compiled with bounds checks, under a name that follows its code."""

import inspect
import sys
from collections import namedtuple
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from numba.extending import register_jitable

from gpagents.errors import InputError, Place
from gpagents.games.compiling import frame_kernel
from gpagents.games.contract import Game
from gpagents.games.custom.declaration import check_declaration
from gpagents.games.custom.faults import blaming, from_compiler
from gpagents.games.custom.reach import Reach
from gpagents.games.numba_internals import NO_ALLOCATION
from gpagents.games.settings import Settings
from gpagents.games.state import Controls, World, reset, sense, step
from gpagents.levels.model import Level, Origin

Draw = Callable[[Any, Any], None]
"""Takes a pygame surface and the world."""
LevelSettings = Mapping[str, Mapping[str, object]]

KNOWN: dict[str, "CustomGame"] = {}
"""The users' games that this process has run, by name."""
GAME_OF_WORLD: dict[type, "CustomGame"] = {}


@dataclass(frozen=True, eq=False)
class CustomGame(Game):
    fingerprint: str = ""
    files: frozenset[str] = frozenset()
    """Those that hold the game's code."""
    home: Place = field(default=Place("the game"))
    """Where the game is defined: for faults that no other line can be blamed for."""
    levels: tuple[Level, ...] = ()
    draw: Draw | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.world.__name__ = f"{self.name}#{self.fingerprint}"


@cache
def _world_class(fingerprint: str, members: tuple[str, ...]) -> type:
    """One class for each version of the rules. Numba's cache finds it again as a global of this module."""
    made = namedtuple(f"World_{fingerprint}", members)  # type: ignore[misc]
    made.__module__ = __name__
    setattr(sys.modules[__name__], made.__qualname__, made)
    return made


@cache
def _compile(function: Callable[..., Any]) -> None:
    # Unlike our own rules these keep their bounds checks: a wrong index must be a message, not a crash.
    register_jitable(error_model="numpy", forceinline=True, boundscheck=True, **NO_ALLOCATION)(function)


@frame_kernel
def rules(w: World, run: bool) -> float:
    """Called with `run` false, it only makes Numba compile the game, so that faults show in one place."""
    if run:
        reset(w)
        step(w, Controls(w.s.held, w.s.held, w.s.held))
        return sense(w, w.s.held) + 0.0
    return 0.0


def _calls_of(game: Game) -> dict[str, Any]:
    """The engine compiles what it is handed under its own options, so it is handed mere callers."""
    users_reset, users_step, users_sense = game.reset, game.step, game.sense

    def reset(w: World) -> None:
        users_reset(w)

    def step(w: World, controls: Controls) -> None:
        users_step(w, controls)

    def sense(w: World, sensor: int) -> float:
        return users_sense(w, sensor)

    return {"reset": reset, "step": step, "sense": sense}


def adopt(
    game: Game, home: Place, levels: LevelSettings | None = None, draw: Draw | None = None
) -> CustomGame:
    """Check a user's game, and make it known by its name."""
    check_declaration(game)
    reach = Reach([game.reset, game.step, game.sense])
    for function in reach.functions:
        _compile(function)
    written = [*reach.functions, *filter(inspect.isfunction, (game.generate, draw))]
    files = frozenset({str(home.file), *(function.__code__.co_filename for function in written)})
    world = _world_class(reach.fingerprint, game.world._fields)  # type: ignore[attr-defined]

    def prepare(level: Level, settings: Settings) -> Any:
        with blaming(files, home):
            prepared = world(*game.prepare(level, settings))
        try:
            rules(prepared, False)
        except Exception as error:
            names = [name for part in prepared[:2] for name in part.dtype.names]
            raise from_compiler(error, files, home, names) from None
        return prepared

    def generate(seed: int, difficulty: float, **mechanics: Any) -> Level:
        assert game.generate
        with blaming(files, home):
            level = game.generate(seed, difficulty, **mechanics)
        if not (isinstance(level, Level) and level.game == game.name):
            remedy = f'Return Level("{game.name}", "a-name", settings={{...}}).'
            raise InputError(home, f"`generate` didn't return a level of {game.name}", remedy)
        return replace(level, settings=_as_typed(level.settings))

    plain: LevelSettings = {} if game.legend else {"default": {}}
    changes = {
        "world": world,
        "prepare": prepare,
        "generate": generate if game.generate else None,
        "view": game.view or "gpagents.games.custom.view",
        **_calls_of(game),
    }
    adopted = CustomGame(
        **{each.name: getattr(game, each.name) for each in fields(Game)} | changes,
        fingerprint=reach.fingerprint,
        files=files,
        home=home,
        levels=tuple(_level(game, name, settings) for name, settings in (levels or plain).items()),
        draw=draw,
    )
    KNOWN[adopted.name] = GAME_OF_WORLD[world] = adopted
    return adopted


def _as_typed(settings: Mapping[str, object]) -> dict[str, str]:
    return {key.lower(): str(value) for key, value in settings.items()}


def _level(game: Game, name: str, settings: Mapping[str, object]) -> Level:
    typed = _as_typed(settings)
    level = Level(game.name, name.lower(), settings=typed, origin=Origin(f"{game.name}/{name.lower()}"))
    game.settings_of(level)
    return level
