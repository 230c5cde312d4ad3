"""MovingAI `.map` files: grids for pathfinding benchmarks."""

import re

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.advice import suggest_marks
from gpagents.levels.caveats import Caveat, cells_where
from gpagents.levels.lines import read_grid, skip_title
from gpagents.levels.model import Level, Mask, Origin, translate
from gpagents.levels.readers import Reader, Source

_TILES = {".G": ".", "@OT": "#", "S": "%", "W": "~"}
_HEADER = re.compile(r"type\s+\S+|(height|width)\s+([1-9][0-9]{0,8})|(map)", re.IGNORECASE)
_HEADER_REMEDY = "Start the file with the lines `type octile`, `height N`, `width N` and `map`."


def read_map(source: Source) -> Level:
    """The map as a pathfinder level without marks."""
    lines = (line._replace(text=line.text.strip()) for line in skip_title(source.lines, _HEADER) if line.text)
    size = {}
    for line in lines:
        if not (header := _HEADER.fullmatch(line.text)):
            raise InputError(line.place(), "this isn't a line of a MovingAI map's header", _HEADER_REMEDY)
        if header[1]:
            size[header[1].lower()] = int(header[2])
        if header[3]:
            break
    rows = list(lines)
    if len(size) < 2 or not rows:
        raise InputError(source.path, "lacks its height, its width or its rows", _HEADER_REMEDY)
    drawn = read_grid(rows, "".join(_TILES), f"A MovingAI map holds only {' '.join(''.join(_TILES))}")
    height, width = drawn.shape
    if size != {"width": width, "height": height}:
        raise InputError(
            source.path,
            f"the header says {size['width']} x {size['height']}, but the rows make {width} x {height}",
            "Correct the header, or get the whole file.",
        )
    notes = ["Moves are never diagonal, and there is no hunger."]
    settings = {"hunger": "no"}
    if ord("W") in drawn:
        settings["wading"] = "no"
        notes.append("Water can't be entered from land. A walker who starts in it can cross it and leave it.")
    grid = translate(drawn, _TILES)
    return Level(
        "pathfinder",
        source.path.stem,
        (grid,),
        settings=settings,
        origin=Origin(imported=True, notes=tuple(notes), caveats=_diagonal_gaps(grid == ord("#"))),
    )


def _diagonal_gaps(walls: Mask) -> tuple[Caveat, ...]:
    """Only between the corners of two walls does a diagonal move lead where two straight ones don't."""
    corner = walls[:-1, :-1]
    crossed = (corner == walls[1:, 1:]) & (corner != walls[1:, :-1]) & (corner != walls[:-1, 1:])
    if not crossed.any():
        return ()
    cells = cells_where(crossed)
    # Of the two walls, the one in the upper row.
    cells[:, 0] += ~corner[crossed]
    condition = "a diagonal move can pass between two corners"
    return (Caveat("left out", "diagonal moves", cells, False, True, condition),)


def _read(source: Source) -> list[Level]:
    level = read_map(source)
    if source.start and source.goal:
        return [level]
    advice = f"{suggest_marks(~np.isin(level.grids[0], list(b'#~')))} (or load the map's .scen file)"
    return [level.with_origin(mark_advice=advice)]


def _recognises(source: Source) -> bool:
    return bool(re.search(r"^[ \t]*type\s+octile\b", source.head, re.IGNORECASE | re.MULTILINE))


READER = Reader("MovingAI .map", _read, ("*.map",), _recognises, needed_by="*.scen")
