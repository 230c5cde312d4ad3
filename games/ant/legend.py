"""The ant's tiles and settings."""

from gpagents.games.legend import Tile
from gpagents.games.settings import TIME_LIMIT, Setting

FOOD = ord("f")
MAX_MOVES = 600

LEGEND = (
    Tile(".", "ground", "empty", (226, 205, 164), "Bare ground."),
    Tile("f", "food", "food", (84, 150, 60), "A pellet, eaten by stepping on it."),
)

SETTINGS = (Setting("max_moves", MAX_MOVES, "Moves and turns allowed.", low=1, high=100_000_000), TIME_LIMIT)
