"""Reading maps as levels of a user's game, through the roles in its legend."""

import re
from collections.abc import Sequence

from gpagents.levels.readers.maps import customs
from gpagents.levels.readers.maps.customs import GOAL, IGNORE, MECHANIC, MOVING, PLATFORMER, SOLID, START
from gpagents.levels.readers.maps.roles import TILES

_NOT_TILES = (START, GOAL, IGNORE, MECHANIC, MOVING)
"""A moving platform is painted with tracks, which only the built-in platformer has."""
_GROUND = ("terrain", "ground", "floor", "dirt")
"""From the side these bear the player, and from above the player walks on them."""


def _spelt(word: str) -> str:
    return re.sub("[ -]", "_", word.lower())


def read_maps_for(game: str, tiles: Sequence[tuple[str, str, str]], from_side: bool) -> None:
    """`tiles` has each tile's character, name and role. A role means its first tile, and a name its own."""
    usual, chars, own = customs.WORDS[PLATFORMER], dict[str, str](), dict[str, str]()
    words = dict(usual)
    for char, name, role in ((char, _spelt(name), _spelt(role)) for char, name, role in tiles):
        if chars.setdefault(role, char) != char:
            if chars.setdefault(name, char) == char:
                own[name] = name
        elif role != "empty":
            words[role] = f"{words.get(role, '')} {role} {name}"
    if not from_side:
        words[SOLID] = " ".join(word for word in words[SOLID].split() if word not in _GROUND)
        words["floor"] = " ".join([words.pop("floor", ""), *_GROUND, "grass"])
        chars.setdefault("floor", ".")
    # The game's own tiles, and the mechanics that it has, go before the mechanics that are left out.
    lacking = usual.get(MECHANIC, "")
    own |= {role: words[role] for role in chars if role in words and customs.has_word(role, lacking)}
    own |= {role: words[role] for role in words if role not in (*usual, "floor")}
    customs.define_words(game, own | words | own, from_side)
    # Where two fall on one cell, the later one stays.
    order = ["floor", *(role for role in chars if role not in TILES[PLATFORMER]), *TILES[PLATFORMER]]
    TILES[game] = {role: chars[role] for role in order if role in chars and role not in _NOT_TILES}
