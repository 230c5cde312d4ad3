"""What the names in a map mean: by the user's `--map`, or else by custom."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.readers.maps.document import Document, Layer, TileName

PLATFORMER, PATHFINDER = "platformer2d", "pathfinder"
IGNORE, START, GOAL, MOVING = "ignore", "start", "goal", "moving_platform"

TILES = {
    PLATFORMER: {
        MOVING: "=",
        "coin": "o",
        "one_way": "-",
        "ladder": "H",
        "enemy": "e",
        "spiky": "y",
        "hazard": "^",
        "solid": "#",
        "empty": ".",
    },
    PATHFINDER: {
        "floor": ".",
        "water": "~",
        "swamp": "%",
        "sand": ":",
        "concrete": "_",
        "food": "f",
        "solid": "#",
        "empty": ".",
    },
}
"""Each game's roles and their tiles. Where two fall on one cell, the later one stays."""

_SCENERY = "background backdrop bg foreground fg decor decoration deco scenery parallax"
_HAZARD = "hazard spike saw lava trap death deadly kill danger damage bomb fire acid thorn dont_touch"
_ENEMY = "enemy enemies monster mob baddie slime"
_MARKS = {
    IGNORE: "checkpoint camera",
    GOAL: "goal exit finish flag level_end endpoint end_point",
    START: "start starting player spawn spawnpoint hero entrance",
}
_SOLID = "solid wall collision collider collide collidable block blocked obstacle impassable"

_WORDS = {
    PLATFORMER: {
        MOVING: "moving_platform elevator lift",
        "one_way": "one_way oneway semi_solid semisolid jump_through jumpthrough jump_thru ledge",
        "hazard": _HAZARD,
        "enemy": _ENEMY,
        **_MARKS,
        "ladder": "ladder climbable vine rope",
        "coin": "coin gem gold silver diamond collectible collectable pickup treasure",
        "solid": f"{_SOLID} terrain ground floor dirt platform",
    },
    PATHFINDER: {
        "solid": f"{_HAZARD} {_SOLID} platform",
        IGNORE: f"{_ENEMY} {_MARKS[IGNORE]}",
        GOAL: _MARKS[GOAL],
        START: _MARKS[START],
        "food": "food fruit apple",
        "water": "water river lake sea",
        "swamp": "swamp mud marsh",
        "sand": "sand",
        "concrete": "concrete road pavement",
        "floor": "floor ground grass terrain",
    },
}
"""A name takes the first role that has one of its words: `Player Death Zones` is a hazard."""

_TILE_RANGES = re.compile(r"(.*):([0-9]{1,9}(?:-[0-9]{1,9})?(?:,[0-9]{1,9}(?:-[0-9]{1,9})?)*)")


@lru_cache(4096)
def _spelling(name: str) -> str:
    """`Don'tTouch2` as `_dont_touch_`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", re.sub("['\u2019]", "", name))
    if name.lower() == "end":  # Alone it is the goal, but not in `bridge_end`.
        words = ["goal"]
    return f"_{'_'.join(words).lower()}_"


@lru_cache(4096)
def _has_word(name: str, words: str) -> bool:
    spelling = _spelling(name)
    return any(f"_{word}_" in spelling or f"_{word}s_" in spelling for word in words.split())


def mentions(names: Iterable[str], words: str) -> bool:
    return any(_has_word(name, words) for name in names)


def game_of(document: Document, asked: str | None) -> str:
    game = asked or document.properties.get("game", "").lower()
    if not game and mentions(_layer_names(document), "platform ladder one_way oneway"):
        return PLATFORMER
    if game not in TILES:
        raise InputError(
            document.path,
            f"a map can't be a level of {game}" if game else "could be a map for either of two games",
            f"Add --game {PLATFORMER} if it is seen from the side, or --game {PATHFINDER} if from above.",
        )
    return game


def _layer_names(document: Document) -> set[str]:
    layers = {tiles.layer for tiles in document.tile_layers} | {shape.layer for shape in document.shapes}
    return {name for layer in layers for name in layer.names}


class Roles:
    """Gives everything in one map its role, or None if nothing says what it is."""

    def __init__(
        self, game: str, document: Document, mapping: Mapping[str, str], places: Mapping[str, Place]
    ) -> None:
        self.game = game
        known = [*TILES[game], START, GOAL, IGNORE]
        self.mapping = {name.casefold(): re.sub("[ -]", "_", role.lower()) for name, role in mapping.items()}
        for name, role in self.mapping.items():
            if role not in known:
                raise InputError(
                    places.get(name, "--map"), f"{game} has no role `{role}`", suggest(role, known)
                )
        self.ranges = [
            (name, found[1], int(span.partition("-")[0]), int(span.rpartition("-")[2]))
            for name in self.mapping
            if (found := _TILE_RANGES.fullmatch(name))
            for span in found[2].split(",")
        ]
        self.seen = {name.casefold() for name in (*_layer_names(document), *document.pictures)}
        """The names that the map has, and the tile ranges that have matched."""
        self.has_terrain = mentions(
            (tiles.layer.names[0] for tiles in document.tile_layers), "terrain ground"
        )

    def of(self, own: Sequence[str], tile: TileName | None, layer: Layer) -> tuple[str | None, str]:
        """The role, and the name that decided it. A thing's own names come before its layer's."""
        own = [*own, *(tile.names if tile else ())]
        names = [*own, *self._matching_ranges(tile), *layer.names]
        self.seen.update(name.casefold() for name in names)
        for name in names:
            if name.casefold() in self.mapping:
                return self.mapping[name.casefold()], name
        if layer.art:
            return IGNORE, layer.names[0]
        for name in names:
            if _has_word(name, _SCENERY):
                return IGNORE, name
        for name in names:
            for role, words in _WORDS[self.game].items():
                if _has_word(name, words):
                    return self._refine(role, name, names), name
        return None, (own or layer.names)[0]

    @property
    def range_ends(self) -> set[int]:
        """The first tile id in each of the user's ranges, and the one past its last."""
        return {end for *_, first, last in self.ranges for end in (first, last + 1)}

    def _matching_ranges(self, tile: TileName | None) -> list[str]:
        return [
            name
            for name, tileset, first, last in self.ranges
            if tile and tile.tileset.casefold() == tileset and first <= tile.id <= last
        ]

    def _refine(self, role: str, name: str, names: Sequence[str]) -> str:
        """Platforms are the ground itself, unless they move or the map has other ground."""
        if self.game != PLATFORMER or role != "solid" or not _has_word(name, "platform"):
            return role
        if mentions(names, "moving"):
            return MOVING
        return "one_way" if self.has_terrain and not _has_word(name, _SOLID) else role

    def unused(self) -> list[str]:
        """The names in `--map` that nothing has had so far."""
        return [name for name in self.mapping if name not in self.seen]
