"""A map as flat lists of tile layers and shapes, measured in cells, each with the names it goes by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from gpagents.errors import InputError
from gpagents.levels.model import MAX_CELLS
from gpagents.levels.readers.maps.patch import Patch
from gpagents.levels.readers.maps.shapes import Outline, Points

MAX_TILES = MAX_CELLS
"""In all layers together."""
MAX_LAYERS = 10_000
MAX_OBJECTS = 100_000
MAX_CORNERS = 500_000
"""Of all polygons and lines."""
LAST_TILE_NUMBER = 0x0FFF_FFFF

Properties = tuple[tuple[str, str], ...]
"""Names and values as text, with `true` and `false` in lower case."""


class TileName(NamedTuple):
    """What a tile number stands for."""

    tileset: str = ""
    id: int = 0
    names: tuple[str, ...] = ()
    properties: Properties = ()
    collision: Literal["", "whole", "partial"] = ""
    """How much of the tile its own collision shapes fill, if it has any."""


@dataclass(frozen=True)
class Layer:
    names: tuple[str, ...] = ()
    """Its own first, then those of the groups around it."""
    hidden: bool = False
    offset: tuple[float, float] = (0, 0)
    properties: Properties = ()
    art: bool = False
    """Whether the format itself says that the layer is only drawn."""


@dataclass(frozen=True)
class Tiles:
    layer: Layer
    gids: Patch
    """Tile numbers, before the layer's offset. It must hold something."""


@dataclass(frozen=True, eq=False)
class Shape:
    layer: Layer
    names: tuple[str, ...]
    """Its name and its class. The class replaces that of its tile, which the reader then leaves out."""
    tile: TileName | None
    outline: Outline
    """With the layer's offset."""
    properties: dict[str, str]
    hidden: bool = False
    path: Points | None = None
    """The places that its middle travels through, in cells, where the format says so."""
    id: str = ""
    """What other objects' properties call it."""
    refers_to: tuple[str, ...] = ()
    """The ids in those of its properties that the format types as references."""


@dataclass
class Tilesets:
    """Finds what a map's tile numbers stand for."""

    first_gids: list[int] = field(default_factory=list)
    sets: dict[int, tuple[str, Mapping[int, TileName]]] = field(default_factory=dict)

    def add(self, first_gid: int, name: str, tiles: Mapping[int, TileName]) -> None:
        """Number `first_gid + id` is the set's tile `id`. `tiles` has those that anything is known of."""
        self.sets[first_gid] = name, tiles
        self.first_gids = sorted(self.sets)

    def first_of(self, gid: int) -> int:
        """The first number of the tile's set, or 0 if it is in none."""
        index = bisect_right(self.first_gids, gid)
        return self.first_gids[index - 1] if index else 0

    def name(self, gid: int) -> TileName:
        first = self.first_of(gid)
        tileset, tiles = self.sets.get(first, ("", {}))
        return tiles.get(gid - first, TileName())._replace(tileset=tileset, id=gid - first)

    def edges(self, ids: Collection[int]) -> list[int]:
        """The numbers at which a tile's meaning can change, or it reaches one of `ids` in its tileset."""
        edges = {0, 1}
        for first, (_, tiles) in self.sets.items():
            known = [first + id for id, tile in tiles.items() if any(tile[2:])]
            edges.update([first], known, (gid + 1 for gid in known), (first + tile for tile in ids))
        return sorted(gid for gid in edges if 0 <= gid <= LAST_TILE_NUMBER)


@dataclass
class Document:
    path: Path
    size: tuple[int, int]
    tile_size: tuple[int, int]
    """In pixels."""
    infinite: bool = False
    """If so, the level ends where its content does."""
    properties: dict[str, str] = field(default_factory=dict)
    name: str = ""
    """For a file with several maps. The level otherwise takes the file's name."""
    editor: str = "Tiled"
    """For messages."""
    tilesets: Tilesets = field(default_factory=Tilesets)
    tile_layers: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """The names of layers that hold nothing but a picture."""
    spent: Counter[str] = field(default_factory=Counter)

    def spend(self, what: str, count: int, limit: int) -> None:
        self.spent[what] += count
        if self.spent[what] > limit:
            raise InputError(self.path, f"has over {limit:,} {what}", "Remove some, or split the map.")
