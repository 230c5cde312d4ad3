"""Tiled's tilesets: what each tile is called, how it collides, and where it is drawn as an object."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element

from gpagents.errors import InputError
from gpagents.levels.readers.maps.document import TileName, Tilesets
from gpagents.levels.readers.tiled import raw
from gpagents.levels.readers.tiled.objects import Placing
from gpagents.levels.readers.tiled.raw import Node

MAX_TILESETS = 1000

_NEARLY_WHOLE = 0.9
"""Of a tile's side. Collision boxes are drawn by hand, and often miss the edge by a pixel."""


@dataclass
class TiledSets:
    """The tilesets of a map or of a template."""

    tile_size: tuple[int, int]
    """The map's."""
    named: Tilesets = field(default_factory=Tilesets)
    placings: dict[int, Placing] = field(default_factory=dict)
    sizes: dict[int, tuple[float, float]] = field(default_factory=dict)
    """By number, of the tiles that have a picture of their own."""

    def add(self, reference: Node, path: Path, files: raw.Files) -> None:
        if len(self.placings) == MAX_TILESETS:
            raise InputError(path, f"has over {MAX_TILESETS:,} tilesets", "Remove those that it doesn't use.")
        tileset, first = reference, int(reference.get("firstgid"))
        if reference.get("source"):
            tileset, _ = files.linked(reference.get("source"), path, "tileset")
        size = _pair(tileset, "tilewidth", "tileheight", self.tile_size)
        offset = _pair(raw.child(tileset, "tileoffset"), "x", "y", (0, 0))
        self.placings[first] = Placing(size, offset, str(tileset.get("objectalignment", "")))
        tiles = {}
        for id, tile in raw.tiles(tileset).items():
            if isinstance(tile, Element):
                own = _pair(tile.find("image"), "width", "height", size)
            else:
                own = _pair(tile, "imagewidth", "imageheight", size)
            self.sizes[first + id] = own
            names, properties = raw.names(tile, "class", "type"), tuple(raw.properties(tile).items())
            tiles[id] = TileName(names=names, properties=properties, collision=_collision(tile, own))
        self.named.add(first, str(tileset.get("name", "")), tiles)

    def placing(self, gid: int) -> Placing:
        placing = self.placings.get(self.named.first_of(gid), Placing(self.tile_size))
        return placing._replace(size=self.sizes.get(gid, placing.size))


def _pair(node: Node | None, first: str, second: str, default: tuple[float, float]) -> tuple[float, float]:
    if node is None:
        return default
    return raw.finite(node.get(first) or default[0]), raw.finite(node.get(second) or default[1])


def _collision(tile: Node, size: tuple[float, float]) -> Literal["", "whole", "partial"]:
    group = raw.child(tile, "objectgroup")
    shapes = [] if group is None else raw.children(group, "object")
    for shape in shapes:
        width, height = _pair(shape, "width", "height", (0, 0))
        is_box = raw.child(shape, "ellipse") is None
        if is_box and width >= _NEARLY_WHOLE * size[0] and height >= _NEARLY_WHOLE * size[1]:
            return "whole"
    return "partial" if shapes else ""
