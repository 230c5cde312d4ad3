"""What a single name customarily means. `roles` decides which of a thing's names counts."""

import re
from collections.abc import Iterable
from functools import lru_cache

PLATFORMER, PATHFINDER = "platformer2d", "pathfinder"
IGNORE, START, GOAL, MOVING, SOLID = "ignore", "start", "goal", "moving_platform", "solid"
MECHANIC = "mechanic"
"""Stands for what our games lack, so that a `breakable_block` isn't taken for a block."""

SCENERY = "background backdrop bg foreground fg decor decoration deco scenery parallax"
DRAWING_ORDER = "below above behind back front"
COLLISION = "collision collider collide collidable"
SIDE_VIEW = "platform ladder climbable one_way oneway gravity jump ledge"
MECHANICS = (
    "door gate key lock locked teleport teleporter portal spring bouncepad bouncer breakable crumbling"
)
_HAZARD = "hazard spike saw lava trap bomb fire acid thorn"
_HAZARD += " death deadly lethal kill killing danger damage dont_touch"
_ENEMY = "enemy enemies monster mob baddie slime"
_SOLID = f"solid wall {COLLISION} block blocked blocker obstacle impassable"
_UNSEEN = "checkpoint camera text sound music"

WORDS = {
    PLATFORMER: {
        MECHANIC: MECHANICS,
        "hazard": _HAZARD,
        MOVING: "moving_platform movingplatform elevator lift",
        "one_way": "one_way oneway semi_solid semisolid jump_through jumpthrough jump_thru ledge",
        "enemy": _ENEMY,
        IGNORE: _UNSEEN,
        "ladder": "ladder climbable vine rope",
        "coin": "coin gem gold silver diamond collectible collectable pickup treasure fruit",
        SOLID: f"{_SOLID} terrain ground floor dirt platform",
    },
    PATHFINDER: {
        MECHANIC: MECHANICS,
        SOLID: f"{_HAZARD} {_SOLID} platform",
        IGNORE: f"{_ENEMY} {_UNSEEN}",
        "food": "food fruit apple",
        "water": "water river lake sea",
        "swamp": "swamp mud marsh",
        "sand": "sand",
        "concrete": "concrete road pavement",
        "floor": "floor ground grass terrain",
    },
}
"""In order of precedence: deadly beats solid, and `Player Death Zones` is a hazard."""

SEEN_FROM_THE_SIDE = {PLATFORMER}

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


@lru_cache(4096)
def custom_role(game: str, name: str) -> str | None:
    """It is never a mark: see `mark_of`."""
    return next((role for role, words in WORDS[game].items() if has_word(name, words)), None)


def define_words(game: str, words: dict[str, str], from_side: bool) -> None:
    """For a user's game, which may be defined anew while the process runs."""
    WORDS[game] = words
    (SEEN_FROM_THE_SIDE.add if from_side else SEEN_FROM_THE_SIDE.discard)(game)
    custom_role.cache_clear()


def precedence(game: str, role: str) -> int:
    return list(WORDS[game]).index(role)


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
