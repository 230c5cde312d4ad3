"""A level's cubes as meshes, a chunk at a time, of which only those that changed are built again."""

from itertools import product
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d.layout import block_of
from gpagents.games.platformer3d.legend import AIR
from gpagents.games.platformer3d.view.camera import Vector
from gpagents.games.platformer3d.view.graphics import Mesh, Vertices
from gpagents.games.platformer3d.view.mesher import CHUNK, CUBE, Face, Vertex, mesh_chunk
from gpagents.games.records import records
from gpagents.levels.model import Level, Point

Chunk = tuple[int, int, int]
_CORNERS = np.unique(CUBE.reshape(-1, 3), axis=0)


class Terrain:
    def __init__(self, level: Level) -> None:
        self._block = block_of(level, low=1, high=1, side=1)
        self.tiles = self._block[1:-1, 1:-1, 1:-1]
        self.size: tuple[int, ...] = self.tiles.shape[::-1]
        self._faces, self._scratch = records(Face, CHUNK**2), records(Vertex, 24 * CHUNK**3)
        self._meshes: dict[tuple[Chunk, bool], Mesh] = {}
        self._stale = set(product(*(range(-(-length // CHUNK)) for length in self.size)))
        self._corners = np.zeros((0, 8, 4))
        self.chunks_built = 0

    def holds(self, cell: Point) -> bool:
        return all(0 <= at < length for at, length in zip(cell, self.size, strict=True))

    def tile(self, cell: Point) -> int:
        return int(self.tiles[cell.z, cell.y, cell.x]) if self.holds(cell) else AIR

    def set_tile(self, cell: Point, tile: int) -> None:
        """A cube on a chunk's border also hides and shades faces of the chunk next door."""
        if not self.holds(cell):
            raise IndexError(f"{cell} is outside the level")
        self.tiles[cell.z, cell.y, cell.x] = tile
        near = (
            {max(at - 1, 0) // CHUNK, min(at + 1, length - 1) // CHUNK}
            for at, length in zip(cell, self.size, strict=True)
        )
        self._stale.update(product(*near))

    def _rebuild(self) -> None:
        for x, y, z in self._stale:
            self.chunks_built += 1
            corner = x * CHUNK, y * CHUNK, z * CHUNK
            for clear in (False, True):
                count = mesh_chunk(self._block, corner, clear, self._faces, self._scratch)
                if old := self._meshes.pop(((x, y, z), clear), None):
                    old.close()
                if count:
                    self._meshes[(x, y, z), clear] = Mesh().load(cast(Vertices, self._scratch[:count]))
        self._stale.clear()
        chunks = np.array([chunk for chunk, _ in self._meshes]).reshape(-1, 1, 3)
        self._corners = np.insert((chunks + _CORNERS) * CHUNK, 3, 1, axis=2)

    def in_view(self, matrix: NDArray[np.float64], eye: Vector) -> tuple[list[Mesh], list[Mesh]]:
        """The opaque meshes from near to far, so that hidden pixels are skipped, and the clear ones back."""
        if self._stale:
            self._rebuild()
        planes = np.concatenate([matrix[3] + matrix[:3], matrix[3] - matrix[:3]])
        seen = np.flatnonzero((self._corners @ planes.T > 0).any(axis=1).all(axis=1))
        distances = np.linalg.norm(self._corners[seen, 0, :3] + CHUNK / 2 - eye, axis=1)
        meshes = list(self._meshes.items())
        ordered = [meshes[index] for index in seen[distances.argsort()]]
        opaque = [mesh for (_, clear), mesh in ordered if not clear]
        return opaque, [mesh for (_, clear), mesh in reversed(ordered) if clear]

    def close(self) -> None:
        while self._meshes:
            self._meshes.popitem()[1].close()
