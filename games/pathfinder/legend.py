"""The pathfinder's tiles and settings."""

from gpagents.games.legend import Link, Tile
from gpagents.games.settings import TIME_LIMIT, Setting

WALL, FOOD, CHANCE_FOOD, WATER = ord("#"), ord("f"), ord("?"), ord("~")
FIRST_DOOR, LAST_DOOR = ord("0"), ord("9")

TERRAIN = (
    (Tile(".", "grass", "empty", (106, 168, 79), "Plain ground."), 2),
    (Tile("_", "concrete", "terrain", (178, 180, 186), "The easiest ground."), 1),
    (Tile(":", "sand", "terrain", (228, 205, 138), "Slow ground."), 4),
    (Tile("%", "swamp", "terrain", (96, 112, 62), "Slower ground."), 6),
    (Tile("~", "water", "terrain", (72, 138, 214), "The most tiring ground."), 8),
)
"""Each with its default cost in stamina."""

_TWICE = "Use each door's digit exactly twice: once at either end."
DOORS = Link(
    is_patch=False,
    alone=("door {char} stands in 1 place", _TWICE),
    crowded=("door {char} stands in {count} places", _TWICE),
)

LEGEND = (
    *(tile for tile, _ in TERRAIN),
    Tile("#", "wall", "solid", (70, 66, 80), "Blocks the way, as does the edge of a map."),
    Tile("f", "food", "food", (222, 66, 60), "Restores stamina and leaves grass."),
    Tile("?", "chance_food", "food", (236, 140, 70), "Food in about half of the episodes, by their seed."),
    *(
        Tile(
            str(n),
            f"door_{n}",
            "door",
            (150 + 10 * n, 90, 220 - 16 * n),
            f"Leads to the other door {n}.",
            DOORS,
        )
        for n in range(10)
    ),
)

SETTINGS = (
    Setting("hunger", True, "Whether steps cost stamina."),
    Setting("stamina", 100, "Stamina at the start, and the most that the walker can hold.", low=1),
    Setting("food_value", 40, "Stamina that a piece of food restores."),
    *(
        Setting(f"{tile.name}_cost", cost, f"Stamina for a step onto {tile.name}.", high=1000)
        for tile, cost in TERRAIN
    ),
    Setting("wading", True, "Whether water can be entered from land. If not, it is sensed as a wall there."),
    Setting("facing", "east", "The heading at the start.", choices=("east", "south", "west", "north")),
    Setting("compass", False, "Whether the `compass` sensors work."),
    Setting("max_moves", 0, "Moves and turns allowed; 0 gives 20 for each free cell.", high=100_000_000),
    TIME_LIMIT,
)
