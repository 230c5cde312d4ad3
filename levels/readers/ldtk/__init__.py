"""LDtk projects and their level files. What they mean is up to `readers.maps`.

`project` finds which levels touch, `layers` makes a map of them, and `surroundings` settles what is beyond.
"""

from typing import TYPE_CHECKING

from gpagents.levels.model import Level
from gpagents.levels.readers import Contents, Reader, Source

if TYPE_CHECKING:
    from gpagents.levels.readers.ldtk.reading import LdtkFile
    from gpagents.levels.readers.maps.document import Document


def _open(source: Source) -> "LdtkFile":
    from gpagents.levels.readers.ldtk.reading import LdtkFile

    return LdtkFile(source)


def _read(source: Source) -> list[Level]:
    return _open(source).levels()


def _contents(source: Source) -> Contents:
    return _open(source).contents()


def _documents(source: Source) -> list["Document"]:
    return _open(source).documents()


def _recognises(source: Source) -> bool:
    return '"jsonVersion"' in source.head and '"defs"' in source.text


READER = Reader(
    "LDtk (.ldtk, .ldtkl)",
    _read,
    ("*.ldtk", "*.ldtkl"),
    _recognises,
    needed_by="*.ldtk",
    places_marks=True,
    contents=_contents,
    documents=_documents,
)
