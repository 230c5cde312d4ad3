"""An LDtk project's files, and how its levels lie in their worlds.

What LDtk calls a level is a room here, since rooms that touch become one of our levels.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gpagents.errors import InputError, Place
from gpagents.levels.files import MAX_FILE_BYTES, find_file, identity_of, read_text
from gpagents.levels.model import Mask
from gpagents.levels.readers import Source

Json = dict[str, Any]

MAX_ROOMS = 10_000
MAX_NODES = 4_000_000
"""Lists and objects of JSON, in a project and its level files."""

_RESAVE = "Open the project in LDtk and save it again."
_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turns what is raised on parts of the wrong form into a message about `path`."""
    try:
        yield
    except (*_MISSHAPEN, ValueError) as error:
        detail = "a part of it has the wrong form" if isinstance(error, _MISSHAPEN) else str(error)[:200]
        detail = f"it lacks {error}" if isinstance(error, KeyError) else detail
        raise InputError(path, f"isn't a whole LDtk file: {detail}", _RESAVE) from None


def number(value: Any, least: float = -(2**31)) -> float:
    if not least <= (found := float(value)) < 2**31:
        raise ValueError(f"{value} is out of range")
    return found


@dataclass(frozen=True, eq=False)
class Room:
    name: str
    world: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom in the world, in pixels."""
    plane: int
    """Rooms can touch only in one plane: at one depth of a world that is laid out by hand."""
    record: Json = field(repr=False)


class Project:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self._characters = self._nodes = 0
        self._contents: dict[Room, tuple[Json, Path]] = {}
        self.root = self._parse(text, path)
        with explaining(path):
            self.definitions: Json = dict(self.root["defs"])
            self.rooms = list(self._rooms())
        if not self.rooms:
            raise InputError(path, "holds no levels", "Add one in LDtk.")
        self._boxes = np.array([room.box for room in self.rooms]).T.copy()
        self._planes = np.array([room.plane for room in self.rooms])

    def _parse(self, text: str, path: Path) -> Json:
        self._characters += len(text)
        self._nodes += text.count("[") + text.count("{")
        if self._characters > MAX_FILE_BYTES or self._nodes > MAX_NODES:
            cause = f"takes its project over {MAX_FILE_BYTES // 2**20} MB or {MAX_NODES:,} lists and objects"
            raise InputError(path, cause, "Save its levels separately, and pick one with FILE#NAME.")
        if not text.strip():
            raise InputError(path, "is empty", _RESAVE)
        with explaining(path):
            try:
                return {**json.loads(text)}
            except json.JSONDecodeError as error:
                place = Place(path, error.lineno, error.colno)
                raise InputError(place, f"broken JSON: {error.msg}", _RESAVE) from None

    def _rooms(self) -> Iterator[Room]:
        worlds = [self.root, *(self.root.get("worlds") or ())]
        if sum(len(world.get("levels") or ()) for world in worlds) > MAX_ROOMS:
            raise InputError(self.path, f"has over {MAX_ROOMS:,} levels", "Split the project.")
        planes: dict[tuple[int, int], int] = {}
        for index, world in enumerate(worlds):
            # In the two linear layouts, levels only follow each other, and have no places.
            is_placed = world.get("worldLayout") in ("Free", "GridVania")
            for order, record in enumerate(world.get("levels") or ()):
                x, y = (number(record[key]) if is_placed else 0 for key in ("worldX", "worldY"))
                box = x, y, x + number(record["pxWid"], 1), y + number(record["pxHei"], 1)
                depth = int(record.get("worldDepth") or 0) if is_placed else order
                plane = planes.setdefault((index, depth), len(planes))
                yield Room(str(record["identifier"]), str(world.get("identifier", "")), box, plane, record)

    def content(self, room: Room) -> tuple[Json, Path]:
        """The room with its layers, and the file that holds them."""
        if room.record.get("layerInstances") is not None or not (wanted := self.file_of(room)):
            return room.record, self.path
        if room not in self._contents:
            if not (path := find_file(wanted)):
                cause = f"the file of its level {room.name} isn't there"
                raise InputError(self.path, cause, f"Put it at {wanted}.")
            self._contents[room] = self._parse(read_text(path), path), path
        return self._contents[room]

    def file_of(self, room: Room) -> Path | None:
        name = room.record.get("externalRelPath")
        return self.path.parent / str(name).replace("\\", "/") if name else None

    def _touching(self, room: Room) -> Mask:
        """For each room, whether it shares more than a corner with this one."""
        (left, top, right, bottom), boxes = room.box, self._boxes
        across = np.minimum(boxes[2], right) - np.maximum(boxes[0], left)
        down = np.minimum(boxes[3], bottom) - np.maximum(boxes[1], top)
        return np.asarray((self._planes == room.plane) & (across >= 0) & (down >= 0) & (across + down > 0))

    def neighbours(self, room: Room) -> list[Room]:
        touching = (self.rooms[index] for index in np.flatnonzero(self._touching(room)))
        return [other for other in touching if other is not room]

    @cached_property
    def maps(self) -> list[list[Room]]:
        """The groups of rooms that touch, in the file's order."""
        groups, unseen = [], np.ones(len(self.rooms), bool)
        for first in range(len(self.rooms)):
            if unseen[first]:
                group, unseen[first] = [first], False
                for index in group:
                    reached = np.flatnonzero(self._touching(self.rooms[index]) & unseen)
                    unseen[reached] = False
                    group.extend(reached.tolist())
                groups.append([self.rooms[index] for index in sorted(group)])
        return groups

    @cached_property
    def names(self) -> dict[Room, str]:
        """A name that several worlds use has the world's in front."""
        uses = Counter(room.name for room in self.rooms)
        return {room: f"{room.world}/" * (uses[room.name] > 1) + room.name for room in self.rooms}

    def name_of(self, rooms: Sequence[Room]) -> str:
        return self.names[rooms[0]] + f" and {len(rooms) - 1} more" * (len(rooms) > 1)


def open_project(source: Source) -> tuple[Project, list[list[Room]]]:
    """The project that a file is or belongs to, and the file's maps."""
    if source.path.suffix.lower() != ".ldtkl":
        project = Project(source.path, source.text)
        return project, project.maps
    folder = source.path.parent if source.path.parent.name not in ("", "..") else source.path.resolve().parent
    for path in _possible_projects(folder):
        project = Project(path, read_text(path))
        for room in project.rooms:
            wanted = project.file_of(room)
            is_alike = wanted and wanted.name.lower() == source.path.name.lower()
            if wanted and is_alike and identity_of(find_file(wanted) or wanted) == identity_of(source.path):
                return project, [[room]]
    raise InputError(
        source.path,
        "no LDtk project beside its folder has this level, and only a project says what its values mean",
        f"Put the project at {folder}.ldtk, or give the project instead.",
    )


def _possible_projects(folder: Path) -> list[Path]:
    """LDtk names the folder of level files after the project, but either may have been renamed."""
    usual = (find_file(folder.parent / f"{folder.name}{suffix}") for suffix in (".ldtk", ".json"))
    others = (path for place in (folder.parent, folder) for path in sorted(place.glob("*.[lL][dD][tT][kK]")))
    return list(dict.fromkeys([*filter(None, usual), *others]))
