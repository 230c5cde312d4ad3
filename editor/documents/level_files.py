"""The files that a level was read from, so that it can be read again when one of them changes."""

import os
from pathlib import Path

from gpagents.editor.documents.saving import Stamp, stamp_of
from gpagents.levels.files import noting_reads
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions
from gpagents.levels.project import PROJECT_FILE
from gpagents.loading import load_level


class LevelFiles:
    """A map, its tilesets and the like, and every place where a project file would count for it."""

    def __init__(self, address: str, options: LevelOptions) -> None:
        """`address` is a LEVEL argument."""
        self.address, self._options = address, options
        holder = address.rpartition("#")[0]
        self.file = file = Path(holder if holder and not os.path.lexists(address) else address)
        folders = Path(os.path.realpath(file.parent), file.name).parents
        places = [file, *(folder / PROJECT_FILE for folder in folders)]
        self._stamps = self._glimpsed = {path: stamp_of(path) for path in places}

    def read(self) -> Level:
        """After a failure too, only a further change counts."""
        stamps = self._now()
        with noting_reads() as reads:
            try:
                return load_level(self.address, **self._options)
            finally:
                self._stamps = {path: stamp_of(path) for path in reads.values()} | stamps

    def changed(self) -> bool:
        """True once the files differ from those that were read, and have rested since the last call.

        An editor may take a moment to write them, or replace one by removing it first.
        """
        before, self._glimpsed = self._glimpsed, self._now()
        return self._stamps != self._glimpsed == before

    def _now(self) -> dict[Path, Stamp]:
        return {path: stamp_of(path) for path in self._stamps}
