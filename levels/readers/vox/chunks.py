"""The chunks of a `.vox` file: models, the palette, layers, and the nodes of the scene graph."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.levels.files import read_bytes

NEWEST_VERSION = 200
MAX_BYTES = 160 * 2**20
"""A voxel takes four bytes, so a full model is just over the limit for other files."""
MAX_CHUNKS = 200_000
MODEL_SIDE = 256
_MOST_ATTRIBUTES = 100
RESAVE = "Open it in MagicaVoxel and save it again."

Vector = NDArray[np.int64]


class Model(NamedTuple):
    size: Vector
    voxels: NDArray[np.uint8]
    """Rows of x, y, z and colour."""


@dataclass
class Node:
    """A transform, a group or a shape. Each has only some of these."""

    children: Sequence[int] | NDArray[np.int32] = ()
    model: int | None = None
    rotation: Vector = field(default_factory=lambda: np.eye(3, dtype=np.int64))
    shift: Vector = field(default_factory=lambda: np.zeros(3, np.int64))
    layer: int = -1
    hidden: bool = False


def _default_palette() -> NDArray[np.uint8]:
    """That of a file without one: a cube of six shades a side, then ramps of red, green, blue and grey."""
    cube = [*product(range(0xFF, -1, -0x33), repeat=3)][:-1]
    shades = [shade for shade in range(0xEE, 0, -0x11) if shade % 0x33]
    ramps = [np.multiply(hue, shade) for hue in (*np.eye(3), (1, 1, 1)) for shade in shades]
    return np.array([(0, 0, 0), *cube, *ramps], np.uint8)


@dataclass
class VoxFile:
    models: list[Model] = field(default_factory=list)
    nodes: dict[int, Node] = field(default_factory=dict)
    hidden_layers: set[int] = field(default_factory=set)
    palette: NDArray[np.uint8] = field(default_factory=_default_palette)
    """Red, green and blue by stored colour."""
    order: NDArray[np.uint8] = field(default_factory=lambda: np.arange(256, dtype=np.uint8))
    """The stored colour for each number that the editor shows. They differ once colours are dragged about."""


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.rest):
            raise ValueError("it ends too soon")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def number(self) -> int:
        return int(struct.unpack("<i", self.take(4))[0])

    def text(self) -> str:
        return str(self.take(self.number()), "latin-1")

    def attributes(self) -> dict[str, str]:
        if (count := self.number()) > _MOST_ATTRIBUTES:
            raise ValueError(f"a node has {count:,} attributes")
        return {self.text(): self.text() for _ in range(count)}


def read_vox(path: Path) -> VoxFile:
    data = read_bytes(path, MAX_BYTES)
    if not data.startswith(b"VOX "):
        raise InputError(path, "isn't a MagicaVoxel file", "Save or export the model as MagicaVoxel .vox.")
    cursor = _Cursor(memoryview(data)[4:])
    try:
        if (version := cursor.number()) > NEWEST_VERSION:
            raise InputError(
                path,
                f".vox version {version} is newer than this gpagents reads ({NEWEST_VERSION})",
                "Export it as .vox version 150.",
            )
        cursor.take(4)
        own, nested = cursor.number(), cursor.number()
        cursor.take(own)
        return _read_chunks(_Cursor(cursor.take(nested)), path)
    except ValueError as error:
        raise InputError(path, f"is damaged: {str(error)[:200]}", RESAVE) from None


def _read_chunks(cursor: _Cursor, path: Path) -> VoxFile:
    file, size = VoxFile(), np.zeros(3, np.int64)
    for _ in range(MAX_CHUNKS + 1):
        if not cursor.rest:
            return file
        kind, own, nested = bytes(cursor.take(4)), cursor.number(), cursor.number()
        body = _Cursor(cursor.take(own))
        cursor.take(nested)
        if kind == b"SIZE":
            size = np.array([body.number() for _ in range(3)])
        elif kind == b"XYZI":
            file.models.append(_model(size, body))
        elif kind == b"RGBA":
            # The file's first colour is number 1: 0 means no voxel.
            file.palette = np.roll(np.frombuffer(body.take(1024), np.uint8).reshape(256, 4)[:, :3], 1, axis=0)
        elif kind == b"IMAP":
            # Colours that it leaves out come last, so that every voxel keeps a number.
            file.order = np.array([*dict.fromkeys([0, *body.rest[:256], *range(256)])], np.uint8)
        elif kind == b"LAYR":
            layer = body.number()
            if body.attributes().get("_hidden") == "1":
                file.hidden_layers.add(layer)
        elif kind in (b"nTRN", b"nGRP", b"nSHP"):
            number = body.number()
            file.nodes[number] = _node(kind, body)
    raise InputError(path, f"has over {MAX_CHUNKS:,} chunks", "Merge some of its objects.")


def _model(size: Vector, body: _Cursor) -> Model:
    voxels = np.frombuffer(body.take(4 * body.number()), np.uint8).reshape(-1, 4)
    if size.min() < 1 or size.max() > MODEL_SIDE:
        raise ValueError(f"a model's sides aren't from 1 to {MODEL_SIDE}")
    if any(voxels[:, axis].max(initial=0) >= size[axis] for axis in range(3)):
        raise ValueError("a voxel lies outside its model")
    return Model(size, voxels)


def _node(kind: bytes, body: _Cursor) -> Node:
    """Of an animation, only the first frame is read."""
    node = Node(hidden=body.attributes().get("_hidden") == "1")
    if kind == b"nGRP":
        node.children = np.frombuffer(body.take(4 * body.number()), "<i4")
    elif kind == b"nSHP":
        node.model = body.number() if body.number() else None
    else:
        child, _, node.layer, frames = (body.number() for _ in range(4))
        node.children = [child]
        frame = body.attributes() if frames else {}
        shift = [int(part) for part in frame.get("_t", "0 0 0").split(maxsplit=3)]
        if len(shift) != 3 or max(map(abs, shift)) >= 2**31:
            raise ValueError("a model's position isn't three numbers")
        node.shift, node.rotation = np.array(shift), _rotation(int(frame.get("_r", "4")))
    return node


def _rotation(code: int) -> Vector:
    """Two bits each give the columns of the first two rows' entries, and three more give the rows' signs."""
    first, second = code & 3, code >> 2 & 3
    if first == second or 3 in (first, second):
        raise ValueError(f"{code} isn't a rotation")
    matrix = np.zeros((3, 3), np.int64)
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if code >> (4 + row) & 1 else 1
    return matrix
