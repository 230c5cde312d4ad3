"""A Tiled file as flat lists of tile layers and shapes, measured in cells, each with the names it goes by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from pytiled_parser import tiled_object
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.tmx import tiled_object as tmx_object

from gpagents.errors import InputError
from gpagents.levels.model import MAX_CELLS, check_size
from gpagents.levels.readers import Source
from gpagents.levels.readers.tiled import raw
from gpagents.levels.readers.tiled.patch import Patch
from gpagents.levels.readers.tiled.raw import Node
from gpagents.levels.readers.tiled.shapes import Outline, outline_of
from gpagents.levels.readers.tiled.tiles import WITHOUT_FLIPS, PackedLayer

MAX_TILES = MAX_CELLS
"""In all layers together."""
MAX_LAYERS = 10_000
MAX_OBJECTS = 100_000
MAX_CORNERS = 500_000
"""Of all polygons and lines."""
MAX_TILESETS = 1000
MAX_NESTING = 32

_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError)
"""What is raised on parts of the wrong type, in words that would mean nothing to a user."""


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
    layer: Layer
    gids: Patch
    """Before the layer's offset."""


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

    def add(self, reference: Node, path: Path, files: raw.Files) -> None:
        if len(self.sets) == MAX_TILESETS:
            raise InputError(path, f"has over {MAX_TILESETS:,} tilesets", "Remove those that it doesn't use.")
        tileset = reference
        if reference.get("source"):
            tileset, _ = files.linked(reference.get("source"), path, "tileset")
        whole = TileName(str(tileset.get("name", "")), alignment=str(tileset.get("objectalignment", "")))
        tiles = [tile for tile in raw.children(tileset, "tile") if not isinstance(tile, str)]
        self.sets[int(reference.get("firstgid"))] = whole, {int(t.get("id")): _names(t) for t in tiles}
        self.first_gids = sorted(self.sets)

    def name(self, gid: int) -> TileName:
        gid &= WITHOUT_FLIPS
        if not (index := bisect_right(self.first_gids, gid)):
            return TileName(id=gid)
        first = self.first_gids[index - 1]
        whole, names = self.sets[first]
        return whole._replace(id=gid - first, names=names.get(gid - first, ()))

    def edges(self, ids: Collection[int]) -> list[int]:
        """The numbers at which a tile's names can change, or it reaches one of `ids` in its tileset."""
        edges = {0, 1}
        for first, (_, names) in self.sets.items():
            named = [first + tile for tile in names if names[tile]]
            edges.update([first], named, (gid + 1 for gid in named), (first + tile for tile in ids))
        return sorted(gid for gid in edges if 0 <= gid <= WITHOUT_FLIPS)


@dataclass
class Document:
    path: Path
    files: raw.Files
    size: tuple[int, int]
    tile_size: tuple[int, int]
    infinite: bool
    properties: dict[str, str]
    tilesets: Tilesets = field(default_factory=Tilesets)
    tile_layers: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """The names of image layers."""
    spent: Counter[str] = field(default_factory=Counter)
    templates: dict[str, tuple[Node, Tilesets]] = field(default_factory=dict)

    def _spend(self, what: str, count: int, limit: int) -> None:
        self.spent[what] += count
        if self.spent[what] > limit:
            raise InputError(self.path, f"has over {limit:,} {what}", "Remove some, or split the map.")

    def add_layers(self, parent: Node, group: Layer, depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise InputError(self.path, f"has groups over {MAX_NESTING} deep", "Flatten them in Tiled.")
        for node in raw.layers(parent):
            self._spend("layers", 1, MAX_LAYERS)
            x, y = (
                group.offset[axis] + raw.finite(node.get(key, 0)) / self.tile_size[axis]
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
                objects = raw.children(node, "object")
                self._spend("objects", len(objects), MAX_OBJECTS)
                for each in objects:
                    self._add_shape(each, layer)
            else:
                self.pictures.append(own[0])

    def _add_tiles(self, node: Node, layer: Layer) -> None:
        packed = PackedLayer(node, layer.names[0])
        self._spend("tiles in all its layers", packed.size, MAX_TILES)
        if (gids := packed.unpack()).values.any():
            self.tile_layers.append(Tiles(layer, gids.trimmed()))

    def _add_shape(self, node: Node, layer: Layer) -> None:
        template, tilesets = self._template(node)
        properties = raw.properties(node)
        if template is not None:
            properties = raw.properties(template) | properties
        plain = raw.plain_object(node, template)
        self._spend("corners in its shapes", raw.corner_count(plain), MAX_CORNERS)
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
            template, path = self.files.linked(name, self.path, "template")
            if isinstance(template, Element) != isinstance(node, Element):
                raise InputError(
                    self.path,
                    f"its template {name} is in Tiled's other format",
                    "Detach the template in Tiled.",
                )
            model, tileset = raw.template_parts(template)
            self.templates[name] = model, Tilesets()
            if tileset is not None:
                self.templates[name][1].add(tileset, path, self.files)
        return self.templates[name]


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
        files = raw.Files()
        return _document(files.parse(source.text, source.path), source.path, files)
    except (*_MISSHAPEN, ValueError) as error:
        detail = "a part of it has the wrong form" if isinstance(error, _MISSHAPEN) else str(error)[:200]
        detail = f"it lacks {error}" if isinstance(error, KeyError) else detail
        raise InputError(source.path, f"isn't a whole Tiled map: {detail}", raw.RESAVE) from None


def _document(root: Node, path: Path, files: raw.Files) -> Document:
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
    if min(width, height, *map(raw.finite, tile_size)) < 1:
        raise ValueError("its sizes must be at least 1")
    check_size(str(path), width, height)
    infinite = root.get("infinite") in ("1", True)
    sizes = (width, height), (tile_size[0], tile_size[1])
    document = Document(path, files, *sizes, infinite, raw.properties(root))
    for tileset in raw.children(root, "tileset"):
        document.tilesets.add(tileset, path, files)
    document.add_layers(root, Layer())
    return document
