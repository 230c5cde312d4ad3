"""Getting a game into another process, also on a machine that doesn't have its file."""

import sys
import threading
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from gpagents.errors import InputError
from gpagents.games import choose_game, game_names, get_game, installed_names, source_of

_LOCK = threading.Lock()
_UNPACKED: dict[str, "Shipment"] = {}
_FOLDERS: dict[str, TemporaryDirectory[str]] = {}
"""Both by the game's name. A worker may outlive many versions of a user's game."""


@dataclass(frozen=True)
class Shipment:
    game: str
    source: str | None
    """What `choose_game` needs, or None for a game that exists only in the sender's memory."""
    release: str
    files: tuple[tuple[str, bytes], ...] = ()
    """A user's file, which `source` then names, and its modules, by their paths from its folder."""

    def unpack(self) -> None:
        """Make the game known in this process."""
        with _LOCK:
            if _UNPACKED.get(self.game) == self:
                return
            if (own := version("gpagents")) != self.release:
                cause = f"a worker has gpagents {own}, not {self.release}"
                raise InputError("--scheduler", cause, "Install the same version on every machine.")
            choose_game(self._write_files() if self.files else self.source or self.game)
            _UNPACKED[self.game] = self

    def _write_files(self) -> Path:
        if earlier := _FOLDERS.get(self.game):
            for name in _modules_in(Path(earlier.name).resolve()):
                del sys.modules[name]
            earlier.cleanup()
        _FOLDERS[self.game] = TemporaryDirectory(prefix="gpagents-")
        folder = Path(_FOLDERS[self.game].name)
        for name, content in self.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / str(self.source)


def _modules_in(folder: Path) -> dict[str, Path]:
    """The loaded modules that were imported from `folder`."""
    found = {}
    for name, module in list(sys.modules.items()):
        stem = folder.joinpath(*name.split("."))
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        if (
            file in (stem.parent / f"{stem.name}.py", stem / "__init__.py")
            and name.split(".")[0] != "gpagents"
        ):
            found[name] = file
    return found


def _exists_elsewhere(source: str) -> bool:
    """Whether a new process could find a game, which it can't if the running script defined it."""
    if source.startswith("gym:") and source.count(":") == 1:
        from gpagents.games.gym import gymnasium

        entry = gymnasium(source).spec(source[4:].partition("?")[0]).entry_point
        return isinstance(entry, str) and entry.startswith("gymnasium.")
    return source.startswith("gym:") or source in game_names() or source in installed_names()


def ship(game: str, with_files: bool) -> Shipment:
    """`with_files` is for workers that share no disk with us."""
    source, release = source_of(get_game(game)), version("gpagents")
    if not source.lower().endswith(".py"):
        if with_files and not _exists_elsewhere(source):
            remedy = "Put it in a file and give --game FILE.py, or name its module: gym:MODULE:ID."
            raise InputError("--scheduler", f"workers can't find {game}, which this program defined", remedy)
        return Shipment(game, source if _exists_elsewhere(source) else None, release)
    if not with_files:
        return Shipment(game, source, release)
    home = Path(source)
    paths = sorted({home, *_modules_in(home.parent).values()})
    files = tuple((path.relative_to(home.parent).as_posix(), path.read_bytes()) for path in paths)
    return Shipment(game, home.name, release, files)
