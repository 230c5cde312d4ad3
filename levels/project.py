"""`gpagents.toml`, the project file: the game, roles, settings, marks and limits for a folder's levels."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.files import find_file
from gpagents.levels.limits import LIMITS, Limits, read_limits
from gpagents.levels.model import Box, Point
from gpagents.levels.names import valid_text
from gpagents.levels.options import read_point
from gpagents.levels.required import REQUIRED_KEY, read_places
from gpagents.levels.toml_files import TomlFile, as_table, as_text, plain_key, read_toml

if TYPE_CHECKING:
    from gpagents.levels.readers.maps.palette import Paintable

PROJECT_FILE = "gpagents.toml"

_SHARED_KEYS = ("game", "roles", "settings", "limits", "levels")
_LEVEL_KEYS = ("game", "roles", "settings", "limits", "start", "goal", REQUIRED_KEY)
_EXAMPLES = '`game = "platformer2d"`, `"Lava" = "hazard"` and `start = [3, 12]`'

Keys = tuple[str, ...]
CheckGame = Callable[[str, Place], "Paintable"]


class Entry(NamedTuple):
    """A line of `[roles]` or `[settings]`."""

    name: str
    value: str
    place: Place


@dataclass(frozen=True)
class Section:
    """What the file says of all levels, or of one."""

    place: Place
    heading: str = ""
    game: str | None = None
    start: Point | None = None
    goal: Point | None = None
    roles: Mapping[str, Entry] = field(default_factory=dict)
    """By names in lower case."""
    settings: Mapping[str, Entry] = field(default_factory=dict)
    limits: Limits = field(default_factory=dict)
    required_places: tuple[Box, ...] = ()
    required_line: Place | None = None


@dataclass(frozen=True)
class Project:
    path: Path
    shared: Section
    levels: Mapping[str, Section]
    """By `level_key`."""

    def address_of(self, file: Path) -> str:
        """What a level's file is called here."""
        return address_in(self.path.parent, file)

    def own_sections(self, file: Path, name: str = "") -> list[Section]:
        """The file's section, then that of the level called `name` in it."""
        address = self.address_of(file)
        keys = map(level_key, [address, f"{address}#{name}"] if name else [address])
        return [self.levels[key] for key in keys if key in self.levels]


def address_in(folder: Path, file: Path) -> str:
    return valid_text(Path(os.path.relpath(file.parent.resolve(), folder.resolve()), file.name).as_posix())


def level_key(address: str) -> str:
    """The same however the path is spelt, since one project is used on Windows and elsewhere."""
    return re.sub(r"\s*#\s*", "#", address.strip().replace("\\", "/").removeprefix("./").casefold())


def find_project(folder: Path) -> Path | None:
    """The nearest project file in this folder or above it."""
    real = folder.resolve()
    found = next(filter(None, (find_file(each / PROJECT_FILE) for each in (real, *real.parents))), None)
    # The file may lie outside the working folder, and that folder may have been deleted.
    with suppress(ValueError, FileNotFoundError):
        return found and found.relative_to(Path().resolve())
    return found


def read_project(path: Path, check_game: CheckGame) -> Project:
    """`check_game` raises for a name that isn't a game's. It must not run code that the name points to."""
    reading = _Reading(read_toml(path, _EXAMPLES), check_game)
    parts = reading.parts((), reading.file.values, _SHARED_KEYS)
    levels = {
        key: reading.section(keys, reading.parts(keys, table, _LEVEL_KEYS))
        for key, keys, table in reading.items(*parts.get("levels", ((), {})), level_key)
    }
    return Project(path, reading.section((), parts), levels)


@dataclass(frozen=True)
class _Reading:
    file: TomlFile
    check_game: CheckGame

    def items(
        self, keys: Keys, table: object, plain: Callable[[str], str]
    ) -> Iterator[tuple[str, Keys, Any]]:
        """Each of a table's keys in its plain form, with its whole path as spelt, and its value."""
        seen: dict[str, Place] = {}
        for name, value in as_table(table, self.file.place(*keys)).items():
            key, place = plain(name), self.file.place(*keys, name)
            if key in seen:
                cause = f"`{name[:60]}` is already given on line {seen[key].line}"
                raise InputError(place, cause, "Keep one of them. Letter case doesn't count.")
            seen[key] = place
            yield key, (*keys, name), value

    def parts(self, keys: Keys, table: object, known: Sequence[str]) -> dict[str, tuple[Keys, Any]]:
        parts = {key: (path, value) for key, path, value in self.items(keys, table, plain_key)}
        for key, (path, value) in parts.items():
            if key in known:
                continue
            remedy = suggest(key, known)
            if key in _LEVEL_KEYS:
                remedy = 'Put it under a heading such as [levels."cave.tmx"].'
            elif key in LIMITS:
                remedy = f"Write it as limits.{key}." if keys else "Put it under the heading [limits]."
            elif keys and isinstance(value, dict):
                remedy += f' A name with a dot goes in quotes: [levels."{".".join(path[1:])}"].'
            elif not isinstance(value, dict):
                remedy += " Roles go under [roles], and physics under [settings]."
            raise InputError(self.file.place(*path), f"`{path[-1][:60]}` has no meaning here", remedy)
        return parts

    def section(self, keys: Keys, parts: Mapping[str, tuple[Keys, Any]]) -> Section:
        return Section(
            self.file.place(*keys),
            keys[-1] if keys else "",
            game=self._game(*parts["game"]) if "game" in parts else None,
            start=self._point(*parts["start"]) if "start" in parts else None,
            goal=self._point(*parts["goal"]) if "goal" in parts else None,
            roles=self._entries(*parts.get("roles", ((), {})), str.casefold),
            settings=self._entries(*parts.get("settings", ((), {})), plain_key),
            limits=self._limits(*parts.get("limits", ((), {}))),
            required_places=self._places(*parts[REQUIRED_KEY]) if REQUIRED_KEY in parts else (),
            required_line=self.file.place(*parts[REQUIRED_KEY][0]) if REQUIRED_KEY in parts else None,
        )

    def _limits(self, keys: Keys, table: object) -> Limits:
        entries = self.items(keys, table, plain_key)
        return read_limits({path[-1]: (value, self.file.place(*path)) for _, path, value in entries})

    def _places(self, keys: Keys, value: object) -> tuple[Box, ...]:
        return read_places(value, self.file.place(*keys))

    def _game(self, keys: Keys, value: object) -> str:
        game, place = as_text(value).strip().lower(), self.file.place(*keys)
        if not re.fullmatch(r"[\w-]+", game):
            remedy = "Give a game's name here. A path to code is taken only from --game."
            raise InputError(place, f"`{game[:60]}` isn't the name of a game", remedy)
        self.check_game(game, place)
        return game

    def _point(self, keys: Keys, value: object) -> Point:
        parts = value if isinstance(value, list) else [value]
        return read_point(",".join(map(as_text, parts)), self.file.place(*keys))

    def _entries(self, keys: Keys, table: object, plain: Callable[[str], str]) -> dict[str, Entry]:
        entries = {}
        for key, path, value in self.items(keys, table, plain):
            place = self.file.place(*path)
            if isinstance(value, dict | list):
                remedy = "Give it one word or number, and put a name with a dot in quotes."
                raise InputError(place, f"`{path[-1][:60]}` has a table or a list as its value", remedy)
            entries[key] = Entry(path[-1], as_text(value).strip(), place)
        return entries
