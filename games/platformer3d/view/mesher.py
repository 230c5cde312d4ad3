"""The faces of a chunk of cubes that can be seen, each corner shaded by the cubes around it."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.platformer3d.view.textures import CLEAR, GLOWING, LOOKS, OPAQUE, UNSEEN
from gpagents.games.records import Record

CHUNK = 16

Tiles = NDArray[np.uint8]
Cube = tuple[int, int, int]
Float32 = Annotated[float, np.float32]
Byte = Annotated[int, np.uint8]


class Vertex(Record):
    """Four of them, anticlockwise from the bottom left, make a face."""

    position: Annotated[list[Float32], 3]
    texel: Annotated[list[Byte], 4]
    """Across, up, and which texture."""
    colour: Annotated[list[Byte], 4]


FACES = np.array(
    [
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(0, 1, 0), (1, 0, 0), (0, 0, 1)],
        [(0, -1, 0), (-1, 0, 0), (0, 0, 1)],
        [(0, 0, 1), (1, 0, 0), (0, -1, 0)],
        [(0, 0, -1), (1, 0, 0), (0, 1, 0)],
    ]
)
"""For each side of a cube: outwards, and rightwards and upwards as seen from outside."""
SIDE_LIGHT = np.array([0.84, 0.70, 0.90, 0.64, 1.0, 0.55])
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_SIGNS = 2 * CORNERS - 1
CUBE = (FACES[:, None, 0] + _SIGNS @ FACES[:, 1:] > 0).astype(float)
"""The corners of each side of the unit cube."""
_TOP = 4
_CORNER_LIGHT = np.array([1.0, 0.78, 0.62, 0.48])
"""By the number of cubes that crowd a corner."""
_LAVA_LEVEL = 0.75
_OVERLAP = 0.001
"""Faces of different sizes would otherwise leave pinholes where they meet."""
_depths, _ups, _acrosses = np.indices((CHUNK, CHUNK, CHUNK)).reshape(3, CHUNK, -1)
_SLICES = np.stack([_depths, _acrosses, _ups], axis=-1) @ FACES[:, None]
_SLICES = (_SLICES - _SLICES.min(axis=(1, 2), keepdims=True)).astype(np.uint8)
"""For each side, depth and place in a slice, from its bottom left: the cube's offset in its chunk."""


class Face(Record):
    """How one side of a cube looks. Neighbours that look alike are drawn as one."""

    tile: int
    """0 for a side that is hidden or already drawn."""
    sunken: bool
    crowding: int
    """Two bits for each corner."""


@compiled
def _is_opaque(tiles: Tiles, cell: int) -> bool:
    return bool(LOOKS[tiles[cell], 0] == OPAQUE)


@compiled
def _look_at(tiles: Tiles, cell: int, side: int, strides: NDArray[np.int64], face: Face) -> None:
    tile, outside = tiles[cell], cell + strides[side, 0]
    face.sunken = LOOKS[tile, 0] == GLOWING and tiles[cell + strides[_TOP, 0]] != tile
    covered = _is_opaque(tiles, outside) and not (face.sunken and side == _TOP)
    face.tile, face.crowding = 0 if covered or tiles[outside] == tile else tile, 0
    if face.tile and _is_opaque(tiles, cell):
        for corner in range(4):
            right, up = _SIGNS[corner, 0] * strides[side, 1], _SIGNS[corner, 1] * strides[side, 2]
            cubes = _is_opaque(tiles, outside + right) + _is_opaque(tiles, outside + up)
            face.crowding |= (
                3 if cubes == 2 else cubes + _is_opaque(tiles, outside + right + up)
            ) << 2 * corner


@compiled
def _crowding(face: Face, corner: int) -> int:
    return face.crowding >> 2 * corner & 3


@compiled
def _run(faces: list[Face], first: int, most: int, model: Face) -> int:
    """How many faces in a row look like `model`."""
    for length in range(most):
        face = faces[first + length]
        if face.tile != model.tile or face.crowding != model.crowding or face.sunken != model.sunken:
            return length
    return most


@compiled
def _merge(faces: list[Face], across: int, up: int) -> tuple[int, int]:
    """The size of the rectangle of like faces that begins here. It grows only where its shade is even."""
    first = across + up * CHUNK
    face, width, height = faces[first], 1, 1
    if _crowding(face, 0) == _crowding(face, 1) and _crowding(face, 3) == _crowding(face, 2):
        width = _run(faces, first, CHUNK - across, face)
    if _crowding(face, 0) == _crowding(face, 3) and _crowding(face, 1) == _crowding(face, 2):
        while up + height < CHUNK and _run(faces, first + height * CHUNK, width, face) == width:
            height += 1
    return width, height


@compiled
def _cube_at(corner: Cube, side: int, depth: int, place: int) -> Cube:
    x, y, z = _SLICES[side, depth, place]
    return corner[0] + x, corner[1] + y, corner[2] + z


@compiled
def _draw(vertices: list[Vertex], cube: Cube, side: int, face: Face, width: int, height: int) -> None:
    # Splitting the face along its lighter diagonal keeps a corner's shadow in that corner.
    first = 1 if _crowding(face, 0) + _crowding(face, 2) > _crowding(face, 1) + _crowding(face, 3) else 0
    light = 1.0 if LOOKS[face.tile, 0] == GLOWING else SIDE_LIGHT[side]
    for turn in range(4):
        corner, vertex = (first + turn) & 3, vertices[turn]
        across = CORNERS[corner, 0] * (width - 1) + _SIGNS[corner, 0] * _OVERLAP
        up = CORNERS[corner, 1] * (height - 1) + _SIGNS[corner, 1] * _OVERLAP
        for axis in range(3):
            within = CUBE[side, corner, axis] * (_LAVA_LEVEL if face.sunken and axis == 2 else 1.0)
            vertex.position[axis] = (
                cube[axis] + within + across * FACES[side, 1, axis] + up * FACES[side, 2, axis]
            )
            vertex.colour[axis] = int(255 * light * _CORNER_LIGHT[_crowding(face, corner)])
        vertex.colour[3] = 255
        vertex.texel[0], vertex.texel[1] = CORNERS[corner, 0] * width, CORNERS[corner, 1] * height
        vertex.texel[2] = LOOKS[face.tile, 1 + side]


@kernel
def mesh_chunk(block: Tiles, corner: Cube, clear: bool, faces: list[Face], vertices: list[Vertex]) -> int:
    """Write the faces of the chunk's clear cubes, or of the others, and return the number of vertices.

    `block` has a margin of one cell, and `faces` is room for one slice of the chunk.
    """
    layers, rows, columns = block.shape
    tiles, count = block.ravel(), 0
    strides = FACES[:, :, 0] + FACES[:, :, 1] * columns + FACES[:, :, 2] * columns * rows
    for side in range(6):
        for depth in range(CHUNK):
            for place in range(CHUNK * CHUNK):
                x, y, z = _cube_at(corner, side, depth, place)
                cell = x + 1 + (y + 1 + (z + 1) * rows) * columns
                faces[place].tile = 0
                if x < columns - 2 and y < rows - 2 and z < layers - 2:
                    kind = LOOKS[tiles[cell], 0]
                    if kind != UNSEEN and (kind == CLEAR) == clear:
                        _look_at(tiles, cell, side, strides, faces[place])
            for place in range(CHUNK * CHUNK):
                if faces[place].tile:
                    width, height = _merge(faces, place % CHUNK, place // CHUNK)
                    _draw(
                        vertices[count:],
                        _cube_at(corner, side, depth, place),
                        side,
                        faces[place],
                        width,
                        height,
                    )
                    count += 4
                    for merged in range(width * height):
                        faces[place + merged % width + merged // width * CHUNK].tile = 0
    return count
