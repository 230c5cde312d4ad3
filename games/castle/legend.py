"""The castle's tiles, and what each means to the rules."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gpagents.games.legend import Tile


class Kind(IntEnum):
    """What lies on a cell. From `PROP` on it blocks walking, and from `DOOR` on also sight."""

    FLOOR = 0
    VICTORY = 1
    KEY = 2
    AMMO = 3
    HEALTH = 4
    GUN = 5
    TREASURE = 6
    PROP = 7
    DOOR = 8
    WALL = 9
    SWITCH = 10
    PUSH_WALL = 11


class Weapon(IntEnum):
    KNIFE = 0
    PISTOL = 1
    MACHINE_GUN = 2
    CHAIN_GUN = 3


class Breed(IntEnum):
    GUARD = 0
    OFFICER = 1
    SS = 2
    DOG = 3
    BOSS = 4


class Mode(IntEnum):
    """What an enemy is doing. From `STARTLED` on it knows of the player."""

    DEAD = 0
    LURKING = 1
    STANDING = 2
    PATROLLING = 3
    STARTLED = 4
    FLINCHING = 5
    CHASING = 6
    ATTACKING = 7


GOLD, SILVER = 1, 2
"""The bits of the keys."""
DIFFICULTIES = ("easy", "medium", "hard")
DIRECTIONS = ("east", "southeast", "south", "southwest", "west", "northwest", "north", "northeast")
"""Clockwise as drawn, 45 degrees apart."""
EMPTY, STONE, PUSH_WALL, VICTORY, GOLD_KEY, CLIP, MACHINE_GUN = b".#PVyim"

_GOLD, _SILVER = (240, 196, 48), (170, 220, 235)

# Each with its kind and its amount: the key that it is or needs, rounds, health, a weapon or points.
_GROUND = (
    (Tile(".", "floor", "empty", (92, 92, 96), "Open floor."), Kind.FLOOR, 0),
    (Tile("#", "stone", "solid", (150, 150, 156), "A wall of grey stone."), Kind.WALL, 0),
    (Tile("%", "blue_stone", "solid", (58, 74, 170), "A dungeon wall."), Kind.WALL, 0),
    (Tile("=", "wood", "solid", (140, 92, 48), "A panelled wall."), Kind.WALL, 0),
    (Tile("&", "brick", "solid", (164, 62, 48), "A brick wall."), Kind.WALL, 0),
    (Tile("@", "banner", "solid", (120, 60, 140), "A stone wall with a banner."), Kind.WALL, 0),
    (Tile("|", "steel", "solid", (110, 140, 140), "The wall of a lift."), Kind.WALL, 0),
    (Tile("P", "push_wall", "secret", (196, 170, 200), "Slides two cells when used."), Kind.PUSH_WALL, 0),
    (Tile("X", "exit_switch", "exit", (60, 220, 90), "A wall; using it wins."), Kind.SWITCH, 0),
    (Tile("V", "victory", "exit", (150, 240, 150), "Floor; stepping on it wins."), Kind.VICTORY, 0),
    (Tile("D", "door", "door", (40, 160, 160), "Slides open when used."), Kind.DOOR, 0),
    (Tile("L", "lift_door", "door", (176, 190, 190), "A door that looks like a lift's."), Kind.DOOR, 0),
    (Tile("Y", "gold_door", "door", (190, 150, 30), "Needs the gold key."), Kind.DOOR, GOLD),
    (Tile("Z", "silver_door", "door", (120, 170, 200), "Needs the silver key."), Kind.DOOR, SILVER),
    (Tile("y", "gold_key", "key", _GOLD, "Opens gold doors."), Kind.KEY, GOLD),
    (Tile("z", "silver_key", "key", _SILVER, "Opens silver doors."), Kind.KEY, SILVER),
    (Tile("a", "ammunition", "ammo", (214, 150, 70), "8 rounds."), Kind.AMMO, 8),
    (Tile("i", "clip", "ammo", (180, 130, 70), "4 rounds, as enemies drop."), Kind.AMMO, 4),
    (Tile("m", "machine_gun", "gun", (60, 60, 76), "Twice the pistol's rate."), Kind.GUN, Weapon.MACHINE_GUN),
    (
        Tile("c", "chain_gun", "gun", (30, 30, 50), "Four times the pistol's rate."),
        Kind.GUN,
        Weapon.CHAIN_GUN,
    ),
    (Tile("f", "scraps", "health", (170, 120, 100), "4 health."), Kind.HEALTH, 4),
    (Tile("h", "meal", "health", (230, 160, 120), "10 health."), Kind.HEALTH, 10),
    (Tile("+", "first_aid", "health", (245, 245, 245), "25 health."), Kind.HEALTH, 25),
    (Tile("*", "elixir", "health", (240, 110, 200), "Full health."), Kind.HEALTH, 10_000),
    (Tile("$", "coins", "treasure", (250, 220, 90), "100 points."), Kind.TREASURE, 100),
    (Tile("u", "chalice", "treasure", (245, 205, 70), "500 points."), Kind.TREASURE, 500),
    (Tile("b", "chest", "treasure", (225, 175, 60), "1,000 points."), Kind.TREASURE, 1000),
    (Tile("k", "crown", "treasure", (255, 235, 130), "5,000 points."), Kind.TREASURE, 5000),
    (Tile("O", "pillar", "solid", (200, 200, 190), "Blocks walking, but not sight."), Kind.PROP, 0),
    (Tile("Q", "barrel", "solid", (110, 76, 40), "Blocks walking, but not sight."), Kind.PROP, 0),
    (Tile("T", "table", "solid", (160, 116, 66), "Blocks walking, but not sight."), Kind.PROP, 0),
    (Tile("!", "lamp", "scenery", (130, 126, 96), "Hangs from the ceiling."), Kind.FLOOR, 0),
    (Tile("_", "bones", "scenery", (126, 122, 116), "Lie on the floor."), Kind.FLOOR, 0),
)


class Recruit(NamedTuple):
    breed: Breed
    difficulty: int
    """The lowest at which it appears."""


class Order(NamedTuple):
    """What the enemy on a cell does at first. On its own, a `STANDING` order turns patrols."""

    mode: Mode
    direction: int


BREED_COLOURS = ((176, 132, 76), (232, 232, 226), (52, 72, 190), (128, 84, 44), (190, 40, 44))
RECRUITS = {
    ord(char): Recruit(Breed(breed), difficulty)
    for difficulty, chars in enumerate(("gosdB", "1234", "5678"))
    for breed, char in enumerate(chars)
}
ORDERS = {
    ord(char): Order(mode, direction * 8 // len(chars))
    for mode, chars in ((Mode.STANDING, ">\\v,<`^/"), (Mode.PATROLLING, ")U(A"), (Mode.LURKING, "}W{M"))
    for direction, char in enumerate(chars)
}


def _recruit_tile(code: int, recruit: Recruit) -> Tile:
    name, colour = recruit.breed.name.lower(), BREED_COLOURS[recruit.breed]
    if recruit.difficulty == 0:
        drops = " He drops the gold key." if recruit.breed == Breed.BOSS else ""
        return Tile(chr(code), name, "enemy", colour, f"An enemy at every difficulty.{drops}")
    level = DIFFICULTIES[recruit.difficulty]
    return Tile(chr(code), f"{name}_{level}", f"enemy_{level}", colour, f"An enemy from `{level}` up.")


def _order_tile(code: int, order: Order) -> Tile:
    way = DIRECTIONS[order.direction]
    verb, colour, description = {
        Mode.STANDING: (
            "face",
            (120, 130, 170),
            f"The enemy here faces {way}; with none, patrols turn {way}.",
        ),
        Mode.PATROLLING: ("patrol", (120, 170, 130), f"The enemy here sets off {way} on patrol."),
        Mode.LURKING: ("lurk", (170, 120, 120), f"The enemy here faces {way} and ignores noise."),
    }[order.mode]
    return Tile(chr(code), f"{verb}_{way}", "order", colour, description)


LEGEND = (
    *(tile for tile, _, _ in _GROUND),
    *(_recruit_tile(*entry) for entry in RECRUITS.items()),
    *(_order_tile(*entry) for entry in ORDERS.items()),
)

KINDS, AMOUNTS = np.zeros((2, 128), np.int64)
"""By tile."""
for _tile, _kind, _amount in _GROUND:
    KINDS[ord(_tile.char)], AMOUNTS[ord(_tile.char)] = _kind, _amount
