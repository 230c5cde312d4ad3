"""Putting a `.vox` file's models where its scene graph says, in one block of colours."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.model import MAX_CELLS, Grid, check_size
from gpagents.levels.readers.vox.chunks import RESAVE, Model, Vector, VoxFile

MAX_PLACEMENTS = 50_000
"""Visits to nodes. It also ends a graph that loops."""

_ROOT = 0
_BATCH = 2**15
"""Voxels placed at a time, which keeps memory low."""


class Placed(NamedTuple):
    model: Model
    rotation: Vector
    shift: Vector

    def corners(self) -> Vector:
        """Where the model's first and last cells end up. It turns about the corner of its middle cell."""
        doubled_centres = 2 * (self.model.size - 1) * [[0], [1]] - self.model.size // 2 * 2 + 1
        return np.asarray(doubled_centres @ self.rotation.T // 2 + self.shift)

    def paint(self, colours: Grid, first_cell: Vector, numbers: Grid) -> None:
        """A step along one of the model's axes is a fixed step through `colours`, however it is turned."""
        strides = np.array(colours.strides[::-1])
        steps = strides @ self.rotation
        for first in range(0, len(self.model.voxels), _BATCH):
            x, y, z, colour = self.model.voxels[first : first + _BATCH].T
            cells = strides @ first_cell + x * steps[0] + y * steps[1] + z * steps[2]
            colours.ravel()[cells] = numbers.take(colour)


def _placements(file: VoxFile, path: Path) -> tuple[list[Placed], list[str]]:
    upright, origin = np.eye(3, dtype=np.int64), np.zeros(3, np.int64)
    if _ROOT not in file.nodes:
        notes = ["Only the first frame of the animation is used."] if len(file.models) > 1 else []
        return [Placed(model, upright, origin) for model in file.models[:1]], notes
    placed: list[Placed] = []
    notes = []
    waiting = [(_ROOT, upright, origin)]
    for visits in range(MAX_PLACEMENTS):
        if not waiting:
            if len(placed) == 1 and not np.array_equal(placed[0].rotation, upright):
                notes.append("The only model is read as its own editor shows it, without the scene's turn.")
                return [Placed(placed[0].model, upright, origin)], notes
            return placed, notes
        number, rotation, shift = waiting.pop()
        node = file.nodes.get(number)
        if not node or not (node.model is None or 0 <= node.model < len(file.models)):
            raise InputError(path, "is damaged: its scene refers to something that isn't in it", RESAVE)
        if node.hidden or node.layer in file.hidden_layers:
            notes = ["Hidden objects and layers are left out."]
            continue
        rotation, shift = rotation @ node.rotation, rotation @ node.shift + shift
        if node.model is not None:
            placed.append(Placed(file.models[node.model], rotation, shift))
        if visits + len(waiting) + len(node.children) >= MAX_PLACEMENTS:
            break
        waiting += [(int(child), rotation, shift) for child in reversed(node.children)]
    raise InputError(
        path, f"its scene loops, or has over {MAX_PLACEMENTS:,} nodes", "Merge some of its objects."
    )


def assemble(file: VoxFile, path: Path) -> tuple[Grid, list[str]]:
    """The editor's colour numbers by `[z, y, x]`, from the lowest corner of the models' boxes, and notes."""
    placed, notes = _placements(file, path)
    voxels = sum(len(each.model.voxels) for each in placed)
    if not voxels:
        raise InputError(
            path, "has no voxels to be seen", "Build something in it, or show its hidden layers."
        )
    if voxels > MAX_CELLS:
        raise InputError(path, f"has over {MAX_CELLS:,} voxels", "Remove some of its objects.")
    corners = np.array([each.corners() for each in placed])
    low = corners.min(axis=(0, 1))
    width, height, depth = (corners.max(axis=(0, 1)) - low + 1).tolist()
    check_size(str(path), width, height, depth + 2)  # with room for a floor, and for standing on the top
    # With sides such as 256, the cells of a column would all compete for one line of the processor's cache.
    colours = np.zeros((depth, height | 1, width | 1), np.uint8)
    numbers = np.argsort(file.order).astype(np.uint8)
    for each, first_cell in zip(placed, corners[:, 0] - low, strict=True):
        each.paint(colours, first_cell, numbers)
    if len(placed) > 1:
        notes.append("Cells count from the scene's lowest corner, which is at {},{},{} in it.".format(*low))
    return colours[:, :height, :width], notes
