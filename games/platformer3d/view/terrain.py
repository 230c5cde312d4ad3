"""A level's cubes as meshes, a chunk at a time, of which only those that changed are built again."""

import math
from time import monotonic
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gpagents.games.platformer3d.layout import block_of
from gpagents.games.platformer3d.legend import AIR, GLASS
from gpagents.games.platformer3d.view.camera import Vector
from gpagents.games.platformer3d.view.graphics import Mesh, Vertices
from gpagents.games.platformer3d.view.mesher import CHUNK, CUBE, Face, Vertex, mesh_chunk
from gpagents.games.records import records
from gpagents.levels.model import Grid, Level, Point

Chunk = tuple[int, int, int]
_CORNERS = np.unique(CUBE.reshape(-1, 3), axis=0)


def compile_mesher() -> None:
    mesh_chunk(
        np.full((3, 3, 3), AIR, np.uint8), (0, 0, 0), False, records(Face, CHUNK**2), records(Vertex, 1)
    )


class Terrain:
    patience = math.inf
    """Seconds for which a picture waits for chunks, the nearest first. The rest come in later pictures."""

    def __init__(self, level: Level) -> None:
        self._block = block_of(level, low=1, high=1, side=1)
        self.tiles = self._block[1:-1, 1:-1, 1:-1]
        self.size: tuple[int, ...] = self.tiles.shape[::-1]
        self._faces, self._scratch = records(Face, CHUNK**2), records(Vertex, 24 * CHUNK**3)
        self._meshes: dict[tuple[Chunk, bool], Mesh] = {}
        self._stale = np.ones([-(-length // CHUNK) for length in self.size], bool)
        self._corners = np.zeros((0, 8, 4))
        self.chunks_built = 0

    def holds(self, cell: Point) -> bool:
        return all(0 <= at < length for at, length in zip(cell, self.size, strict=True))

    def tile(self, cell: Point) -> int:
        return int(self.tiles[cell.z, cell.y, cell.x]) if self.holds(cell) else AIR

    def set_layer(self, z: int, grid: Grid) -> None:
        """A cube on a chunk's border also hides and shades faces of the chunk next door."""
        layer = self.tiles[z, : grid.shape[0], : grid.shape[1]]
        changed = layer != grid
        if changed.any():
            layer[:] = grid
            touched = np.flatnonzero(changed.any(0)), np.flatnonzero(changed.any(1)), [z]
            near = (slice(max(at[0] - 1, 0) // CHUNK, (at[-1] + 1) // CHUNK + 1) for at in touched)
            self._stale[tuple(near)] = True

    @property
    def complete(self) -> bool:
        return not self._stale.any()

    def _build(self, chunk: Chunk) -> None:
        self.chunks_built += 1
        self._stale[chunk] = False
        corner = x, y, z = chunk[0] * CHUNK, chunk[1] * CHUNK, chunk[2] * CHUNK
        around = self._block[z : z + CHUNK + 2, y : y + CHUNK + 2, x : x + CHUNK + 2]
        # Most of a large level is all air or all rock, and has no glass.
        mixed = (around != around[0, 0, 0]).any()
        for clear in (False, True):
            if old := self._meshes.pop((chunk, clear), None):
                old.close()
            worthwhile = mixed and (not clear or (around == GLASS).any())
            if worthwhile and (count := mesh_chunk(self._block, corner, clear, self._faces, self._scratch)):
                self._meshes[chunk, clear] = Mesh().load(cast(Vertices, self._scratch[:count]))

    def _rebuild(self, eye: Vector) -> None:
        stale, deadline = np.argwhere(self._stale), monotonic() + self.patience
        for x, y, z in stale[np.linalg.norm((stale + 0.5) * CHUNK - eye, axis=1).argsort()].tolist():
            self._build((x, y, z))
            if monotonic() > deadline:
                break
        chunks = np.array([chunk for chunk, _ in self._meshes]).reshape(-1, 1, 3)
        self._corners = np.insert((chunks + _CORNERS) * CHUNK, 3, 1, axis=2)

    def in_view(self, matrix: NDArray[np.float64], eye: Vector) -> tuple[list[Mesh], list[Mesh]]:
        """The opaque meshes from near to far, so that hidden pixels are skipped, and the clear ones back."""
        if not self.complete:
            self._rebuild(eye)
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
