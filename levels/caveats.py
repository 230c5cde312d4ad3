"""What an importer guessed, approximated or left out, and where. A verdict must hold in spite of these."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["guessed", "approximated", "left out"]


@dataclass(frozen=True, eq=False)
class Caveat:
    kind: Kind
    name: str
    """What the map calls the thing: a layer, an object, a class or a property."""
    cells: NDArray[np.int64] | None = field(repr=False)
    """Rows of x, y and z in the level where the real game may differ. None stands for everywhere."""
    may_hinder: bool
    """Whether the real thing may stop a route that touches those cells or stands on them."""
    may_help: bool
    """Whether the real thing may open a way from those cells that the level lacks."""
    condition: str
    """Ends the sentence "It wins if ...", such as "'Locked Door' lets the player through"."""
    remedy: str = ""
    """What would settle it, such as a role for the name."""
