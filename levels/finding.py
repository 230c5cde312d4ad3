"""From LEVEL arguments to levels: files, folders, `FILE#N` and built-in names."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from gpagents.errors import InputError, Place
from gpagents.levels.builtin import builtin_games, builtin_levels
from gpagents.levels.guesses import name_guesses
from gpagents.levels.model import Level, Point
from gpagents.levels.options import LevelOptions, LevelSource, read_point
from gpagents.levels.readers import Reader, Source, reader_for, readers

_PICK = re.compile(r"(.+)#([0-9]{1,9})(?:-([0-9]{1,9}))?", re.DOTALL)
_PAPERWORK = re.compile(r"\.|(licen[cs]e|readme|copying|authors|sources|notice|changelog)\b", re.IGNORECASE)

log = logging.getLogger(__name__)


def _point(cell: Sequence[int] | None, option: str) -> Point | None:
    return None if cell is None else read_point(",".join(map(str, cell)), option)


def _natural(path: Path) -> list[str | int]:
    """Sorts `lvl-2` before `lvl-10`."""
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, path.name]


class Finder:
    """Finds levels under one set of options, reading each file once however often it is picked from."""

    def __init__(self, options: LevelOptions) -> None:
        self.game = options.get("game")
        self.start = _point(options.get("start"), "--start")
        self.goal = _point(options.get("goal"), "--goal")
        self.roles = options.get("roles") or {}
        self.settings = {key.lower(): str(value) for key, value in (options.get("settings") or {}).items()}
        self.found: dict[str, Sequence[Level]] = {}

    def find(self, source: LevelSource) -> Sequence[Level]:
        if isinstance(source, Level):
            return [self._adjust(source)]
        address = os.fspath(source)
        pick = _PICK.fullmatch(address)
        if not pick or os.path.exists(address):  # noqa: PTH110  (Path.exists raises on overlong names)
            return self._all(address)
        levels = self._all(pick[1])
        first, last = int(pick[2]), int(pick[3] or pick[2])
        if not 1 <= first <= last <= len(levels):
            raise InputError(
                address,
                f"{pick[1]} holds {len(levels)} level{'s' * (len(levels) > 1)}, counted from 1",
                f"Pick from #1 to #{len(levels)}.",
            )
        return levels[first - 1 : last]

    def _all(self, address: str) -> Sequence[Level]:
        if address not in self.found:
            self.found[address] = self._search(address)
            name_guesses(address, self.found[address])
        return self.found[address]

    def _search(self, address: str) -> Sequence[Level]:
        if os.path.isfile(address):  # noqa: PTH113
            return self._file(Path(address))
        is_folder = os.path.isdir(address)  # noqa: PTH112
        if is_folder and (levels := self._folder(Path(address)) or self._subfolders(Path(address))):
            return levels
        game, _, name = address.replace("\\", "/").partition("/")
        if game.lower() in builtin_games():
            return [self._adjust(level) for level in builtin_levels(game.lower(), name)]
        if is_folder:
            raise InputError(address, "holds no level files", _formats())
        if os.path.exists(address):  # noqa: PTH110
            return self._file(Path(address))  # It is a pipe or a device, and reading it says so.
        raise InputError(address or "LEVEL", "isn't a file, a folder or a built-in level", _nearest(address))

    def _source(self, path: Path, in_folder: bool = False) -> Source:
        return Source(path, self.game, self.start, self.goal, self.roles, in_folder)

    def _file(self, path: Path) -> list[Level]:
        source = self._source(path)
        if not (reader := reader_for(source)):
            cause = "isn't a level in a format that gpagents reads" if path.stat().st_size else "is empty"
            raise InputError(path, cause, _formats())
        return self._read(reader, source)

    def _folder(self, folder: Path) -> list[Level]:
        paths = [path for path in _listing(folder) if path.is_file()]
        superseded = {
            reader
            for reader in readers()
            if reader.needed_by and any(fnmatchcase(path.name.lower(), reader.needed_by) for path in paths)
        }
        levels = []
        for source in (self._source(path, in_folder=True) for path in paths):
            reader = reader_for(source)
            if reader and reader not in superseded:
                levels += self._read(reader, source)
            elif not reader and source.path.suffix.lower() == ".txt":
                log.warning("%s: skipped, since it doesn't look like a level", source.path)
        return levels

    def _subfolders(self, folder: Path) -> list[Level]:
        return [level for path in _listing(folder) if path.is_dir() for level in self._folder(path)]

    def _read(self, reader: Reader, source: Source) -> list[Level]:
        levels = []
        found, file = reader.read(source), str(source.path)
        for number, level in enumerate(found, 1):
            address = f"{file}#{number}" if len(found) > 1 else file
            if level.origin.interpreted:
                log.warning("%s:\n  %s", address, "\n  ".join(level.origin.notes))
            if level.origin.address != address:
                level = level.with_origin(address=address)
            levels.append(self._adjust(level, marks=not reader.places_marks))
        return levels

    def _adjust(self, level: Level, marks: bool = True) -> Level:
        """The level with the user's options laid over it."""
        if marks and (self.start or self.goal):
            level = replace(level, start=self.start or level.start, goal=self.goal or level.goal)
        if self.settings:
            places = {**level.origin.setting_places, **dict.fromkeys(self.settings, Place("--set"))}
            level = replace(level, settings={**level.settings, **self.settings}).with_origin(
                setting_places=places
            )
        return level


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted((path for path in folder.iterdir() if not _PAPERWORK.match(path.name)), key=_natural)
    except OSError as error:
        raise InputError(folder, f"can't be read: {error.strerror}", "Check its rights.") from None


def _formats() -> str:
    return f"These formats are read: {', '.join(sorted(reader.format for reader in readers()))}."


def _nearest(address: str) -> str:
    known = [level.label for game in builtin_games() for level in builtin_levels(game)]
    known += [f"{game}/" for game in builtin_games()]
    if nearest := get_close_matches(address[:100], known, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return "Check the path. `gpagents levels` lists the built-in levels."
