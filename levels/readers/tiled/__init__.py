"""Tiled maps, for the 2D platformer and the pathfinder.

`document` reads `tiles` and `shapes`, `roles` says what their names mean, and `painting` makes the level.
"""

import re

from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source


def _read(source: Source) -> list[Level]:
    from gpagents.levels.readers.tiled.document import read_document
    from gpagents.levels.readers.tiled.painting import paint_level

    return [paint_level(read_document(source), source)]


def _recognises(source: Source) -> bool:
    """A tileset counts only when it is asked for by name, so that the user hears what it is."""
    telltale = r'"layers"\s*:|<map\s' if source.in_folder else r'"(layers|tilewidth)"\s*:|<(map|tileset)\s'
    return "tile" in source.text and bool(re.search(telltale, source.text))


READER = Reader("Tiled (.tmx, .tmj, .json)", _read, ("*.tmx", "*.tmj"), _recognises, places_marks=True)
