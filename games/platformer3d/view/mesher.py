"""The faces of a chunk of cubes that can be seen, each corner shaded by the cubes around it."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import compiled, kernel
from gpagents.games.platformer3d.view.textures import CLEAR, GLOWING, OPAQUE, UNSEEN
from gpagents.games.records import Record

CHUNK = 16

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


@compiled
def _crowding(tiles: NDArray[np.uint8], looks: NDArray[np.uint8], cell: int, right: int, up: int) -> int:
    beside, above = looks[tiles[cell + right], 0] == OPAQUE, looks[tiles[cell + up], 0] == OPAQUE
    return 3 if beside and above else beside + above + (looks[tiles[cell + right + up], 0] == OPAQUE)


@compiled
def _add_face(
    vertices: list[Vertex],
    count: int,
    cube: tuple[int, int, int],
    top: float,
    side: int,
    texture: int,
    light: float,
    crowding: NDArray[np.int64],
) -> None:
    # Splitting the face along its lighter diagonal keeps a corner's shadow in that corner.
    first = 1 if crowding[0] + crowding[2] > crowding[1] + crowding[3] else 0
    for turn in range(4):
        at, vertex = (first + turn) & 3, vertices[count + turn]
        for axis in range(3):
            vertex.position[axis] = cube[axis] + CUBE[side, at, axis] * (top if axis == 2 else 1.0)
            vertex.colour[axis] = int(255 * light * _CORNER_LIGHT[crowding[at]])
        vertex.colour[3] = 255
        vertex.texel[0], vertex.texel[1], vertex.texel[2] = CORNERS[at, 0], CORNERS[at, 1], texture


@kernel
def mesh_chunk(
    block: NDArray[np.uint8],
    looks: NDArray[np.uint8],
    corner: tuple[int, int, int],
    clear: bool,
    vertices: list[Vertex],
) -> int:
    """Write the faces of the chunk's clear cubes, or of the others, and return the number of vertices.

    `block` has a margin of one cell; `looks[tile]` is its kind and then the texture of each side.
    """
    height, depth, width = block.shape
    tiles, count = block.ravel(), 0
    strides = FACES[:, :, 0] + FACES[:, :, 1] * width + FACES[:, :, 2] * width * depth
    crowding = np.zeros(4, np.int64)
    for z in range(corner[2], min(corner[2] + CHUNK, height - 2)):
        for y in range(corner[1], min(corner[1] + CHUNK, depth - 2)):
            for x in range(corner[0], min(corner[0] + CHUNK, width - 2)):
                cell = x + 1 + (y + 1) * width + (z + 1) * width * depth
                tile = tiles[cell]
                kind = looks[tile, 0]
                if kind == UNSEEN or (kind == CLEAR) != clear:
                    continue
                top = _LAVA_LEVEL if kind == GLOWING and tiles[cell + width * depth] != tile else 1.0
                for side in range(6):
                    outside = cell + strides[side, 0]
                    covered = looks[tiles[outside], 0] == OPAQUE and (side != _TOP or top == 1)
                    if covered or tiles[outside] == tile:
                        continue
                    for at in range(4):
                        right, up = _SIGNS[at, 0] * strides[side, 1], _SIGNS[at, 1] * strides[side, 2]
                        crowding[at] = _crowding(tiles, looks, outside, right, up) * (kind == OPAQUE)
                    glow = 1.0 if kind == GLOWING else SIDE_LIGHT[side]
                    _add_face(
                        vertices, count, (x, y, z), top, side, looks[tile, 1 + side] + 0, glow, crowding
                    )
                    count += 4
    return count
