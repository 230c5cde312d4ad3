"""From the layers of some rooms to one map's `Document`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.levels.model import check_size
from gpagents.levels.readers.ldtk.definitions import MAX_VALUE, Definitions, TileSet, as_text
from gpagents.levels.readers.ldtk.project import Json, Project, Room, explaining, number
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
from gpagents.levels.readers.maps.patch import Patch
from gpagents.levels.readers.maps.shapes import SQUARE, Outline

MAX_STACK = 64
"""Different tiles in one cell of a layer."""

Numbers = NDArray[np.int64]


class Layout:
    """Where some rooms lie in their map, whose cell 0,0 is at their top left."""

    def __init__(self, project: Project, rooms: Sequence[Room], cell: int) -> None:
        self.project, self.rooms, self.cell = project, rooms, cell
        self.left, self.top = (min(room.box[axis] for room in rooms) for axis in (0, 1))
        spans = [self.span(room) for room in rooms]
        self.size = max(x.stop for _, x in spans), max(y.stop for y, _ in spans)
        try:
            check_size(str(project.path), *self.size)
        except InputError as error:
            advice = " Or pick one of its levels with FILE#NAME." * (len(rooms) > 1)
            raise InputError(
                error.place, f"{project.name_of(rooms)}: {error.cause}", error.remedy + advice
            ) from None

    def corner(self, room: Room) -> tuple[float, float]:
        return (room.box[0] - self.left) / self.cell, (room.box[1] - self.top) / self.cell

    def span(self, room: Room) -> tuple[slice, slice]:
        """The rows and columns that the room's layers fill."""
        (x, y), (left, top, right, bottom) = self.corner(room), room.box
        rows, columns = (
            slice(round(first), max(round(first) + math.ceil(length), round(first + length)))
            for first, length in ((y, (bottom - top) / self.cell), (x, (right - left) / self.cell))
        )
        return rows, columns


class MapBuilder:
    def __init__(self, layout: Layout, definitions: Definitions) -> None:
        project, cell = layout.project, layout.cell
        self.layout, self.definitions = layout, definitions
        name = project.name_of(layout.rooms)
        self.document = Document(project.path, layout.size, (cell, cell), name=name, editor="LDtk")
        for room in layout.rooms:
            rows, columns = layout.span(room)
            area = (rows.stop - rows.start) * (columns.stop - columns.start)
            self.document.spend("cells in all its levels", area, MAX_TILES)
            record, path = project.content(room)
            with explaining(path):
                self.document.properties = _properties(record) | self.document.properties
                self.document.spend("layers", len(record["layerInstances"]), MAX_LAYERS)
                for instance in reversed(record["layerInstances"]):
                    self._add_layer(instance, layout.corner(room))
        self.document.pictures = list(dict.fromkeys(self.document.pictures))

    def _add_layer(self, instance: Json, corner: tuple[float, float]) -> None:
        cell, grid = self.layout.cell, int(number(instance["__gridSize"], 1))
        x, y = (
            at + number(instance[f"__pxTotalOffset{axis}"]) / cell
            for at, axis in zip(corner, "XY", strict=True)
        )
        kind, uid = instance["__type"], instance["layerDefUid"]
        # An auto-layer only dresses an IntGrid, and a layer with parallax has no fixed place.
        art = kind == "AutoLayer" or uid in self.definitions.parallax
        layer = Layer((str(instance["__identifier"]),), instance.get("visible") is False, (x, y), art=art)
        if kind == "Entities":
            self.document.spend("objects", len(instance["entityInstances"]), MAX_OBJECTS)
            for entity in instance["entityInstances"]:
                self._add_entity(entity, layer, grid)
        elif kind == "IntGrid":
            width, height = (int(number(instance[key], 1)) for key in ("__cWid", "__cHei"))
            if len(values := instance["intGridCsv"]) != width * height:
                raise ValueError(f"layer `{layer.names[0]}` doesn't hold {width} x {height} values")
            self.document.spend("tiles in all its layers", len(values), MAX_TILES)
            values = _checked(values).reshape(height, width)
            gids = np.where(values, values + self._tile_set(uid).first_gid, 0).astype(np.uint32)
            self._add_patch(Patch(0, 0, gids), layer, grid)
            self._add_tiles(instance, replace(layer, names=("auto-layer tiles",), art=True), grid)
        else:
            self._add_tiles(instance, layer, grid)

    def _tile_set(self, uid: int) -> TileSet:
        if not (found := self.definitions.sets.get(uid)):
            raise ValueError(f"the project has no tileset or IntGrid layer with the uid {uid}")
        if found.first_gid not in self.document.tilesets.sets:
            self.document.tilesets.add(*found)
        return found

    def _add_tiles(self, instance: Json, layer: Layer, grid: int) -> None:
        tiles = instance.get("gridTiles" if instance["__type"] == "Tiles" else "autoLayerTiles")
        if not tiles or instance.get("__tilesetDefUid") is None:
            return
        tile_set = self._tile_set(instance["__tilesetDefUid"])
        if instance["__type"] == "IntGrid" or (layer.art and grid % self.layout.cell):
            # These are worth their cost only where a tag or custom data says that a tile matters.
            tiles = [tile for tile in tiles if tile["t"] in tile_set.tiles]
            if not tiles:
                self.document.pictures.append(layer.names[0])
                return
        gids = _checked([tile["t"] for tile in tiles]) + tile_set.first_gid
        pixels = np.array([tile["px"] for tile in tiles], np.int64).reshape(len(tiles), 2)
        if pixels.min() < -(2**31) or pixels.max() >= 2**31:
            raise ValueError("a tile is out of range")
        for rows in _unstacked(np.column_stack([(pixels + grid // 2) // grid, gids])):
            (left, top), (width, height) = (
                rows[:, :2].min(axis=0).tolist(),
                (np.ptp(rows[:, :2], axis=0) + 1).tolist(),
            )
            self.document.spend("tiles in all its layers", width * height, MAX_TILES)
            values = np.zeros((height, width), np.uint32)
            values[rows[:, 1] - top, rows[:, 0] - left] = rows[:, 2]
            self._add_patch(Patch(left, top, values), layer, grid)

    def _add_patch(self, gids: Patch, layer: Layer, grid: int) -> None:
        """A layer whose squares aren't whole cells becomes rectangles, which keep their true outlines."""
        if not gids.values.any():
            return
        left, top, values = gids.trimmed()
        scale, rest = divmod(grid, self.layout.cell)
        if rest:
            for x, y, width, gid in self._runs(values):
                points = (SQUARE * (width, 1) + (left + x, top + y)) * grid / self.layout.cell + layer.offset
                self.document.shapes.append(
                    Shape(layer, (), self.document.tilesets.name(gid), Outline(points), {})
                )
            return
        if scale > 1:
            self.document.spend("tiles in all its layers", values.size * (scale**2 - 1), MAX_TILES)
            values = values.repeat(scale, axis=0).repeat(scale, axis=1)
        self.document.tile_layers.append(Tiles(layer, Patch(left * scale, top * scale, values)))

    def _runs(self, values: NDArray[np.uint32]) -> list[list[int]]:
        """The x, y, length and tile of each stretch of one tile along a row."""
        changes = np.diff(values, prepend=np.uint32(0), append=np.uint32(0)) != 0
        is_first = changes[:, :-1] & (values != 0)
        self.document.spend("objects", int(np.count_nonzero(is_first)), MAX_OBJECTS)
        (y, x), (_, last) = np.nonzero(is_first), np.nonzero(changes[:, 1:] & (values != 0))
        return list(np.column_stack([x, y, last + 1 - x, values[y, x]]).tolist())

    def _add_entity(self, entity: Json, layer: Layer, grid: int) -> None:
        cell = self.layout.cell
        size = np.array([number(entity["width"], 0), number(entity["height"], 0)])
        at, pivot = _pair(entity["px"]), _pair(entity["__pivot"])
        outline = Outline((at + (SQUARE - pivot) * size) / cell + layer.offset)
        path = None
        if stops := [_pair((point["cx"], point["cy"])) for point in _field_values(entity, "Point")]:
            self.document.spend("corners in its shapes", len(stops), MAX_CORNERS)
            steps = np.array([_pair(entity["__grid"]), *stops]) - _pair(entity["__grid"])
            path = (outline.low + outline.high) / 2 + steps * grid / cell
        names = tuple(map(str, (entity["__identifier"], *(entity.get("__tags") or ()))))
        id = str(entity.get("iid"))
        refers_to = tuple(str(other["entityIid"]) for other in _field_values(entity, "EntityRef"))
        shape = Shape(layer, names, None, outline, _properties(entity), path=path, id=id, refers_to=refers_to)
        self.document.shapes.append(shape)


def _pair(values: Any) -> NDArray[np.float64]:
    x, y = values
    return np.array([number(x), number(y)])


def _checked(values: list[Any]) -> Numbers:
    found = np.fromiter(values, np.int64, len(values))
    if found.min() < 0 or found.max() > MAX_VALUE:
        raise ValueError(f"its values and tile ids must be from 0 to {MAX_VALUE:,}")
    return found


def _unstacked(rows: Numbers) -> Iterator[Numbers]:
    """Splits rows of x, y and tile into sets with one tile a cell."""
    rows = np.unique(rows, axis=0)
    for _ in range(MAX_STACK):
        is_first = np.r_[True, (rows[1:, :2] != rows[:-1, :2]).any(axis=1)]
        yield rows[is_first]
        if not len(rows := rows[~is_first]):
            return
    raise ValueError(f"a cell holds over {MAX_STACK} tiles")


def _field_values(owner: Json, kind: str) -> Iterator[Any]:
    for each in owner.get("fieldInstances") or ():
        if each["__type"] in (kind, f"Array<{kind}>"):
            yield from filter(None, [each["__value"]] if each["__type"] == kind else each["__value"])


def _properties(owner: Json) -> dict[str, str]:
    """The fields that hold words, numbers or bools."""
    return {
        str(each["__identifier"]): as_text(each["__value"])
        for each in owner.get("fieldInstances") or ()
        if each["__value"] not in (None, [])
        and each["__type"].removeprefix("Array<").removesuffix(">") not in ("Point", "EntityRef", "Tile")
    }
