"""From LEVEL arguments to levels: files, folders, `FILE#N`, `FILE#NAME` and built-in names."""

import logging
import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial
from itertools import filterfalse
from pathlib import Path

from gpagents.errors import InputError, Place
from gpagents.levels.builtin import builtin_games, builtin_levels
from gpagents.levels.files import REPAIRED_LEVEL, FileIdentity, identity_of, noting_reads
from gpagents.levels.guesses import name_guesses
from gpagents.levels.model import Level, Point
from gpagents.levels.options import LevelOptions, LevelSource, read_point
from gpagents.levels.picking import addressed, contents_of, is_numbers, numbered_address, picked
from gpagents.levels.project_use import Projects
from gpagents.levels.readers import (
    Contents,
    Reader,
    Source,
    has_level_suffix,
    reader_by_name,
    reader_for,
    readers,
)

_PAPERWORK = re.compile(r"(licen[cs]e|readme|copying|authors|sources|notice|changelog)\b", re.IGNORECASE)
_MOST_NAMED, _MOST_LOOKED_INTO = 10, 200

log = logging.getLogger(__name__)


def _point(cell: Sequence[int] | None, option: str) -> Point | None:
    return None if cell is None else read_point(",".join(map(str, cell)), option)


def _natural(path: Path) -> list[str | int]:
    """Sorts `lvl-2` before `lvl-10`."""
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, path.name]


class Finder:
    """Finds levels under one set of options, reading each file once however often it is picked from."""

    def __init__(self, options: LevelOptions, projects: Projects) -> None:
        self.projects = projects
        self.game = options.get("game")
        self.start = _point(options.get("start"), "--start")
        self.goal = _point(options.get("goal"), "--goal")
        self.roles = options.get("roles") or {}
        self.settings = {key.lower(): str(value) for key, value in (options.get("settings") or {}).items()}
        self.found: dict[str, Sequence[Level]] = {}
        self.contents: dict[str, Contents] = {}

    def find(self, source: LevelSource) -> Sequence[Level]:
        if isinstance(source, Level):
            return [self._adjust(source)]
        address = os.fspath(source)
        holder, _, pick = address.rpartition("#")
        # Unlike those of `Path`, the tests of `os.path` don't raise on overlong names.
        is_pick = holder and (is_numbers(pick) or os.path.exists(holder))  # noqa: PTH110
        if is_pick and not os.path.exists(address):  # noqa: PTH110
            return [read() for read in picked(self._contents(holder), holder, pick)]
        return self._all(address)

    def _contents(self, address: str) -> Contents:
        if address not in self.contents:
            source = self._source(Path(address))
            reader = reader_for(source) if os.path.isfile(address) else None  # noqa: PTH113
            if reader and reader.contents:
                contents = reader.contents(self.projects.inform(source))
                self.projects.point_out_missing_levels(source.path, lambda: dict(contents.named))
                finish = partial(self._finish, reader, source.path)
                self.contents[address] = addressed(contents, str(source.path), finish)
            else:
                self.contents[address] = contents_of(self._all(address))
        return self.contents[address]

    def _all(self, address: str) -> Sequence[Level]:
        if address not in self.found:
            self.found[address] = self._search(address)
            name_guesses(address, self.found[address])
        return self.found[address]

    def _search(self, address: str) -> Sequence[Level]:
        if os.path.isfile(address):  # noqa: PTH113
            return self._file(Path(address))
        is_folder = os.path.isdir(address)  # noqa: PTH112
        if is_folder and (levels := self._folder(Path(address))):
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
        flags = (self.game, self.start, self.goal, self.roles)
        return Source(path, *flags, in_folder, find_game=self.projects.check_game)

    def _file(self, path: Path) -> list[Level]:
        source = self._source(path)
        if not (reader := reader_for(source)):
            cause = "isn't a level in a format that gpagents reads" if path.stat().st_size else "is empty"
            raise InputError(path, cause, _formats())
        return self._read(reader, source)

    def _folder(self, folder: Path) -> list[Level]:
        """The levels in the folder's own files, or else in those of the folders directly in it."""
        with noting_reads() as used:
            levels, unread = self._files_in(folder), _subfolders(folder)
            if not levels:
                shown = list(filterfalse(_is_hidden, unread))
                levels = [level for subfolder in shown for level in self._files_in(subfolder)]
                deeper = (each for subfolder in shown for each in _subfolders(subfolder))
                unread = [*filter(_is_hidden, unread), *deeper]
        skipped = [subfolder for subfolder in unread if self._holds_levels(subfolder, used)]
        _warn_of_skipped(skipped, "this folder's levels are read only if it is named")
        return levels

    def _files_in(self, folder: Path) -> list[Level]:
        """Whatever has a level's suffix is read, or else named in a warning."""
        paths = [path for path in _listing(folder) if has_level_suffix(path) and not path.is_dir()]
        hidden, paths = list(filter(_is_hidden, paths)), list(filterfalse(_is_hidden, paths))
        superseded = {
            reader
            for reader in readers()
            if reader.needed_by and any(fnmatchcase(path.name.lower(), reader.needed_by) for path in paths)
        }
        levels, needed, unknown, paperwork = [], [], [], []
        with noting_reads() as used:
            for source in (self._source(path, in_folder=True) for path in paths):
                path = source.path
                if _PAPERWORK.fullmatch(path.stem) and not reader_by_name(path):
                    paperwork.append(path)
                elif not (reader := _reader_in_folder(source)):
                    unknown.append(path)
                elif reader in superseded and not fnmatchcase(path.name.lower(), reader.needed_by):
                    needed.append(path)
                else:
                    levels += self._read(reader, source)
        _warn_of_skipped(hidden, "a hidden file is read only if it is named")
        paperwork = list(filter(self._is_level, paperwork))
        _warn_of_skipped(paperwork, "a licence or a README is read only if it is named")
        unused = [path for path in needed if identity_of(path) not in used]
        _warn_of_skipped(unused, "no scenario or map file in the folder refers to it")
        unknown = [
            path for path in unknown if identity_of(path) not in used and not _PAPERWORK.match(path.stem)
        ]
        _warn_of_skipped(unknown, "it doesn't look like a level")
        return levels

    def _is_level(self, path: Path, only_maps: bool = False) -> bool:
        """For files that won't be read anyway, so that one that can't be looked at is no error."""
        with noting_reads() as reads, suppress(InputError):
            try:
                reader = reader_for(self._source(path, in_folder=True))
                return bool(reader and (reader.documents or not only_maps))
            finally:
                reads.clear()
        return False

    def _holds_levels(self, folder: Path, used: Container[FileIdentity]) -> bool:
        """Apart from those that other files have used. With too many files to look into, it is taken to."""
        paths = filter(has_level_suffix, _files_under(folder))
        candidates = (path for path in paths if identity_of(path) not in used and path.name != REPAIRED_LEVEL)
        return any(
            number > _MOST_LOOKED_INTO or self._is_level(path) for number, path in enumerate(candidates, 1)
        )

    def maps_under(self, folder: Path) -> Iterator[Path]:
        """The files of level editors. With too many files to look into, any other is taken for one."""
        for number, path in enumerate(filter(has_level_suffix, _files_under(folder))):
            if number > _MOST_LOOKED_INTO or self._is_level(path, only_maps=True):
                yield path

    def _read(self, reader: Reader, source: Source) -> list[Level]:
        source = self.projects.inform(source)
        found, file = reader.read(source), str(source.path)
        self.projects.point_out_missing_levels(source.path, partial(_names_in, reader, source, found))
        return [
            self._finish(reader, source.path, level, numbered_address(file, number, len(found)))
            for number, level in enumerate(found, 1)
        ]

    def _finish(self, reader: Reader, file: Path, level: Level, address: str) -> Level:
        if level.origin.interpreted:
            log.warning("%s:\n  %s", address, "\n  ".join(level.origin.notes))
        if level.origin.address != address:
            level = level.with_origin(address=address)
        marks = not reader.places_marks
        return self._adjust(self.projects.finish(level, file, marks), marks)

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


def _names_in(reader: Reader, source: Source, levels: Sequence[Level]) -> list[str]:
    """What `FILE#NAME` can pick."""
    parts = reader.contents(source).named if reader.contents else ()
    return [*(level.name for level in levels), *(name for name, _ in parts)]


def _reader_in_folder(source: Source) -> Reader | None:
    """A file that was only looked at, such as an earlier playtest's `results.json`, isn't an input."""
    with noting_reads() as reads:
        if not (reader := reader_for(source)):
            reads.clear()
    return reader


def _warn_of_skipped(paths: Sequence[Path], reason: str) -> None:
    for path in paths[:_MOST_NAMED]:
        log.warning("%s: skipped, since %s", path, reason)
    if len(paths) > _MOST_NAMED:
        log.warning("%d more are skipped for the same reason", len(paths) - _MOST_NAMED)


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".")


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        if _is_hidden(Path(parent)):
            subfolders.clear()  # Such folders as `.git` and `.venv` are huge.
        yield from (Path(parent, name) for name in names)


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in _listing(folder) if path.is_dir()]


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir(), key=_natural)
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
