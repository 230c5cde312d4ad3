"""What exists: the games with all that they declare, and the built-in levels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gpagents.errors import InputError, suggest
from gpagents.games import choose_game, game_names, installed_names, outside_levels
from gpagents.games.legend import Tile
from gpagents.games.mechanics import Mechanic
from gpagents.games.settings import Setting
from gpagents.levels.builtin import builtin_games, builtin_levels
from gpagents.levels.model import Level

if TYPE_CHECKING:  # Listing levels needn't wait for Numba.
    from gpagents.games.contract import Game, Term
    from gpagents.games.vocabulary import Word


@dataclass(frozen=True)
class LevelInfo:
    level: str
    """What to give as a LEVEL argument."""
    game: str
    name: str
    description: str
    size: tuple[int, ...]
    """Width, height, and the number of grids if there are several. Empty without a grid."""


@dataclass(frozen=True)
class GameInfo:
    name: str
    description: str
    controls: tuple[Word, ...]
    actions: tuple[Word, ...]
    axes: tuple[Word, ...]
    sensors: tuple[Word, ...]
    lights: int
    waits: bool
    legend: tuple[Tile, ...]
    settings: tuple[Setting, ...]
    terms: tuple[Term, ...]
    generator: bool
    mechanics: tuple[Mechanic, ...]
    levels: list[LevelInfo]


def list_games(game: str | None = None) -> list[GameInfo]:
    """Every available game, or just `game`: a name, `gym:ID`, or a Python file, which this runs."""
    names = [game] if game else [*game_names(), *installed_names()]
    return [_game_info(choose_game(name)) for name in names]


def list_levels(game: str | None = None) -> list[LevelInfo]:
    """The built-in levels of every game or of one, easiest first."""
    if not game:
        levels = [level for name in builtin_games() for level in builtin_levels(name)]
    elif (name := game.lower().rstrip("/")) in game_names():
        levels = builtin_levels(name)
    elif not (levels := outside_levels(game) or []):
        raise InputError(game, "isn't a game", suggest(game, game_names()))
    return [LevelInfo(each.label, each.game, each.name, each.description, _size(each)) for each in levels]


def _size(level: Level) -> tuple[int, ...]:
    if not level.grids:
        return ()
    height, width = (max(grid.shape[axis] for grid in level.grids) for axis in (0, 1))
    return (width, height, len(level.grids)) if len(level.grids) > 1 else (width, height)


def _game_info(game: Game) -> GameInfo:
    words = game.vocabulary
    return GameInfo(
        name=game.name,
        description=game.description,
        controls=words.controls,
        actions=words.actions,
        axes=words.axes,
        sensors=words.sensors,
        lights=words.lights,
        waits=words.waits,
        legend=game.legend,
        settings=game.settings,
        terms=game.terms,
        generator=game.generate is not None,
        mechanics=game.mechanics,
        levels=list_levels(game.name),
    )
