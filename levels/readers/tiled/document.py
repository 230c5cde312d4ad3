"""From a Tiled file to a `Document`."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from pytiled_parser import tiled_object
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.tmx import tiled_object as tmx_object

from gpagents.errors import InputError
from gpagents.levels.model import check_size
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps.document import (
    MAX_CORNERS,
    MAX_LAYERS,
    MAX_OBJECTS,
    MAX_TILES,
    Document,
    Layer,
    Shape,
    Tiles,
)
from gpagents.levels.readers.tiled import raw
from gpagents.levels.readers.tiled.objects import Placing, outline_of
from gpagents.levels.readers.tiled.raw import Node
from gpagents.levels.readers.tiled.tiles import WITHOUT_FLIPS, PackedLayer
from gpagents.levels.readers.tiled.tilesets import TiledSets

MAX_NESTING = 32

_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError)
"""What is raised on parts of the wrong type, in words that would mean nothing to a user."""


class _Builder:
    def __init__(self, document: Document, files: raw.Files) -> None:
        self.document, self.files = document, files
        self.tilesets = TiledSets(document.tile_size, document.tilesets)
        self.templates: dict[str, tuple[Node, TiledSets]] = {}

    def add_layers(self, parent: Node, group: Layer, depth: int = 0) -> None:
        document = self.document
        if depth > MAX_NESTING:
            raise InputError(document.path, f"has groups over {MAX_NESTING} deep", "Flatten them in Tiled.")
        for node in raw.layers(parent):
            document.spend("layers", 1, MAX_LAYERS)
            x, y = (
                group.offset[axis] + raw.finite(node.get(key, 0)) / document.tile_size[axis]
                for axis, key in enumerate(("offsetx", "offsety"))
            )
            own = (str(node.get("name") or "unnamed layer"), *raw.names(node, "class"))
            properties = tuple((dict(group.properties) | raw.properties(node)).items())
            drifts = any(float(node.get(key, 1)) != 1 for key in ("parallaxx", "parallaxy"))
            layer = Layer(
                own + group.names,
                group.hidden or raw.is_hidden(node),
                (x, y),
                properties,
                group.art or drifts,
            )
            kind = raw.kind_of(node)
            if kind == "group":
                self.add_layers(node, layer, depth + 1)
            elif kind == "layer":
                self._add_tiles(node, layer)
            elif kind == "objectgroup":
                objects = raw.children(node, "object")
                document.spend("objects", len(objects), MAX_OBJECTS)
                document.shapes += (self._shape(each, layer) for each in objects)
            else:
                document.pictures.append(own[0])

    def _add_tiles(self, node: Node, layer: Layer) -> None:
        packed = PackedLayer(node, layer.names[0])
        self.document.spend("tiles in all its layers", packed.size, MAX_TILES)
        if (gids := packed.unpack()).values.any():
            self.document.tile_layers.append(Tiles(layer, gids.trimmed()))

    def _shape(self, node: Node, layer: Layer) -> Shape:
        template, tilesets = self._template(node)
        properties = raw.properties(node)
        if template is not None:
            properties = raw.properties(template) | properties
        plain = raw.plain_object(node, template)
        self.document.spend("corners in its shapes", raw.corner_count(plain), MAX_CORNERS)
        parser: Any = tmx_object if isinstance(node, Element) else json_object
        parsed = parser.parse(plain, "utf-8")
        tile, placing = None, Placing(self.document.tile_size)
        classes = raw.names(plain, "class", "type")
        if isinstance(parsed, tiled_object.Tile):
            gid, tilesets = parsed.gid & WITHOUT_FLIPS, self.tilesets if node.get("gid") else tilesets
            tile, placing = tilesets.named.name(gid), tilesets.placing(gid)
            tile = tile._replace(names=()) if classes else tile
        outline = outline_of(parsed, self.document.tile_size, placing)
        outline = replace(outline, points=outline.points + layer.offset)
        names = raw.names(plain, "name") + classes
        if template is not None and not names:
            names = (Path(node.get("template").replace("\\", "/")).stem,)
        id, hidden = str(node.get("id", "")), raw.is_hidden(plain)
        return Shape(layer, names, tile, outline, properties, hidden, id=id, refers_to=raw.references(node))

    def _template(self, node: Node) -> tuple[Node | None, TiledSets]:
        if not (name := node.get("template")):
            return None, self.tilesets
        if name not in self.templates:
            template, path = self.files.linked(name, self.document.path, "template")
            model, tileset = raw.template_parts(template)
            self.templates[name] = raw.in_format_of(node, model), TiledSets(self.document.tile_size)
            if tileset is not None:
                self.templates[name][1].add(tileset, path, self.files)
        return self.templates[name]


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
    builder = _Builder(Document(path, *sizes, infinite, raw.properties(root)), files)
    for tileset in raw.children(root, "tileset"):
        builder.tilesets.add(tileset, path, files)
    builder.add_layers(root, Layer())
    return builder.document
