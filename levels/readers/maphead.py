"""`MAPHEAD` is the index of a `GAMEMAPS` file, so naming either of the pair gives the same levels."""

from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source, gamemaps


def read(source: Source) -> list[Level]:
    return gamemaps.read(Source(gamemaps.partner_of(source.path, "gamemaps")))


READER = Reader("Wolfenstein MAPHEAD", read, patterns=("maphead.*",), needed_by="gamemaps.*")
