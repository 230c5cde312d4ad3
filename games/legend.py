"""The characters that a game's grids may hold, and the checks that every level gets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.model import Level, Point

BLOCKING_ROLE = "solid"


@dataclass(frozen=True)
class Tile:
    """`.` is empty in every game, and `S` and `G` stand for the start and the goal in files."""

    char: str
    name: str
    role: str
    """What `convert` counts it as: `empty`, `solid`, `hazard`, `enemy`, `coin`, ..."""
    colour: tuple[int, int, int]
    description: str


def check_tiles(legend: Sequence[Tile], level: Level) -> None:
    allowed = "".join(tile.char for tile in legend)
    for z, grid in enumerate(level.grids):
        cells = grid.tobytes()
        if strange := cells.translate(None, allowed.encode()):
            y, x = divmod(cells.index(strange[0]), grid.shape[1])
            raise InputError(
                level.cell_place(Point(x, y, z)),
                f"`{chr(strange[0])}` isn't a {level.game} tile",
                f"Use one of {allowed} (`gpagents games {level.game}` explains them).",
            )


def check_mark(legend: Sequence[Tile], level: Level, name: str, cell: Point | None) -> None:
    """The start or the goal must be there, inside the level, and not in a wall."""
    option = f"--{name} X,Y{',Z' if len(level.grids) > 1 else ''}"
    advice = f" {level.origin.mark_advice}".rstrip()
    if cell is None:
        raise InputError(level.label, f"has no {name}", f"Mark one in the level, or give {option}.{advice}")
    where = f"the {name} {','.join(map(str, cell if len(level.grids) > 1 or cell.z else cell[:2]))}"
    height, width = level.grids[cell.z].shape if 0 <= cell.z < len(level.grids) else (0, 0)
    if not (0 <= cell.x < width and 0 <= cell.y < height):
        height, width = level.grids[0].shape
        size = f"{width} x {height}{f' x {len(level.grids)}' if len(level.grids) > 1 else ''}"
        raise InputError(
            level.label, f"{where} is outside the level ({size})", f"Move it with {option}.{advice}"
        )
    char = chr(level.grids[cell.z][cell.y, cell.x])
    if any(tile.char == char and tile.role == BLOCKING_ROLE for tile in legend):
        raise InputError(level.label, f"{where} is inside a solid tile", f"Move it with {option}.{advice}")


def tiles_in(legend: Sequence[Tile], level: Level) -> list[Tile]:
    cells = b"".join(grid.tobytes() for grid in level.grids)
    return [tile for tile in legend if ord(tile.char) in cells]


def count_roles(legend: Sequence[Tile], level: Level) -> dict[str, int]:
    counts = Counter({tile.role: 0 for tile in legend})
    for grid in level.grids:
        by_code = np.bincount(grid.ravel(), minlength=256)
        for tile in legend:
            counts[tile.role] += int(by_code[ord(tile.char)])
    return dict(counts)
