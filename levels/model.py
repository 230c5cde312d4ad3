"""A level: settings, and grids of characters whose meaning is up to its game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import Place

Grid = NDArray[np.uint8]
"""ASCII codes, indexed `[y, x]`, with y downwards. Grids are shared between levels: copy before changing."""

EMPTY = ord(".")
MAX_SIDE = 16_384
MAX_GRIDS = 512
MAX_CELLS = 2**25


class Point(NamedTuple):
    """A cell. `z` counts grids: the map in the pathfinder, the layer from the bottom in 3D."""

    x: int
    y: int
    z: int = 0


@dataclass(frozen=True)
class Origin:
    """Where a level came from, for messages, and for finding it again."""

    address: str = ""
    """What names just this level as a LEVEL argument: a path, `FILE#3` or `game/name`."""
    imported: bool = False
    notes: tuple[str, ...] = ()
    """What a reader approximated, assumed or left out."""
    setting_places: Mapping[str, Place] = field(default_factory=dict)
    grid_lines: tuple[int, ...] = ()
    """The line of each grid's first row."""


@dataclass(frozen=True, eq=False)
class Level:
    game: str
    name: str
    grids: tuple[Grid, ...] = ()
    start: Point | None = None
    goal: Point | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    """Values as typed, under lower-case names. The game reads and checks them."""
    origin: Origin = Origin()

    @property
    def label(self) -> str:
        return self.origin.address or self.name

    def setting_place(self, name: str) -> Place:
        return self.origin.setting_places.get(name, Place(self.label))

    def cell_place(self, cell: Point) -> Place:
        if cell.z >= len(self.origin.grid_lines):
            return Place(f"{self.label}, cell {cell.x},{cell.y},{cell.z}")
        row = self.grids[cell.z][cell.y].tobytes().decode("latin-1")
        return Place(self.label, self.origin.grid_lines[cell.z] + cell.y, cell.x + 1, row)

    def __eq__(self, other: object) -> bool:
        """Equal in all but origin."""
        return (
            isinstance(other, Level)
            and (self.game, self.name, self.start, self.goal, self.settings, len(self.grids))
            == (other.game, other.name, other.start, other.goal, other.settings, len(other.grids))
            and all(map(np.array_equal, self.grids, other.grids))
        )


def grid_of(rows: Sequence[str]) -> Grid:
    """A grid from rows of ASCII text; short rows are filled with empty cells."""
    width = max(map(len, rows))
    text = "".join(row.ljust(width, chr(EMPTY)) for row in rows)
    return np.frombuffer(text.encode("ascii"), np.uint8).reshape(len(rows), width).copy()
