"""MovingAI `.scen` files: many pairs of start and goal on the maps beside them."""

import re

from gpagents.errors import InputError
from gpagents.levels.files import find_file
from gpagents.levels.lines import Line, skip_title
from gpagents.levels.model import MAX_CELLS, Level, Origin, Point
from gpagents.levels.readers import Reader, Source
from gpagents.levels.readers.movingai_map import read_map

MAX_SCENARIOS = 200_000

_VERSION = re.compile(r"\s*version\s+([0-9]{1,9})(\.0)?", re.IGNORECASE)
_CONTENT = re.compile(r"version\s+\S+|[0-9]+\s.*[0-9]", re.IGNORECASE)
_NUMBERS = 6
"""Between the map's name and the best length: width, height, and the x and y of start and goal."""
_FIELDS = "Give bucket, map, width, height, start x, start y, goal x, goal y and length, with tabs between."


def _read(source: Source) -> list[Level]:
    lines = [line for line in skip_title(source.lines, _CONTENT) if line.text]
    if lines and (version := _VERSION.fullmatch(lines[0].text)):
        if int(version[1]) > 1:
            raise InputError(lines[0].place(), f"scenario version {version[1]} is unknown", "Use version 1.")
        del lines[0]
    if not lines:
        raise InputError(source.path, "holds no scenarios", _FIELDS)
    if len(lines) > MAX_SCENARIOS:
        raise InputError(source.path, f"has over {MAX_SCENARIOS:,} scenarios", "Split the file.")
    maps: dict[str, Level] = {}
    levels, cells = [], 0
    for number, line in enumerate(lines, 1):
        name, (width, height, start_x, start_y, goal_x, goal_y) = _fields(line)
        if name not in maps:
            maps[name] = _map_beside(source, name, line)
            cells += maps[name].grids[0].size
            if cells > MAX_CELLS:
                raise InputError(line.place(), f"the maps pass {MAX_CELLS:,} cells in all", "Split the file.")
        place = maps[name]
        rows, columns = place.grids[0].shape
        if (width, height) != (columns, rows):
            raise InputError(
                line.place(),
                f"this scenario is for a map of {width} x {height}, but {name} is {columns} x {rows}",
                "Put the scenario's own map beside it.",
            )
        # `replace` would take most of the time.
        origin = Origin(
            f"{line.file}#{number}", imported=True, notes=place.origin.notes, caveats=place.origin.caveats
        )
        marks = Point(start_x, start_y), Point(goal_x, goal_y)
        levels.append(
            Level(place.game, f"{place.name} {number}", place.grids, *marks, place.settings, origin)
        )
    return levels


def _fields(line: Line) -> tuple[str, list[int]]:
    """The map's name, without its folders but with any spaces, and the numbers after it."""
    head, *tail = line.text.rsplit(None, _NUMBERS + 1)
    bucket_and_name = head.split(None, 1)
    numbers = [int(field) for field in tail[:-1] if field.isdecimal() and len(field) < 10]
    if len(bucket_and_name) != 2 or len(numbers) != _NUMBERS:
        raise InputError(line.place(), "this line isn't a scenario", _FIELDS)
    return bucket_and_name[1].replace("\\", "/").rpartition("/")[2], numbers


def _map_beside(source: Source, name: str, line: Line) -> Level:
    if not (path := find_file(source.path.parent / name)):
        raise InputError(
            line.place(line.text.index(name) + 1),
            f"the map {name[:200]} isn't there",
            f"Put it beside the scenario file, in {source.path.parent.resolve()}.",
        )
    return read_map(Source(path))


def _recognises(source: Source) -> bool:
    return ".map" in source.head.lower() and any(map(_VERSION.match, source.head.lstrip().split("\n", 5)[:5]))


READER = Reader("MovingAI .scen", _read, ("*.scen",), _recognises)
