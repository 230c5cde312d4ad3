"""Everything that a user's game imports. docs/adding-a-game.md explains it."""

from gpagents.games.contract import Term
from gpagents.games.custom.definition import axis_value, define_game, mark, mark_at, random_between
from gpagents.games.custom.tracking import path_progress
from gpagents.games.legend import Tile
from gpagents.games.mechanics import Mechanic
from gpagents.games.records import Record
from gpagents.games.settings import Setting
from gpagents.games.state import NO_ACTION, BaseState, Controls, Outcome, is_held, random_below
from gpagents.games.vocabulary import Word, Words
from gpagents.levels.model import Level, Point, grid_of

__all__ = [
    "NO_ACTION",
    "BaseState",
    "Controls",
    "Level",
    "Mechanic",
    "Outcome",
    "Point",
    "Record",
    "Setting",
    "Term",
    "Tile",
    "Word",
    "Words",
    "axis_value",
    "define_game",
    "grid_of",
    "is_held",
    "mark",
    "mark_at",
    "path_progress",
    "random_below",
    "random_between",
]
