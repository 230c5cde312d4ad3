"""A bare grid in a game's own characters: a `.level` file without its header. It needs `--game`."""

from gpagents.errors import InputError
from gpagents.levels.format import parse_level
from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source, ant


def _read(source: Source) -> list[Level]:
    if not source.game:
        raise InputError(
            source.path,
            "is a grid that could be of several games",
            "Name the game, for example with --game pathfinder.",
        )
    level = parse_level(source.text, source.path, source.game, bare=True)
    return [level.with_origin(guessed_format=f"a bare {source.game} grid")]


def _recognises(source: Source) -> bool:
    is_trail = ant.READER.recognises and ant.READER.recognises(source)
    return (
        source.share_of("#.SG") > 0.6 and "=" not in source.head.lstrip().partition("\n")[0] and not is_trail
    )


READER = Reader("bare grids", _read, recognises=_recognises)
