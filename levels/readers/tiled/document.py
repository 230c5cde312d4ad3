"""A Tiled file as flat lists of tile layers and shapes, measured in cells, each with the names it goes by."""

import zlib
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import zstd  # type: ignore[import-untyped]
from numpy.typing import NDArray
from pytiled_parser import tiled_object
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.tmx import layer as tmx_layer
from pytiled_parser.parsers.tmx import tiled_object as tmx_object

from gpagents.errors import InputError
from gpagents.levels.model import check_size
from gpagents.levels.readers import Source
from gpagents.levels.readers.tiled import raw
from gpagents.levels.readers.tiled.raw import Node
from gpagents.levels.readers.tiled.shapes import Outline, outline_of

MAX_TILES = 2**23
"""In all layers together."""
MAX_OBJECTS = 100_000
MAX_TILESETS = 1000
MAX_NESTING = 32

_WITHOUT_FLIPS = 0x0FFF_FFFF
_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError)
"""What the library raises on parts of the wrong type, in words that would mean nothing to a user."""


class TileName(NamedTuple):
    tileset: str = ""
    id: int = 0
    names: tuple[str, ...] = ()
    alignment: str = ""


@dataclass(frozen=True)
class Layer:
    names: tuple[str, ...] = ()
    """Its own first, then those of the groups around it."""
    hidden: bool = False
    offset: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Tiles:
    """A tile layer's cells that aren't empty."""

    layer: Layer
    cells: NDArray[np.int64]
    """Rows of x and y, before the layer's offset."""
    gids: NDArray[np.int64]


@dataclass(frozen=True)
class Shape:
    layer: Layer
    names: tuple[str, ...]
    tile: TileName | None
    outline: Outline
    properties: dict[str, str]


@dataclass
class Tilesets:
    """Finds what a map's tile numbers stand for."""

    first_gids: list[int] = field(default_factory=list)
    sets: dict[int, tuple[TileName, dict[int, tuple[str, ...]]]] = field(default_factory=dict)

    def add(self, reference: Node, path: Path) -> None:
        if len(self.sets) == MAX_TILESETS:
            raise InputError(path, f"has over {MAX_TILESETS:,} tilesets", "Remove those that it doesn't use.")
        tileset = reference
        if reference.get("source"):
            tileset, _ = raw.open_linked(reference.get("source"), path, "tileset")
        whole = TileName(str(tileset.get("name", "")), alignment=str(tileset.get("objectalignment", "")))
        tiles = [tile for tile in raw.children(tileset, "tile") if not isinstance(tile, str)]
        self.sets[int(reference.get("firstgid"))] = whole, {int(t.get("id")): _names(t) for t in tiles}
        self.first_gids = sorted(self.sets)

    def name(self, gid: int) -> TileName:
        gid &= _WITHOUT_FLIPS
        if not (index := bisect_right(self.first_gids, gid)):
            return TileName(id=gid)
        first = self.first_gids[index - 1]
        whole, names = self.sets[first]
        return whole._replace(id=gid - first, names=names.get(gid - first, ()))


@dataclass
class Document:
    path: Path
    size: tuple[int, int]
    tile_size: tuple[int, int]
    infinite: bool
    properties: dict[str, str]
    tilesets: Tilesets = field(default_factory=Tilesets)
    tile_layers: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """The names of image layers."""
    tile_count: int = 0
    templates: dict[str, tuple[Node, Tilesets]] = field(default_factory=dict)

    def add_layers(self, parent: Node, group: Layer, depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise InputError(self.path, f"has groups over {MAX_NESTING} deep", "Flatten them in Tiled.")
        for node in raw.layers(parent):
            x, y = (
                group.offset[axis] + _finite(node.get(key, 0)) / self.tile_size[axis]
                for axis, key in enumerate(("offsetx", "offsety"))
            )
            own = (str(node.get("name") or "unnamed layer"), *_names(node, ("class",)))
            layer = Layer(own + group.names, group.hidden or node.get("visible") in ("0", False), (x, y))
            kind = raw.kind_of(node)
            if kind == "group":
                self.add_layers(node, layer, depth + 1)
            elif kind == "layer":
                self._add_tiles(node, layer)
            elif kind == "objectgroup":
                for each in raw.children(node, "object"):
                    self._add_shape(each, layer)
            else:
                self.pictures.append(own[0])

    def _add_tiles(self, node: Node, layer: Layer) -> None:
        self.tile_count += raw.tile_count(node)
        if self.tile_count > MAX_TILES:
            raise InputError(
                self.path,
                f"has over {MAX_TILES:,} tiles in all its layers",
                "Remove layers, or crop the map.",
            )
        parser: Any = tmx_layer if isinstance(node, Element) else json_layer
        parsed = parser.parse(raw.plain_tile_layer(node), "utf-8")
        blocks = [(chunk.coordinates, chunk.size, chunk.data) for chunk in parsed.chunks or ()]
        cells, gids = [], []
        for corner, (width, height), rows in [((0, 0), parsed.size, parsed.data)] if parsed.data else blocks:
            if [len(row) for row in rows] != [width] * min(height, len(rows) + 1):
                raise ValueError(f"layer `{layer.names[0]}` doesn't hold {width} x {height} tiles")
            block = np.array(rows, np.int64) & _WITHOUT_FLIPS
            cells.append(np.argwhere(block)[:, ::-1] + np.array(corner, np.int32))
            gids.append(block[block > 0])
        if sum(map(len, gids)):
            self.tile_layers.append(Tiles(layer, np.concatenate(cells), np.concatenate(gids)))

    def _add_shape(self, node: Node, layer: Layer) -> None:
        if len(self.shapes) == MAX_OBJECTS:
            raise InputError(self.path, f"has over {MAX_OBJECTS:,} objects", "Remove some, or split the map.")
        template, tilesets = self._template(node)
        properties = raw.properties(node)
        if template is not None:
            properties = raw.properties(template) | properties
        plain = raw.plain_object(node, template)
        parser: Any = tmx_object if isinstance(node, Element) else json_object
        parsed = parser.parse(plain, "utf-8")
        tile = None
        if isinstance(parsed, tiled_object.Tile):
            tile = (self.tilesets if node.get("gid") else tilesets).name(parsed.gid)
        outline = outline_of(parsed, self.tile_size, tile.alignment if tile else "")
        outline = replace(outline, points=outline.points + layer.offset)
        names = _names(plain, ("name", "class", "type"), properties)
        self.shapes.append(Shape(layer, names, tile, outline, properties))

    def _template(self, node: Node) -> tuple[Node | None, Tilesets]:
        if not (name := node.get("template")):
            return None, self.tilesets
        if name not in self.templates:
            template, path = raw.open_linked(name, self.path, "template")
            if isinstance(template, Element) != isinstance(node, Element):
                raise InputError(
                    self.path,
                    f"its template {name} is in Tiled's other format",
                    "Detach the template in Tiled.",
                )
            model, tileset = raw.template_parts(template)
            self.templates[name] = model, Tilesets()
            if tileset is not None:
                self.templates[name][1].add(tileset, path)
        return self.templates[name]


def _finite(value: Any) -> float:
    if not abs(number := float(value)) < 2**31:
        raise ValueError(f"{value} is out of range")
    return number


def _names(
    node: Node, keys: tuple[str, ...] = ("class", "type"), properties: dict[str, str] | None = None
) -> tuple[str, ...]:
    """What something is called, and what its properties say that it is (`solid = true`, `type = bat`)."""
    names = [str(node.get(key) or "") for key in keys]
    for key, value in (raw.properties(node) if properties is None else properties).items():
        names.append(value if key.lower() in ("type", "role") else key if value == "true" else "")
    return tuple(filter(None, names))


def read_document(source: Source) -> Document:
    try:
        return _document(raw.parse(source.text, source.path), source.path)
    except (*_MISSHAPEN, ValueError, zlib.error, zstd.Error) as error:
        detail = "a part of it has the wrong form" if isinstance(error, _MISSHAPEN) else str(error)[:200]
        detail = f"it lacks {error}" if isinstance(error, KeyError) else detail
        raise InputError(source.path, f"isn't a whole Tiled map: {detail}", raw.RESAVE) from None


def _document(root: Node, path: Path) -> Document:
    if raw.kind_of(root) == "tileset" or (root.get("tilewidth") and root.get("width") is None):
        raise InputError(path, "is a Tiled tileset, not a map", "Give a map that uses it.")
    if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
        raise InputError(
            path,
            f"its orientation is {orientation}, and only orthogonal maps can be played",
            "Draw the level on an orthogonal map (Map > Map Properties > Orientation in Tiled).",
        )
    attributes = dict(root.items())
    width, height, *tile_size = (
        int(attributes[key]) for key in ("width", "height", "tilewidth", "tileheight")
    )
    if min(width, height, *tile_size) < 1:
        raise ValueError("its sizes must be at least 1")
    check_size(str(path), width, height)
    infinite = root.get("infinite") in ("1", True)
    document = Document(path, (width, height), (tile_size[0], tile_size[1]), infinite, raw.properties(root))
    for tileset in raw.children(root, "tileset"):
        document.tilesets.add(tileset, path)
    document.add_layers(root, Layer())
    return document
