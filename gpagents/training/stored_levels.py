"""Levels as a run folder keeps them: JSON values, and an archive that holds each shared grid once."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gpagents.levels.model import Grid, Level, Origin, Point

MAX_ARCHIVE_BYTES = 2**30


def pack_levels(levels: Sequence[Level]) -> tuple[list[dict[str, Any]], bytes]:
    grids = {id(grid): grid for level in levels for grid in level.grids}
    names = {key: f"grid{index}" for index, key in enumerate(grids)}
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **{names[key]: grid for key, grid in grids.items()})
    listed = [
        {
            "game": level.game,
            "name": level.name,
            "address": level.origin.address,
            "start": level.start,
            "goal": level.goal,
            "settings": dict(level.settings),
            "grids": [names[id(grid)] for grid in level.grids],
        }
        for level in levels
    ]
    return listed, archive.getvalue()


def unpack_grids(archive: bytes) -> dict[str, Grid]:
    entries = zipfile.ZipFile(io.BytesIO(archive)).infolist()
    if any(entry.compress_type != zipfile.ZIP_DEFLATED for entry in entries):
        raise ValueError("it is packed in another way")
    if sum(entry.file_size for entry in entries) > MAX_ARCHIVE_BYTES:
        raise ValueError("it unpacks to over 1 GB")
    grids = dict(np.load(io.BytesIO(archive), allow_pickle=False))
    if any(grid.dtype != np.uint8 or grid.ndim != 2 or not grid.size for grid in grids.values()):
        raise ValueError("it holds something other than grids")
    return grids


def unpack_level(stored: Mapping[str, Any], grids: Mapping[str, Grid]) -> Level:
    return Level(
        str(stored["game"]),
        str(stored["name"]),
        tuple(grids[name] for name in stored["grids"]),
        Point(*map(int, stored["start"])) if stored["start"] else None,
        Point(*map(int, stored["goal"])) if stored["goal"] else None,
        {name: str(value) for name, value in stored["settings"].items()},
        Origin(str(stored["address"])),
    )
