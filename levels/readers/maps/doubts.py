"""The caveats of a map: what was left out, guessed or approximated, gathered by name."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gpagents.levels.caveats import Caveat, Kind
from gpagents.levels.readers.maps.patch import Cells, Patch

_MOST_CELLS = 2**20
"""A caveat with more cells than this stands for the whole level."""


class Doubt(NamedTuple):
    kind: Kind
    may_hinder: bool
    may_help: bool
    condition: str
    remedy: str
    """Both have `{}` for the name."""
    settled_by: tuple[str, ...] = ()


_GIVE_ROLE = "Give {} a role in gpagents.toml or with --map; `ignore` says that it is scenery."
LEFT_OUT = Doubt("left out", True, True, "{} lets the player through", _GIVE_ROLE)
GUESSED = Doubt("guessed", True, True, "{} is what it was taken for", _GIVE_ROLE)
SQUARED = Doubt("approximated", False, True, "the true outline of {} leaves a way", "Draw {} in whole tiles.")
STANDS_STILL = Doubt("approximated", True, True, "{} can be passed while it moves", _GIVE_ROLE)
STRAIGHTENED = Doubt("approximated", True, True, "{} moves as it does here", "Give {} a straight path.")
ABOVE_THE_MAP = Doubt(
    "approximated",
    True,
    False,
    "{} above the map isn't in the way",
    'Make the map taller, or set ceiling = "closed".',
    ("ceiling",),
)
REFERS = Doubt(
    "left out", False, True, "what {} refers to opens a way", "If {} opens no way, give it a role with --map."
)

_CLEAR_PATH = "Keep other things off the path of {}."
CUT_SHORT = Doubt("approximated", False, True, "the rest of the path of {} opens a way", _CLEAR_PATH)
CROSSED = Doubt("approximated", True, True, "{} turns where it does here", _CLEAR_PATH)

_PAIR = "Give {} and its key a role each, such as `red_door` and `red_key`, or give it `solid` or `ignore`."
UNCLEAR_LOCK = Doubt("approximated", True, True, "any one key that was paired with {} opens it", _PAIR)
NO_COLOUR = Doubt(
    "approximated", True, False, "{}, for which the game has no more colours, is unlocked in time", _PAIR
)
SHUT = Doubt("approximated", False, True, "something other than a key opens {}", _PAIR)
LOCKED_GOAL = Doubt(
    "approximated",
    False,
    True,
    "{} needs no key, or can be walked past while it is locked",
    "If {} needs no key, give the key the role `coin` or `ignore`.",
)
SPARE_KEY = Doubt("left out", False, True, "{} opens a way", _GIVE_ROLE)

_JOIN = "Give {} and its partner one role, such as `teleport_1`, or give it `ignore`."
NO_PARTNER = Doubt("left out", True, True, "{}, whose partner wasn't found, lets the player through", _JOIN)
UNJOINED = Doubt(
    "approximated",
    True,
    True,
    "{}, for which the game has no number or no room, lets the player through",
    "Keep both ends of {} clear and apart, and give the teleports that no route needs the role `ignore`.",
)
BOTH_WAYS = Doubt("approximated", True, True, "{} also leads back", "Keep the cell above {} clear.")
ONE_WAY = Doubt("guessed", False, True, "{} also leads back", "If {} leads back, give it a target too.")
LOCKED = Doubt("left out", True, False, "{} is unlocked", _GIVE_ROLE)


class Doubts:
    def __init__(self) -> None:
        self._found: dict[tuple[Doubt, str], list[Cells | Patch]] = defaultdict(list)

    def add(self, doubt: Doubt, name: str, cells: Cells | Patch) -> None:
        """`cells` are in the map's own coordinates."""
        self._found[doubt, name].append(cells)

    def names(self) -> set[str]:
        return {name for doubt, name in self._found if doubt.remedy in (_GIVE_ROLE, _PAIR, _JOIN)}

    def left_out(self) -> set[str]:
        """Of the names, those of which something isn't in the level, whatever its role."""
        return {name for doubt, name in self._found if doubt in (LEFT_OUT, NO_PARTNER)}

    def caveats(self, low: Cells, high: Cells) -> list[Caveat]:
        caveats = []
        for (doubt, name), parts in self._found.items():
            cells = None
            if (
                sum(np.count_nonzero(one.values) if isinstance(one, Patch) else len(one) for one in parts)
                <= _MOST_CELLS
            ):
                flat = np.concatenate([one.cells() if isinstance(one, Patch) else one for one in parts]) - low
                flat = flat[((flat >= (0, -(2**31))) & (flat < high - low)).all(axis=1)].clip(min=(0, -1))
                cells = np.pad(np.unique(flat, axis=0), ((0, 0), (0, 1)))
            if cells is None or len(cells):
                condition, remedy = (
                    text.format(f"'{name[:60]}'") for text in (doubt.condition, doubt.remedy)
                )
                hinders, helps = doubt.may_hinder, doubt.may_help
                caveats.append(
                    Caveat(doubt.kind, name, cells, hinders, helps, condition, remedy, doubt.settled_by)
                )
        return caveats
