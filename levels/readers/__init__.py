"""A module for each file format. One that defines `READER` is found by being here.

Every command loads all of them, so a reader imports its libraries only when it reads.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from gpagents.errors import Place
from gpagents.levels.files import read_text
from gpagents.levels.lines import Line, lines_of, title_length
from gpagents.levels.model import Level, Point

if TYPE_CHECKING:
    from gpagents.levels.readers.maps.document import Document
    from gpagents.levels.readers.maps.palette import Paintable

_SAMPLE = 2**16
_TEXT_SUFFIXES = (".txt", ".lvl", ".json")
"""In a folder, only these are told by their text: `lvl-1.bak` isn't one more level."""


@dataclass(frozen=True)
class Source:
    """A file to read, with what the user said about it."""

    path: Path
    game: str | None = None
    start: Point | None = None
    goal: Point | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    in_folder: bool = False
    """Whether it is one of a folder's files, and so not named by the user."""
    project_roles: Mapping[str, str] = field(default_factory=dict)
    """Roles from `gpagents.toml`, which `roles` override. They serve many maps, so a map may lack a name."""
    role_places: Mapping[str, Place] = field(default_factory=dict)
    """The line of each of those."""
    narrow: "Callable[[Source, str, str], Source] | None" = None
    find_game: "Callable[[str, Place], Paintable] | None" = None
    """A map is painted in the tiles of its game's legend."""

    def for_map(self, name: str, stated_game: str = "") -> "Source":
        """With what `gpagents.toml` says of one map of the file, given any game that the map names itself."""
        return self.narrow(self, name, stated_game) if self.narrow else self

    @cached_property
    def text(self) -> str:
        return read_text(self.path)

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.text, str(self.path))

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        return self.text[:_SAMPLE]

    @cached_property
    def _sample(self) -> str:
        lines = lines_of(self.head, str(self.path))
        return "".join("".join(line.text for line in lines[title_length(lines) :]).split())

    def share_of(self, chars: str) -> float:
        """How much of the text, title and blanks aside, is made of `chars`. It tells a grid from prose."""
        sample = self._sample
        return sum(map(sample.count, chars)) / max(1, len(sample))


@dataclass(frozen=True)
class Contents:
    """What can be picked from a file, and how to get each."""

    numbered: Sequence[Callable[[], Level]]
    """For `FILE#N`."""
    named: Sequence[tuple[str, Callable[[], Level]]]
    """For `FILE#NAME`. These may be parts of the numbered ones."""


@dataclass(frozen=True)
class Reader:
    format: str
    """Its name, for messages."""
    read: Callable[[Source], Sequence[Level]]
    """The file's levels. The loader adds their addresses and the user's settings."""
    patterns: tuple[str, ...] = ()
    """Lower-case file names, with wildcards, that are always of this format."""
    recognises: Callable[[Source], bool] | None = None
    """Whether a text file with any other name looks like this format."""
    needed_by: str = ""
    """A pattern of files that refer to this format's. In a folder with those, these aren't levels."""
    places_marks: bool = False
    """Whether `read` itself applies `source.start` and `source.goal`. If not, the loader does."""
    documents: Callable[[Source], Sequence["Document"]] | None = None
    """For a level editor's format, the file's maps before anything in them has a role."""
    contents: Callable[[Source], Contents] | None = None
    """For a format whose levels can be read one at a time, so that a fault in one doesn't stop another."""


@cache
def readers() -> tuple[Reader, ...]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return tuple(module.READER for module in modules if hasattr(module, "READER"))


def reader_by_name(path: Path) -> Reader | None:
    name = path.name.lower()
    return next((each for each in readers() if any(fnmatchcase(name, one) for one in each.patterns)), None)


def has_level_suffix(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_SUFFIXES or bool(reader_by_name(path))


def reader_for(source: Source) -> Reader | None:
    """The reader of a file, by its name or else by its text."""
    if reader := reader_by_name(source.path):
        return reader
    if source.in_folder and source.path.suffix.lower() not in _TEXT_SUFFIXES:
        return None
    return next((each for each in readers() if each.recognises and each.recognises(source)), None)
