"""The tiles that a game offers to a map, by role. They come from its legend, whoever wrote the game."""

import re
from collections.abc import Sequence
from typing import Protocol

from gpagents.levels.readers.maps import customs
from gpagents.levels.readers.maps.customs import (
    DOOR,
    GOAL,
    IGNORE,
    KEY,
    LACKED,
    MOVING,
    PATHFINDER,
    PLATFORMER,
    SOLID,
    START,
    TELEPORT,
)

_PAINTING_ORDER = (
    *("floor", "", "water", "swamp", "sand", "concrete", "food", MOVING, "coin", "one_way", "ladder"),
    *("enemy", KEY, "hazard", TELEPORT, SOLID, "spring", "breakable", "crumbling", DOOR, "empty"),
)
"""Where two fall on one cell, the later one stays. A game's own roles go at ""."""
_NOT_ROLES = ("track", "way_out", "terrain", START, GOAL, IGNORE, LACKED)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


class _Tile(_Named, Protocol):
    @property
    def char(self) -> str: ...
    @property
    def role(self) -> str: ...


class Paintable(_Named, Protocol):
    """What the readers use of a game."""

    @property
    def legend(self) -> Sequence[_Tile]: ...
    @property
    def settings(self) -> Sequence[_Named]: ...
    @property
    def down(self) -> str: ...


def spelt(role: str) -> str:
    return re.sub("[ -]", "_", role.lower())


class Palette:
    """A role stands for the legend's first tile that has it. A tile's name is a role too, for that tile."""

    def __init__(self, game: Paintable) -> None:
        self.game, self.from_side = game.name, game.down == "+y"
        self.settings = {setting.name for setting in game.settings}
        self.is_built_in = game.name in (PLATFORMER, PATHFINDER)
        self._tiles = [(tile.char, spelt(tile.name), spelt(tile.role)) for tile in game.legend]
        if self.tiles_of("track"):
            self._tiles = [(*tile[:2], MOVING if tile[2] == "platform" else tile[2]) for tile in self._tiles]
        # Without keys, several doors are the game's own kind of link.
        unusable = (*_NOT_ROLES, DOOR) if self.tiles_of(DOOR)[1:] and not self.tiles_of(KEY) else _NOT_ROLES
        found = {} if self.from_side else {"floor": (".", "floor")}
        for char, _, role in self._tiles:
            if role not in unusable:
                found.setdefault(role, (char, role))
        for char, name, role in self._tiles:
            # `platform` alone would hide that it moves.
            is_clear = (name, role) != ("platform", MOVING) and role not in ("track", "way_out")
            if is_clear and name not in _NOT_ROLES:
                found.setdefault(name, (char, role))
        self.kinds = {name: role for name, (_, role) in found.items()}
        """For each role or tile's name, its role in the legend."""
        self.codes = {name: ord(found[name][0]) for name in sorted(found, key=self._rank)}
        """In the order of painting."""
        self.words = self._words()

    def _rank(self, name: str) -> int:
        return _PAINTING_ORDER.index(
            next(each for each in (name, self.kinds[name], "") if each in _PAINTING_ORDER)
        )

    def _words(self) -> list[tuple[str, str]]:
        """Each role with the words that suggest it, in order of precedence."""
        usual = customs.FROM_THE_SIDE if self.from_side else customs.FROM_ABOVE
        # The names of a user's tiles are the best guide to that user's maps.
        own: dict[str, str] = {}
        for char, name, role in () if self.is_built_in else self._tiles:
            meant = role if self.codes.get(role) == ord(char) else name
            if meant in self.codes and role != "empty":
                own[meant] = f"{own.get(meant, '')} {meant} {name}"
        words = [(role, text) for role, text in own.items() if role not in usual]
        for role, text in usual.items():
            if role in self.codes or role == IGNORE:
                words.append((role, text + own.get(role, "")))
            elif stand_in := customs.stand_in(role, self.from_side):
                words.append((stand_in, text))
        return words

    def custom_role(self, name: str) -> tuple[int, str] | None:
        """The precedence and the role that a name suggests. It is never a mark: see `mark_of`."""
        if customs.is_key_to_door(name) and KEY in self.codes:
            name = KEY
        found = ((at, role) for at, (role, words) in enumerate(self.words) if customs.has_word(name, words))
        return next(found, None)

    def tiles_of(self, role: str) -> list[tuple[int, str]]:
        """The code and the name of each tile with a role of the legend."""
        return [(ord(char), name) for char, name, own in self._tiles if own == role]

    def code(self, role: str) -> int:
        """0 in a game without the role."""
        return self.codes.get(role, 0)

    def codes_of(self, *roles: str) -> list[int]:
        return [code for role in roles for code, _ in self.tiles_of(role)]

    @property
    def roles(self) -> list[str]:
        """Those to suggest: one for each tile, but only one for all keys, doors or teleports."""
        names = {
            code if name != "floor" else 0: name
            for name, code in sorted(self.codes.items(), key=lambda each: each[0] == self.kinds[each[0]])
            if name == self.kinds[name] or self.kinds[name] not in (KEY, DOOR, TELEPORT)
            if not name.startswith("track_")
        }
        return [name for name in self.codes if name in names.values()]
