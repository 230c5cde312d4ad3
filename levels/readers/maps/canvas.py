"""A painted map, for the steps that need to see what lies where: tracks, teleports and locks."""

from dataclasses import dataclass

import numpy as np

from gpagents.levels.model import Grid, Mask
from gpagents.levels.readers.maps.account import Account
from gpagents.levels.readers.maps.doubts import Doubts
from gpagents.levels.readers.maps.palette import Palette
from gpagents.levels.readers.maps.patch import Cells


@dataclass(frozen=True)
class Canvas:
    """Cells are in the map's own coordinates."""

    grid: Grid
    low: Cells
    """The grid's first cell."""
    palette: Palette
    doubts: Doubts
    account: Account

    def holds(self, cells: Cells) -> Mask:
        return np.asarray(((cells >= self.low) & (cells < self.low + self.grid.shape[::-1])).all(axis=1))

    def at(self, cells: Cells) -> Grid:
        """0 off the map."""
        codes, inside = np.zeros(len(cells), np.uint8), self.holds(cells)
        codes[inside] = self.grid[tuple((cells[inside] - self.low).T[::-1])]
        return codes

    def has(self, cells: Cells, *roles: str) -> Mask:
        return np.isin(self.at(cells), self.palette.codes_of(*roles))

    def put(self, cells: Cells, code: int) -> None:
        self.grid[tuple((cells[self.holds(cells)] - self.low).T[::-1])] = code

    def unused(self, role: str) -> list[int]:
        """The tiles with a role that the map doesn't hold yet."""
        return [code for code in self.palette.codes_of(role) if code not in self.grid]
