"""Tiled maps, for the 2D platformer and the pathfinder. What they mean is up to `readers.maps`."""

import re
from typing import TYPE_CHECKING

from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source

if TYPE_CHECKING:
    from gpagents.levels.readers.maps.document import Document


def _documents(source: Source) -> list["Document"]:
    from gpagents.levels.readers.tiled.document import read_document

    return [read_document(source)]


def _read(source: Source) -> list[Level]:
    from gpagents.levels.readers.maps.making import paint_level

    return [paint_level(document, source) for document in _documents(source)]


def _recognises(source: Source) -> bool:
    """A tileset counts only when it is asked for by name, so that the user hears what it is."""
    telltale = r'"layers"\s*:|<map\s' if source.in_folder else r'"(layers|tilewidth)"\s*:|<(map|tileset)\s'
    return "tile" in source.text and bool(re.search(telltale, source.text))


READER = Reader(
    "Tiled (.tmx, .tmj, .json)",
    _read,
    ("*.tmx", "*.tmj"),
    _recognises,
    places_marks=True,
    documents=_documents,
)
