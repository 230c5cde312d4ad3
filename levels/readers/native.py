"""Our own `.level` files."""

import re

from gpagents.levels.format import SUFFIX, parse_level
from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source

_TELLTALE = re.compile(r"^[ \t]*(\[grid\]|format[ \t]*=[ \t]*[0-9]+)[ \t]*$", re.IGNORECASE | re.MULTILINE)


def _read(source: Source) -> list[Level]:
    return [parse_level(source.text, source.path, source.game)]


def _recognises(source: Source) -> bool:
    return bool(_TELLTALE.search(source.head))


READER = Reader(".level", _read, (f"*{SUFFIX}",), _recognises)
