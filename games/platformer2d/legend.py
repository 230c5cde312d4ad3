"""The 2D platformer's tiles and settings."""

from gpagents.games.legend import Tile
from gpagents.games.settings import TIME_LIMIT, Setting
from gpagents.games.shared.platforming import jump_settings

LEGEND = (
    Tile(".", "air", "empty", (150, 205, 245), "Open air."),
    Tile("#", "solid", "solid", (139, 98, 66), "Blocks from every side."),
    Tile("-", "one_way", "one_way", (205, 155, 90), "A ledge to stand on, which jumps pass through."),
    Tile("H", "ladder", "ladder", (176, 122, 58), "Climbed with up and down; its top is a ledge."),
    Tile("^", "hazard", "hazard", (214, 60, 60), "Kills on touch."),
    Tile("o", "coin", "coin", (250, 205, 50), "Adds one to the score."),
    Tile("e", "walker", "enemy", (150, 80, 190), "Patrols its floor. It can be stomped."),
    Tile("y", "spiky", "enemy", (226, 92, 44), "Patrols its floor. It can't be stomped."),
    Tile("w", "winged_walker", "enemy", (190, 130, 230), "A walker that hops."),
    Tile("Y", "winged_spiky", "enemy", (245, 140, 90), "A spiky that hops."),
    Tile("T", "pipe", "solid", (52, 160, 110), "Solid. A plant rises from its top on a timer."),
    Tile("C", "cannon", "solid", (62, 66, 84), "Solid. Fires level shots, which can be stomped."),
    Tile("=", "platform", "platform", (90, 120, 200), "A run of these is one moving ledge."),
    Tile("~", "track", "track", (128, 170, 225), "Beside a platform: where it travels sideways."),
    Tile("|", "lift_track", "track", (128, 180, 215), "Above or below a platform: where it travels."),
    Tile("%", "block_platform", "platform", (70, 96, 168), "A rectangle of these is one solid moving block."),
    Tile("x", "saw", "hazard", (200, 70, 90), "Kills on touch, and travels along any track beside it."),
    Tile("s", "spring", "spring", (60, 200, 110), "Throws a player who touches it upwards."),
    Tile("B", "breakable", "breakable", (190, 110, 70), "Solid until the player breaks it."),
    Tile("c", "crumbling", "crumbling", (196, 170, 120), "Solid until it has been stood on for a moment."),
    Tile("k", "gold_key", "key", (245, 200, 60), "Opens every gold door."),
    Tile("K", "gold_door", "door", (190, 150, 40), "Solid until the player has a gold key."),
    Tile("l", "blue_key", "key", (90, 150, 250), "Opens every blue door."),
    Tile("L", "blue_door", "door", (60, 100, 190), "Solid until the player has a blue key."),
    Tile("m", "red_key", "key", (250, 110, 130), "Opens every red door."),
    Tile("M", "red_door", "door", (180, 60, 80), "Solid until the player has a red key."),
    *(
        Tile(digit, f"teleport_{digit}", "teleport", (150, 90, 230), "Leads to the other of its number.")
        for digit in "123456789"
    ),
    Tile(
        "@", "way_out", "way_out", (190, 160, 240), "On top of a teleport: all of its number lead only here."
    ),
)

SETTINGS = (
    Setting(
        "finish",
        "tile",
        "What wins: touching the goal's tile, or its column at any height, or taking every coin.",
        choices=("tile", "column", "coins"),
    ),
    Setting("run_speed", 11.0, "The player's top speed, in tiles a second.", 1, 45),
    Setting("acceleration", 80.0, "Speeding up and braking, in tiles a second squared.", 5, 2000),
    Setting("air_acceleration", 60.0, "The same in the air.", 0, 2000),
    Setting("climb_speed", 6.0, "On a ladder, in tiles a second.", 1, 30),
    *jump_settings(height=4.4, gravity=66, highest=30, strongest=400),
    Setting("bounce_height", 2.5, "Tiles that a stomp bounces the player while jump is held.", 0, 10),
    Setting("body_width", 0.75, "The player's width, in tiles.", 0.25, 4),
    Setting("body_height", 0.9, "The player's height, in tiles.", 0.25, 4),
    Setting("air_jumps", 0, "Further jumps before the player lands again.", 0, 9),
    Setting("air_jump_height", 0.0, "Tiles that each of those rises; 0 is as much as `jump_height`.", 0, 30),
    Setting(
        "wall_jump", False, "Whether the player slides down a wall that it presses on, and can jump off it."
    ),
    Setting("wall_slide_speed", 4.0, "In tiles a second.", 0, 30),
    Setting(
        "wall_push", 11.0, "The speed away from the wall that a wall jump gives, in tiles a second.", 0, 30
    ),
    Setting(
        "dash_distance", 0.0, "Tiles that a level dash covers, once before each landing; 0 for none.", 0, 30
    ),
    Setting("dash_speed", 24.0, "In tiles a second.", 1, 45),
    Setting("drop_through", False, "Whether holding down drops the player through a ledge."),
    Setting("ceiling", "open", "What is above the top row.", choices=("open", "closed")),
    Setting("spring_height", 8.0, "Tiles above itself that a spring throws the player.", 0, 60),
    Setting("teleport_by", "touch", "What sets a teleport off.", choices=("touch", "up")),
    Setting(
        "break_by", "head", "What breaks a block: a bump from below, or any push.", choices=("head", "touch")
    ),
    Setting("crumble_seconds", 0.5, "From first being stood on until a block is gone.", 0, 30),
    Setting("regrow_seconds", 0.0, "Until a crumbled block is back; 0 for never.", 0, 600),
    Setting("saw_speed", 3.0, "In tiles a second.", 0.5, 12),
    Setting("enemy_size", 0.8, "The width and height of an enemy, in tiles.", 0.75, 1),
    Setting("enemy_speed", 2.5, "In tiles a second.", 0, 12),
    Setting("enemy_hop", 2.0, "Tiles that a winged enemy hops, where there is room.", 0, 6),
    Setting("patrol_range", 8, "The most tiles that an enemy walks from where it was put.", 0, 32),
    Setting("wake_distance", 12, "Tiles from the player at which enemies and cannons wake.", 1, 32),
    Setting("plant_seconds", 3.0, "A plant's cycle, half of which it spends hidden.", 0.5, 30),
    Setting("plant_height", 1.25, "Tiles that a plant rises.", 0, 4),
    Setting("cannon_seconds", 3.0, "The least time between a cannon's shots.", 0.5, 30),
    Setting("shot_speed", 6.0, "In tiles a second.", 1, 20),
    Setting("shot_range", 16, "The most tiles that a shot flies.", 1, 32),
    Setting("platform_speed", 3.0, "In tiles a second.", 0.5, 12),
    Setting("enemy_scatter", 0.0, "Tiles by which the seed may shift an enemy. It shifts timers too.", 0, 32),
    Setting("platform_scatter", 0.0, "Tiles by which the seed may shift a platform or a saw.", 0, 64),
    Setting("compass", False, "Whether the `compass` sensors work."),
    TIME_LIMIT,
)
