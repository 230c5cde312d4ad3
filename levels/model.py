"""A level: settings, and grids of characters whose meaning is up to its game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.displayed import Displayed
from gpagents.errors import InputError, Place
from gpagents.levels.caveats import Caveat
from gpagents.levels.names import valid_text

Grid = NDArray[np.uint8]
"""ASCII codes, indexed `[y, x]`, with y downwards. Grids are shared between levels: copy before changing."""
Mask = NDArray[np.bool_]

EMPTY = ord(".")
MAX_SIDE = 16_384
MAX_GRIDS = 512
MAX_CELLS = 2**25


class Point(NamedTuple):
    """A cell. `z` counts grids: the map in the pathfinder, the layer from the bottom in 3D."""

    x: int
    y: int
    z: int = 0


class Box(NamedTuple):
    """The cells from one corner to the other, both included."""

    low: Point
    high: Point


@dataclass(frozen=True)
class Origin:
    """Where a level came from, for messages, and for finding it again."""

    address: str = ""
    """What names just this level as a LEVEL argument: a path, `FILE#3` or `game/name`."""
    imported: bool = False
    notes: tuple[str, ...] = ()
    """What a reader approximated, assumed or left out."""
    interpreted: bool = False
    """Whether the reader had to decide what things mean. Every command then shows the notes."""
    caveats: tuple[Caveat, ...] = ()
    unused_roles: tuple[str, ...] = ()
    """The names in `gpagents.toml`, in lower case, that this map lacks."""
    guessed_format: str = ""
    """The format that the file was taken for, where nothing but its characters says so."""
    setting_places: Mapping[str, Place] = field(default_factory=dict)
    row_lines: tuple[Sequence[int], ...] = ()
    """For each grid, the line of each of its rows."""
    mark_advice: str = ""
    """Cells that would do as a start or a goal, for the message about a missing one."""
    folder_limits: Mapping[str, float | None] = field(default_factory=dict)
    """The `[limits]` of its `gpagents.toml`. They are kept here so that a saved level doesn't copy them."""


@dataclass(frozen=True, eq=False)
class Level(Displayed):
    game: str
    name: str
    grids: tuple[Grid, ...] = ()
    start: Point | None = None
    goal: Point | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    """Values as typed, under lower-case names. The game reads and checks them."""
    origin: Origin = Origin()
    description: str = ""
    order: int | None = None
    """Its rank in a built-in set, easiest first."""
    comments: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A file's comment lines, by what they stand above: a key, `[z]` for a grid, or "" for the end."""
    required_places: tuple[Box, ...] = ()
    """A playtest flags a win that skips one of them."""
    limits: Mapping[str, float | None] = field(default_factory=dict)
    """On what a playtest may find, such as `max_traps`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", valid_text(self.name))

    @property
    def label(self) -> str:
        return self.origin.address or self.name

    def coordinates(self, cell: Point) -> tuple[int, ...]:
        """A cell as people write it: without z if that is 0, for the start and the goal too."""
        return tuple(cell if any(each and each.z for each in (cell, self.start, self.goal)) else cell[:2])

    def spelt(self, cell: Point) -> str:
        return ",".join(map(str, self.coordinates(cell)))

    def with_origin(self, **changes: Any) -> "Level":
        return replace(self, origin=replace(self.origin, **changes))

    def setting_place(self, name: str) -> Place:
        return self.origin.setting_places.get(name, Place(self.label))

    def cell_place(self, cell: Point) -> Place:
        if cell.z >= len(self.origin.row_lines):
            return Place(f"{self.label}, cell {cell.x},{cell.y},{cell.z}")
        row = self.grids[cell.z][cell.y].tobytes().decode("latin-1")
        return Place(self.label, self.origin.row_lines[cell.z][cell.y], cell.x + 1, row)

    def __eq__(self, other: object) -> bool:
        """Equal in all but origin, description, order and comments."""
        return (
            isinstance(other, Level)
            and (self.game, self.name, self.start, self.goal, self.settings, len(self.grids))
            == (other.game, other.name, other.start, other.goal, other.settings, len(other.grids))
            and (self.required_places, self.limits) == (other.required_places, other.limits)
            and all(map(np.array_equal, self.grids, other.grids))
        )


def check_size(place: Place | str, width: int, height: int, depth: int = 1, other_cells: int = 0) -> None:
    """Refuse a level that is past the limits, before any memory is spent on it.

    `other_cells` are those of its other grids, which may be of any size.
    """
    if max(width, height) > MAX_SIDE or depth > MAX_GRIDS or width * height * depth + other_cells > MAX_CELLS:
        layers = f" x {depth}" if depth > 1 else ""
        others = f", and {other_cells:,} more in its other grids," if other_cells else ""
        raise InputError(
            place,
            f"a level of {width} x {height}{layers} cells{others} is too large",
            f"Keep to {MAX_SIDE:,} cells a side, {MAX_GRIDS} grids and {MAX_CELLS:,} cells in all.",
        )


def grid_of(rows: Sequence[str]) -> Grid:
    """A grid from rows of ASCII text; short rows are filled with empty cells."""
    width = max(map(len, rows))
    text = "".join(row.ljust(width, chr(EMPTY)) for row in rows)
    return np.frombuffer(text.encode("ascii"), np.uint8).reshape(len(rows), width).copy()


def translate(grid: Grid, meanings: Mapping[str, str]) -> Grid:
    """A grid in which each character of a key has become that key's value. Others become empty."""
    table = bytearray([EMPTY]) * 256
    for chars, tile in meanings.items():
        for code in chars.encode():
            table[code] = ord(tile)
    return np.frombuffer(bytearray(grid.data).translate(table), np.uint8).reshape(grid.shape)
