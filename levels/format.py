"""The `.level` text format: `key = value` lines, then a `[grid]` for each map or layer."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from gpagents.errors import InputError, Place
from gpagents.levels.files import write_file
from gpagents.levels.guard import LEVEL_FILE, check_output
from gpagents.levels.limits import read_limits, spelt_limit
from gpagents.levels.lines import Line, find_mark, lines_of, read_grid, skip_title
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point, check_size
from gpagents.levels.options import read_point
from gpagents.levels.required import REQUIRED_KEY, read_places, spelt_place

VERSION = 1
SUFFIX = ".level"
MAX_KEYS = 1000

_MARKS = {"start": "S", "goal": "G"}
TILE_CHARS = "".join(chr(code) for code in range(33, 127) if chr(code) not in ";[]")
FREE_TEXT_KEYS = ("name", "description")
"""Keys whose value runs to the end of the line, semicolons and all."""
_ENTRY = re.compile(r"([A-Za-z][\w.-]*)\s*=(.*)")
_GRID_HEADING = re.compile(r"\[\s*grid\s*\]", re.IGNORECASE)
_NO_TITLE = re.compile(r";.*|[A-Za-z][\w.-]*\s*=.*|\[\s*(?i:grid)\s*\].*|[a-z_]+[\s:]+\S+")
"""Comments, entries, headings, and what looks like an entry that lacks its `=`."""
_END = ""
LIMIT_PREFIX = "limits."
"""What the key of a limit starts with."""


@dataclass
class _Sections:
    """A file's lines, sorted into entries, grids and comments."""

    values: dict[str, str] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    headings: list[Line] = field(default_factory=list)
    grids: list[list[Line]] = field(default_factory=list)
    comments: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    after_blank: bool = False

    def add(self, line: Line) -> None:
        content, semicolon, comment = line.text.partition(";")
        content = content.strip()
        entry = _ENTRY.fullmatch(line.text.strip()) if not self.grids else None
        if entry and entry[1].lower() in FREE_TEXT_KEYS:
            content, semicolon = entry[0], ""
        if semicolon:
            self.comments[_END].append(comment)
        if not content:
            self.after_blank |= not semicolon
            return
        if _GRID_HEADING.fullmatch(content):
            check_size(line.place(), 1, 1, len(self.grids) + 1)
            self.headings.append(line)
            self.grids.append([])
        elif self.grids:
            self._add_row(line._replace(text=content))
        else:
            self._add_entry(line, content)
        if _END in self.comments:
            anchor = f"[{len(self.grids) - 1}]" if self.grids else next(reversed(self.values))
            self.comments[anchor] += self.comments.pop(_END)
        self.after_blank = False

    def _add_row(self, row: Line) -> None:
        if " " in row.text and _ENTRY.fullmatch(row.text):
            raise InputError(row.place(), "a setting can't follow a grid", "Move it above the first [grid].")
        if self.after_blank and self.grids[-1]:
            raise InputError(
                row.place(),
                "a blank line splits this grid",
                "Remove the blank line, or put [grid] above this row to start another grid.",
            )
        self.grids[-1].append(row)

    def _add_entry(self, line: Line, content: str) -> None:
        if not (entry := _ENTRY.fullmatch(content)):
            raise InputError(
                line.place(),
                "this line isn't `key = value` or `[grid]`",
                "Start a comment with `;`, and put a line `[grid]` above each grid.",
            )
        key, value = entry[1].lower(), entry[2].strip()
        if key in self.values:
            raise InputError(
                line.place(), f"`{key}` is already set on line {self.places[key].line}", "Keep one of them."
            )
        if len(self.values) == MAX_KEYS:
            raise InputError(
                line.place(), f"there are over {MAX_KEYS:,} keys", "Keep only the game's settings."
            )
        self.values[key] = value
        self.places[key] = line.place(line.text.index(value, line.text.index("=") + 1) + 1)
        if key == "format":
            _check_version(self.whole_number(key), self.places[key])

    def whole_number(self, key: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,9}", self.values[key]):
            raise InputError(self.places[key], f"`{key}` isn't a whole number", f"Write `{key} = 1`, say.")
        return int(self.values[key])

    def mark(self, name: str) -> Point | None:
        drawn = find_mark(self.grids, _MARKS[name], name)
        if name not in self.values:
            return drawn
        if drawn:
            raise InputError(
                self.places[name],
                f"the {name} is given here, and drawn as `{_MARKS[name]}` too",
                "Keep one of them.",
            )
        return read_point(self.values[name], self.places[name])

    def read_grids(self) -> tuple[Grid, ...]:
        grids, cells = [], 0
        for heading, rows in zip(self.headings, self.grids, strict=True):
            if not rows:
                raise InputError(heading.place(), "this grid has no rows", "Add rows, or remove the line.")
            check_size(heading.place(), len(rows[0].text), len(rows), other_cells=cells)
            grid = read_grid(rows, TILE_CHARS, "Use the game's legend, and `.` for an empty cell.")
            grid[(grid == ord(_MARKS["start"])) | (grid == ord(_MARKS["goal"]))] = EMPTY
            grids.append(grid)
            cells += grid.size
        return tuple(grids)


def _check_version(version: int, place: Place) -> None:
    if version > VERSION:
        raise InputError(
            place,
            f"level format {version} is newer than this gpagents reads (format {VERSION})",
            "Upgrade gpagents.",
        )
    if version < 1:
        raise InputError(place, f"there is no level format {version}", f"Write `format = {VERSION}`.")


def parse_level(
    text: str, file: str | PathLike[str] = "<level>", game: str | None = None, bare: bool = False
) -> Level:
    """Read `.level` text. `file` names it in messages, and `game` stands in for a missing `game` line.

    A `bare` text starts with the rows of its first grid.
    """
    sections = _Sections()
    if bare:
        sections.add(Line(str(file), 1, "[grid]"))
    lines = lines_of(text, str(file))
    body = skip_title(lines, _NO_TITLE)
    if title := [f" {line.text.strip()}" for line in lines[: len(lines) - len(body)] if line.text]:
        sections.comments["format"] = title
    for line in body:
        sections.add(line)
    values, places = sections.values, sections.places
    if not (game := values.get("game") or game):
        raise InputError(file, "doesn't name its game", "Add a line such as `game = pathfinder` at the top.")
    reserved = ("format", "game", "order", REQUIRED_KEY, *FREE_TEXT_KEYS, *_MARKS)
    limits = [key for key in values if key.startswith(LIMIT_PREFIX)]
    return Level(
        game=game if ":" in game else game.lower(),  # Letter case counts in `gym:` ids.
        name=values.get("name") or Path(file).stem,
        grids=sections.read_grids(),
        start=sections.mark("start"),
        goal=sections.mark("goal"),
        settings={key: value for key, value in values.items() if key not in (*reserved, *limits)},
        origin=Origin(
            address=str(file),
            setting_places=places,
            row_lines=tuple([row.number for row in rows] for rows in sections.grids),
        ),
        description=values.get("description", ""),
        order=sections.whole_number("order") if "order" in values else None,
        comments=dict(sections.comments),
        required_places=read_places(values.get(REQUIRED_KEY, ""), places.get(REQUIRED_KEY, Place(file))),
        limits=read_limits({key.removeprefix(LIMIT_PREFIX): (values[key], places[key]) for key in limits}),
    )


def _drawable(level: Level, cell: Point) -> bool:
    if level.start == level.goal or min(cell) < 0 or cell.z >= len(level.grids):
        return False
    height, width = level.grids[cell.z].shape
    return cell.x < width and cell.y < height and bool(level.grids[cell.z][cell.y, cell.x] == EMPTY)


def format_level(level: Level) -> str:
    """The text that `parse_level` reads back as an equal level."""
    entries: dict[str, object] = {"format": VERSION, "game": level.game, "name": level.name}
    if level.description:
        entries["description"] = level.description
    if level.order is not None:
        entries["order"] = level.order
    grids = [grid.copy() for grid in level.grids]
    for name, cell in (("start", level.start), ("goal", level.goal)):
        if cell and _drawable(level, cell):
            grids[cell.z][cell.y, cell.x] = ord(_MARKS[name])
        elif cell:
            entries[name] = level.spelt(cell)
    if level.required_places:
        entries[REQUIRED_KEY] = "  ".join(spelt_place(level, box) for box in level.required_places)
    entries.update(level.settings)
    entries.update({LIMIT_PREFIX + name: spelt_limit(value) for name, value in level.limits.items()})

    unwritten = dict(level.comments)

    def comments(anchor: str) -> list[str]:
        return [f";{_one_line(comment)}" for comment in unwritten.pop(anchor, ())]

    lines = []
    for key, value in entries.items():
        lines += [*comments(key), f"{key} = {_one_line(value)}".rstrip()]
    for z, grid in enumerate(grids):
        lines += ["", *comments(f"[{z}]"), "[grid]", *(row.tobytes().decode("ascii") for row in grid)]
    if last := [line for anchor in list(unwritten) for line in comments(anchor)]:
        lines += ["", *last]
    return "\n".join(lines) + "\n"


def _one_line(value: object) -> str:
    return re.sub("[\r\n]", " ", str(value))


def save_level(level: Level, path: str | PathLike[str]) -> None:
    """Write a `.level` file, replacing any that is there."""
    save_levels({Path(path): level}, force=True)


def save_levels(levels: Mapping[Path, Level], force: bool) -> None:
    """Write several files, or none if one of them may not be written."""
    for path in levels:
        check_output(path, LEVEL_FILE, force)
    for path, level in levels.items():
        write_file(path, format_level(level))
