"""What a single name customarily means. `roles` decides which of a thing's names counts."""

import re
from collections.abc import Iterable
from functools import lru_cache

PLATFORMER, PATHFINDER = "platformer2d", "pathfinder"
IGNORE, START, GOAL, MOVING, SOLID = "ignore", "start", "goal", "moving_platform", "solid"
KEY, DOOR, TELEPORT, BLOCK, SAW = "key", "door", "teleport", "block_platform", "saw"
LACKED = "lacked"
"""Stands for what the game lacks, so that a `switch_block` isn't taken for a block."""

SCENERY = "background backdrop bg foreground fg decor decoration deco scenery parallax"
DRAWING_ORDER = "below above behind back front"
COLLISION = "collision collider collide collidable"
SIDE_VIEW = "platform ladder climbable one_way oneway gravity jump ledge"
DOORS = "door doorway gate lock locked"
KEYS = "key keycard"
TELEPORTS = "teleport teleporter portal warp wormhole"
_MECHANICS = {
    LACKED: "switch lever button pressure_plate",
    TELEPORT: TELEPORTS,
    DOOR: DOORS,
    KEY: KEYS,
    "spring": "spring springboard trampoline bouncer bouncepad bounce_pad jumppad jump_pad",
    "breakable": "breakable destructible destructable destroyable",
    "crumbling": "crumbling crumble crumbly collapsing disappearing vanishing falling_platform",
}
_COIN = "coin gem gold silver diamond collectible collectable pickup treasure fruit"
_HAZARD = "hazard spike saw lava trap bomb fire acid thorn"
_HAZARD += " death deadly lethal kill killing danger damage dont_touch"
_ENEMY = "enemy enemies monster mob baddie slime"
_SOLID = f"solid wall {COLLISION} block blocked blocker obstacle impassable"
_UNSEEN = "checkpoint camera text sound music"

FROM_THE_SIDE = {
    **_MECHANICS,
    "hazard": _HAZARD,
    BLOCK: "moving_block movingblock moving_wall",
    MOVING: "moving_platform movingplatform elevator lift",
    "one_way": "one_way oneway semi_solid semisolid jump_through jumpthrough jump_thru ledge",
    "enemy": _ENEMY,
    IGNORE: _UNSEEN,
    "ladder": "ladder climbable vine rope",
    "coin": _COIN,
    SOLID: f"{_SOLID} terrain ground floor dirt platform",
}
"""In order of precedence: deadly beats solid, and `Player Death Zones` is a hazard."""
FROM_ABOVE = {
    **_MECHANICS,
    "hazard": _HAZARD,
    SOLID: f"{_SOLID} platform",
    "enemy": _ENEMY,
    IGNORE: _UNSEEN,
    "food": "food fruit apple",
    "water": "water river lake sea",
    "swamp": "swamp mud marsh",
    "sand": "sand",
    "concrete": "concrete road pavement",
    "floor": "floor ground grass terrain",
    "coin": _COIN,
}

_MARKS = {
    GOAL: "goal exit finish flag end endpoint",
    START: "start starting player spawn spawnpoint hero entrance",
}
_FILLERS = "point position pos location level main the entity object marker line zone area is one"
"""With any word but these, a name only mentions a mark: `Below Player`, `item_spawn`."""


@lru_cache(4096)
def _words_of(name: str) -> tuple[str, ...]:
    """`Don'tTouch2` as `dont` and `touch`."""
    return tuple(map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", re.sub("['\u2019]", "", name))))


@lru_cache(4096)
def has_word(name: str, words: str) -> bool:
    spelling = f"_{'_'.join(_words_of(name))}_"
    return any(f"_{word}_" in spelling or f"_{word}s_" in spelling for word in words.split())


def mentions(names: Iterable[str], words: str) -> bool:
    return any(has_word(name, words) for name in names)


def is_only(name: str, words: str) -> bool:
    """Whether the name has no other words than these and fillers."""
    return all(has_word(word, f"{words} {_FILLERS}") for word in _words_of(name))


def stand_in(role: str, from_side: bool) -> str | None:
    """What a customary role becomes in a game without it. With None, its words mean nothing there."""
    if from_side or role in _MECHANICS:
        return None if role == "coin" else LACKED
    return {"hazard": SOLID, "enemy": IGNORE}.get(role)


def is_key_to_door(name: str) -> bool:
    """A `Door Key` is a key, and a `Key Door` is a door."""
    return has_word("".join(_words_of(name)[-1:]), KEYS) and has_word(name, DOORS)


@lru_cache(4096)
def label_of(name: str) -> tuple[str, ...]:
    """What tells a key, a door or a teleport from the others: `red` in `RedKey`, and `2` in `door_02`."""
    parts = [part for piece in re.split("([0-9]+)", name) for part in _words_of(piece) or [piece]]
    usual = f"{DOORS} {KEYS} {TELEPORTS} {_FILLERS} item pickup pad block tile true yes"
    return tuple(part.lstrip("0") or "0" for part in parts if part.isalnum() and not has_word(part, usual))


@lru_cache(4096)
def mark_of(names: tuple[str, ...]) -> str | None:
    """The mark that a thing with these names is. A `spawn` called `potion` is none."""
    for mark, words in _MARKS.items():
        allowed = f"{words} player door" if mark == GOAL else words
        own = [name for name in names if has_word(name, words) and is_only(name, allowed)]
        if own and not (all(is_only(name, "spawn spawnpoint") for name in own) and len(own) < len(names)):
            return mark
    return None


def resembles_mark(name: str) -> bool:
    return has_word(name, " ".join([*_MARKS.values(), "door portal checkpoint trigger"]))
