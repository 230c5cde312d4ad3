"""What an importer guessed, approximated or left out, and where. A verdict must hold in spite of these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["guessed", "approximated", "left out"]
Cells = NDArray[np.int64]
"""Rows of x, y and z. A cell with y = -1 stands for everything above the map in its column."""

_MOST_LISTED = 3


@dataclass(frozen=True, eq=False)
class Caveat:
    kind: Kind
    name: str
    """What the map calls the thing: a layer, an object, a class or a property."""
    cells: Cells | None = field(repr=False)
    """Rows of x, y and z in the level where the real game may differ. None stands for everywhere."""
    may_hinder: bool
    """Whether the real thing may stop a route that touches those cells or stands on them."""
    may_help: bool
    """Whether the real thing may open a way from those cells that the level lacks."""
    condition: str
    """Ends the sentence "It wins if ...", such as "'Locked Door' lets the player through"."""
    remedy: str = ""
    """What would settle it, such as a role for the name."""
    settled_by: tuple[str, ...] = ()
    """Settings of which the user need only give one."""

    def __str__(self) -> str:
        if self.cells is None:
            where = ""
        else:
            cells = self.cells if self.cells[:, 2].any() else self.cells[:, :2]
            first = [",".join(map(str, cell)) for cell in cells[:_MOST_LISTED].tolist()]
            where = f" at {_listed(first, len(cells), ' ')}" if first else ""
        return f"{self.kind.capitalize()}: '{self.name}'{where}. {self.remedy}".rstrip()


def _listed(first: Sequence[str], count: int, separator: str) -> str:
    return separator.join(first) + (f" and {count - len(first):,} more" if count > len(first) else "")


def cells_where(mask: NDArray[np.bool_]) -> Cells:
    """The true cells of a mask that is indexed `[y, x]` or `[z, y, x]`."""
    return np.argwhere(mask[None] if mask.ndim == 2 else mask)[:, ::-1].astype(np.int64)


def cells_in(caveats: Iterable[Caveat]) -> Cells:
    return np.concatenate([np.zeros((0, 3), np.int64), *(c.cells for c in caveats if c.cells is not None)])


def names_of(caveats: Iterable[Caveat]) -> list[str]:
    return list(dict.fromkeys(caveat.name for caveat in caveats))


def conditions_of(caveats: Iterable[Caveat], conjunction: str) -> str:
    """The first few conditions, to follow the word "if"."""
    conditions = list(dict.fromkeys(caveat.condition for caveat in caveats))
    return _listed(conditions[:_MOST_LISTED], len(conditions), f", {conjunction} if ")
