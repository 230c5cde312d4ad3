"""What a user may add to a LEVEL argument. Public functions take these as keyword arguments."""

import re
from collections.abc import Sequence
from os import PathLike

from gpagents.errors import InputError, Place
from gpagents.levels.flags import LevelOptions as LevelOptions
from gpagents.levels.model import Level, Point

LevelSource = str | PathLike[str] | Level
LevelSources = LevelSource | Sequence[LevelSource]


def read_point(text: str, place: Place | str) -> Point:
    parts = re.findall(r"[^\s,()]+", text)
    if len(parts) not in (2, 3) or not all(re.fullmatch(r"-?[0-9]{1,9}", part) for part in parts):
        raise InputError(place, f"`{text[:40]}` isn't a cell", "Give X,Y or X,Y,Z in whole numbers from 0.")
    return Point(*map(int, parts))
