"""MagicaVoxel `.vox` models and scenes, for the 3D platformer.

`chunks` reads the file, `scene` puts its models in place, and `building` makes the level.
"""

from gpagents.levels.model import Level
from gpagents.levels.readers import Reader, Source


def _read(source: Source) -> list[Level]:
    from gpagents.levels.readers.vox.building import build_level

    return [build_level(source)]


READER = Reader("MagicaVoxel .vox", _read, ("*.vox",), places_marks=True)
