"""Wolfenstein 3-D's `MAPHEAD` and `GAMEMAPS` pair, as castle levels."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.levels.caveats import Caveat, cells_where
from gpagents.levels.files import find_file, read_bytes
from gpagents.levels.model import EMPTY, Grid, Level, Mask, Origin, Point
from gpagents.levels.readers import Reader, Source

Plane = NDArray[np.uint16]

MAX_MAPS = 100
MAX_SIDE = 64
_HEADER = struct.Struct("<3i3H2H16s")
_NEAR, _FAR = 0xA7, 0xA8

_AMBUSH, _FIRST_START, _LAST_START = 106, 19, 22
_FACINGS = ("north", "east", "south", "west")
_WALLS = {
    "@": (3, 4, 6),
    "%": (5, 7, 8, 9, 19),
    "=": (10, 11, 12, 23),
    "|": (13, 14, 15, 22),
    "&": (17, 18, 20),
    "X": (21,),
    "D": (90, 91),
    "Y": (92, 93),
    "Z": (94, 95),
    "L": (100, 101),
}
_THINGS = {
    **{char: (code,) for char, code in zip("yzamcfh+*", (43, 44, 49, 50, 51, 29, 47, 48, 56), strict=True)},
    **{char: (code,) for char, code in zip("$ubkV", (52, 53, 54, 55, 99), strict=True)},
    "Q": (24, 35, 58, 59, 60),
    "T": (25, 36, 45, 68),
    "O": (26, 28, 30, 31, 33, 34, 39, 40, 41, 62, 69),
    "!": (27, 37),
    "_": (32, 42, 57, 64, 65, 66, 124),
}
_FIRST_DOOR, _PUSH_WALL = 90, 98
_SCENERY = range(23, 75)
_TURNS = dict(enumerate(">/^`<,v\\", 90))
_MUTANTS = (*range(216, 224), *range(234, 242), *range(252, 260))
_RECRUITS = {108: ("g15", 36), 116: ("o26", 36), 126: ("s37", 36), 134: ("d48", 36), 216: ("o26", 18)}
"""The first of eight codes for each breed, its tile by difficulty, and what each difficulty adds."""


class Edition(NamedTuple):
    """The codes that Wolfenstein 3-D and Spear of Destiny give different meanings."""

    things: dict[str, tuple[int, ...]]
    key_bosses: tuple[int, ...]
    """They drop the gold key."""
    last_bosses: tuple[int, ...]
    """Their death ends the game."""
    approximations: dict[int, str]


_WOLFENSTEIN = Edition({"O": (63,)}, (214, 197), (178, 179, 196, 215), {})
_SPEAR = Edition(
    {"O": (38, 67, 71, 73), "!": (63,), "a": (72,), "V": (74,)},
    (125, 142, 143, 161),
    (107,),
    {72: "A box of 25 rounds gives 8.", 74: "Reaching the spear wins."},
)
_SPEAR_SUFFIXES = (".sod", ".sdm", ".sd1", ".sd2", ".sd3")


class Map(NamedTuple):
    name: str
    walls: Plane
    things: Plane


def _words(packed: bytes) -> list[int]:
    """Undo the first stage of packing, which copies earlier words. It can't yield more than 32,768."""
    size, at = struct.unpack_from("<H", packed)[0] // 2, 2
    words: list[int] = []
    while len(words) < size:
        count, tag = struct.unpack_from("BB", packed, at)
        at += 2
        if tag not in (_NEAR, _FAR):
            words.append(tag << 8 | count)
            continue
        width = 2 if tag == _FAR and count else 1
        (operand,) = struct.unpack_from("<H" if width == 2 else "B", packed, at)
        at += width
        if count == 0:
            words.append(tag << 8 | operand)
            continue
        first = operand if tag == _FAR else len(words) - operand
        if not 0 <= first < len(words):
            raise ValueError("a plane copies from outside itself")
        for index in range(first, first + count):
            words.append(words[index])
    return words


def _plane(packed: bytes, marker: int, width: int, height: int) -> Plane:
    words, size = iter(_words(packed)), width * height
    if next(words, None) != 2 * size:
        raise ValueError("a plane doesn't have the map's size")
    cells: list[int] = []
    for word in words:
        if len(cells) >= size:
            break
        count, value = (next(words, 0), next(words, 0)) if word == marker else (1, word)
        cells += [value] * count
    if len(cells) != size:
        raise ValueError("a plane's runs don't fill the map")
    return np.array(cells, "<u2").reshape(height, width)


def partner_of(path: Path, stem: str) -> Path:
    """The other file of the pair, in any letter case."""
    wanted = f"{stem}{path.suffix}".upper()
    if not (partner := find_file(path.with_name(wanted))):
        raise InputError(path, f"has no {wanted} beside it", "Put both files of the pair in one folder.")
    return partner


def decode(path: Path) -> Iterator[Map]:
    """The maps of a `GAMEMAPS` file, as the codes that it stores."""
    head_path = partner_of(path, "maphead")
    data, head = read_bytes(path), read_bytes(head_path)
    marker, slots = int.from_bytes(head[:2], "little"), min(MAX_MAPS, max(0, len(head) - 2) // 4)
    offsets = [offset for (offset,) in struct.iter_unpack("<i", head[2 : 2 + 4 * slots]) if offset > 0]
    if not offsets:
        raise InputError(head_path, "lists no maps", "Copy the pair again from the game's folder.")
    for number, offset in enumerate(offsets, 1):
        try:
            *planes, width, height, title = _HEADER.unpack_from(data, offset)
            if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
                raise ValueError(f"it is {width} x {height}, and the limit is {MAX_SIDE} x {MAX_SIDE}")
            walls, things = (
                _plane(data[start : start + size], marker, width, height)
                for start, size in zip(planes[:2], planes[3:5], strict=True)
            )
        except (struct.error, ValueError) as error:
            cause = "its data ends too soon" if isinstance(error, struct.error) else error
            remedy = "Check that MAPHEAD and GAMEMAPS are whole, and come from the same game."
            raise InputError(path, f"map {number} can't be read: {cause}", remedy) from None
        name = "".join(chr(code) for code in title.partition(b"\0")[0] if 32 <= code < 127).strip()
        yield Map(name or f"map {number}", walls, things)


def _paint(grid: Grid, codes: Plane, tiles: dict[str, tuple[int, ...]]) -> None:
    chars = np.zeros(2**16, np.uint8)
    for char, wanted in tiles.items():
        chars.put(wanted, ord(char))
    painted = chars[codes]
    np.copyto(grid, painted, where=painted > 0)


def _enemy(code: int, lurks: bool, edition: Edition) -> tuple[str, str] | None:
    """The tile and the order for a thing that is an enemy."""
    if code in edition.key_bosses + edition.last_bosses:
        return "B", "W"
    for first, (tiles, stride) in _RECRUITS.items():
        difficulty, variant = divmod(code - first, stride)
        if 0 <= difficulty < len(tiles) and variant < 8:
            return tiles[difficulty], ("}M{W)A(U" if lurks else ">^<v)A(U")[variant]
    return None


def _caveats(decoded: Map, ground: Grid, floor: Mask, unknown: set[int]) -> Iterator[Caveat]:
    _, walls, things = decoded
    if len(cells := cells_where(ground == ord("B"))):
        condition = "a boss is weaker in the game, or his death does more"
        yield Caveat("approximated", "bosses", cells, False, True, condition)
    if len(cells := cells_where(ground == ord("P"))):
        yield Caveat(
            "approximated", "push-walls", cells, False, True, "a push-wall slides further in the game"
        )
    # A mod may give its own meaning to any code that the game doesn't use.
    odd_walls = ~floor & (walls >= _FIRST_DOOR) & (ground == ord("#"))
    if len(cells := cells_where(odd_walls)):
        yield Caveat("guessed", "unknown doors", cells, False, True, "a door of an unknown kind opens")
    odd_things = np.isin(things, list(unknown))
    if len(cells := cells_where(odd_things)):
        yield Caveat("left out", "unknown things", cells, False, True, "an unknown thing opens one")
    if len(cells := cells_where(odd_things & floor)):
        condition = "the unknown things let the player through"
        yield Caveat("left out", "unknown things", cells, True, False, condition)


def _level(decoded: Map, edition: Edition) -> Level:
    name, walls, things = decoded
    floor = (walls >= _AMBUSH) | (walls == 0)
    ground = np.where(floor, EMPTY, ord("#")).astype(np.uint8)
    orders = np.full_like(ground, EMPTY)
    _paint(ground, walls, _WALLS)
    _paint(ground, things * floor, _THINGS)
    _paint(ground, things * floor, edition.things)
    ground[(things == _PUSH_WALL) & ~floor & ((walls < 64) & (ground != ord("X")))] = ord("P")
    start, settings, unknown = None, {"switch_sides": "east_west"}, set()
    for y, x in np.argwhere(things * (ground != ord("P"))).tolist():
        code = int(things[y, x])
        if code in _TURNS:
            orders[y, x] = ord(_TURNS[code])
        elif _FIRST_START <= code <= _LAST_START:
            start, settings["facing"] = Point(x, y), _FACINGS[code - _FIRST_START]
        elif floor[y, x] and (enemy := _enemy(code, walls[y, x] == _AMBUSH, edition)):
            ground[y, x], orders[y, x] = map(ord, enemy)
        elif not floor[y, x] or (ground[y, x] == EMPTY and code not in _SCENERY):
            unknown.add(code)
    notes = ["Walls and furniture are drawn with a few textures of our own, and most scenery is left out."]
    notes += [note for code, note in edition.approximations.items() if code in things]
    if ord("B") in ground:
        notes.append("Every boss fights alike.")
    if np.isin(things * floor, edition.last_bosses).any():
        settings["boss_wins"] = "yes"
        notes.append("Killing every boss wins.")
    if np.isin(things, _MUTANTS).any():
        notes.append("Mutants fight as officers.")
    if np.any(things == 56):
        notes.append("An extra life only restores health.")
    if np.any(walls == _AMBUSH + 1):
        notes.append("The lift to the secret floor wins like any other.")
    if unknown:
        listed = ", ".join(map(str, sorted(unknown)[:20]))
        notes.append(f"Things that are unknown, or stand in a wall or a door, are left out (codes {listed}).")
    origin = Origin(
        imported=True, notes=tuple(notes), caveats=tuple(_caveats(decoded, ground, floor, unknown))
    )
    return Level("castle", name, (ground, orders), start, settings=settings, origin=origin)


def read(source: Source) -> list[Level]:
    edition = _SPEAR if source.path.suffix.lower() in _SPEAR_SUFFIXES else _WOLFENSTEIN
    return [_level(decoded, edition) for decoded in decode(source.path)]


READER = Reader("Wolfenstein GAMEMAPS", read, patterns=("gamemaps.*",))
