"""What a project's definitions call its IntGrid values and its tiles."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from gpagents.errors import InputError
from gpagents.levels.readers.ldtk.project import Project, explaining, number
from gpagents.levels.readers.maps.document import Properties, TileName

MAX_SETS = 1000
"""Tilesets and IntGrid layers."""
MAX_VALUE = 2**18 - 1
"""Of an IntGrid cell, or a tile's id."""


class TileSet(NamedTuple):
    """A tileset, or the values of an IntGrid layer."""

    first_gid: int
    name: str
    tiles: dict[int, TileName]


class Definitions:
    def __init__(self, project: Project) -> None:
        self.sets: dict[int, TileSet] = {}
        """By `uid`, which no two definitions of a project share."""
        with explaining(project.path):
            layers, tilesets = project.definitions["layers"], project.definitions.get("tilesets", ())
            grids = [layer for layer in layers if layer["__type"] == "IntGrid"]
            if len(grids) + len(tilesets) > MAX_SETS:
                cause = f"has over {MAX_SETS:,} tilesets and IntGrid layers"
                raise InputError(project.path, cause, "Remove those that it doesn't use.")
            for layer in grids:
                self._add(layer, _values(layer))
            for tileset in tilesets:
                self._add(tileset, _tiles(tileset))
            entities = project.definitions.get("entities", ())
            names = [each["identifier"] for each in (*layers, *tilesets, *entities)]
            names += [tag for entity in entities for tag in entity.get("tags") or ()]
            names += [each["identifier"] for entity in entities for each in entity.get("fieldDefs") or ()]
            names += [each["id"] for enum in project.definitions.get("enums", ()) for each in enum["values"]]
            for tile in (tile for each in self.sets.values() for tile in each.tiles.values()):
                names += [*tile.names, *(word for pair in tile.properties for word in pair)]
            self.names = {str(name).casefold() for name in names}
            self.parallax = {
                layer["uid"]
                for layer in layers
                if layer.get("parallaxFactorX") or layer.get("parallaxFactorY")
            }
            drawn = grids or [layer for layer in layers if layer["__type"] == "Tiles"]
            sizes = {int(number(layer["gridSize"], 1)) for layer in drawn}
            usual = int(number(project.root["defaultGridSize"], 1))
            self.cell = usual if usual in sizes or not sizes else max(sizes)
            """The pixels along a cell, which are the same for all of a project's levels."""

    def has(self, name: str) -> bool:
        """Whether a name in `--map` is one of the project's, or a range of its tiles or values."""
        return not self.names.isdisjoint((name.casefold(), name.casefold().rpartition(":")[0]))

    def _add(self, definition: dict[str, Any], tiles: dict[int, TileName]) -> None:
        first_gid = (len(self.sets) + 1) * (MAX_VALUE + 1)
        self.sets[definition["uid"]] = TileSet(first_gid, str(definition["identifier"]), tiles)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(as_text(each) for each in value if each is not None)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _id(value: Any) -> int:
    if not 0 <= int(value) <= MAX_VALUE:
        raise ValueError(f"{value} is out of range")
    return int(value)


def _values(layer: dict[str, Any]) -> dict[int, TileName]:
    """A value with no name goes by its layer and number, as `--map` takes them."""
    groups = {group["uid"]: group.get("identifier") for group in layer.get("intGridValuesGroups") or ()}
    found = {}
    for each in layer["intGridValues"]:
        names = (
            each.get("identifier") or f"{layer['identifier']}:{each['value']}",
            groups.get(each.get("groupUid")),
        )
        found[_id(each["value"])] = TileName(names=tuple(str(name) for name in names if name))
    return found


def _tiles(tileset: dict[str, Any]) -> dict[int, TileName]:
    names: dict[int, list[str]] = defaultdict(list)
    for tag in tileset.get("enumTags") or ():
        for tile in tag["tileIds"]:
            names[_id(tile)].append(str(tag["enumValueId"]))
    data = {_id(each["tileId"]): _custom_data(each["data"]) for each in tileset.get("customData") or ()}
    return {
        tile: TileName(names=tuple(names[tile]), properties=data.get(tile, ()))
        for tile in sorted(names.keys() | data.keys())
    }


def _custom_data(text: str) -> Properties:
    """It is free text. People write a JSON object, or `key = value`, `key: value` and bare words."""
    with suppress(ValueError, AttributeError):
        return tuple((key, as_text(value)) for key, value in json.loads(text).items())
    pairs = (re.split("[=:]", part, maxsplit=1) for part in re.split(r"[\n,;]", text) if part.strip())
    return tuple((key.strip(), value[0].strip().lower() if value else "true") for key, *value in pairs)
