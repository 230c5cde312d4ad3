"""The 3D platformer's cubes and settings."""

from dataclasses import replace

from gpagents.games.legend import Tile
from gpagents.games.settings import TIME_LIMIT, Setting
from gpagents.games.shared.platforming import jump_settings

AIR, STONE, GRASS, DIRT, BRICK, WOOD, SAND, LEAVES, GLASS, LAVA, COIN, ENEMY = b".#gdbwsl+^oe"

LEGEND = (
    Tile(".", "air", "empty", (150, 200, 245), "Empty space, as is everything around the level."),
    Tile("#", "stone", "solid", (142, 146, 154), "A solid cube."),
    Tile("g", "grass", "solid", (98, 172, 70), "A solid cube."),
    Tile("d", "dirt", "solid", (138, 98, 64), "A solid cube."),
    Tile("b", "brick", "solid", (178, 88, 68), "A solid cube."),
    Tile("w", "wood", "solid", (192, 148, 88), "A solid cube."),
    Tile("s", "sand", "solid", (228, 210, 150), "A solid cube."),
    Tile("l", "leaves", "solid", (52, 128, 62), "A solid cube."),
    Tile("+", "glass", "solid", (196, 232, 244), "A solid cube through which the goal can be seen."),
    Tile("^", "lava", "hazard", (250, 110, 24), "Kills a player whose middle is in it."),
    Tile("o", "coin", "coin", (250, 204, 48), "Adds one to the score."),
    Tile("e", "enemy", "enemy", (156, 62, 186), "Patrols its row of level ground; kills unless stomped."),
)
SOLIDS = bytes(ord(tile.char) for tile in LEGEND if tile.role == "solid")

_JUMP_HEIGHT = 1.3

SETTINGS = (
    Setting("speed", 6.0, "Walking speed, in cubes a second.", 0.5, 20),
    # As usual in first-person games, a tap gives a whole jump.
    *(
        replace(setting, default=_JUMP_HEIGHT) if setting.name == "hop_height" else setting
        for setting in jump_settings(_JUMP_HEIGHT, gravity=40)
    ),
    Setting("heading", 0, "Degrees at the start, clockwise as drawn: 0 is along x, 90 along y.", -360, 360),
    Setting("sight", 12, "Cubes within which the goal can be seen.", high=64),
    Setting("compass", False, "Whether the `compass` sensors work."),
    Setting("detail", False, "Whether search also tries the `detail` sensors. They work either way."),
    Setting("enemy_speed", 1.8, "In cubes a second.", 0, 15),
    Setting("patrol", 4, "The most cubes that an enemy walks to either side of its own.", high=64),
    Setting(
        "vary_enemies", False, "Whether the episode's seed decides where on their patrols enemies begin."
    ),
    TIME_LIMIT,
)
