"""The run folder: a search's settings, levels, log, champion and checkpoint, safe against being killed."""

import hashlib
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from gpagents.agents import Agent, parse_agent
from gpagents.errors import InputError
from gpagents.evolution.settings import BUDGETS
from gpagents.games.contract import Game
from gpagents.levels.files import draft_beside, read_bytes, read_text, writing
from gpagents.levels.guard import WouldOverwrite
from gpagents.levels.model import Level
from gpagents.levels.names import portable_stem
from gpagents.output_folder import LEDGER, FolderKind, OutputFolder, digest_of
from gpagents.shell import command_text
from gpagents.training.generation_files import kept_generations
from gpagents.training.migration import from_format_1, level_from_format_1
from gpagents.training.run_log import LOG, RunLog, has_only_our_columns
from gpagents.training.stored_levels import MAX_ARCHIVE_BYTES, pack_levels, unpack_grids, unpack_level

FORMAT = 2
SETTINGS, LEVELS, CHECKPOINT = "settings.json", "levels.npz", "checkpoint.json"
_CHAMPIONS = ("champion.lisp", "champion.bas", "champion.json")
_ANCESTORS = ("ancestor.lisp", "ancestor.bas", "ancestor.json")
_MAX_BYTES = 2**30
_FREE_TO_EDIT = (*BUDGETS, "keep_going", "keep_generations", "simplify")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _as_text(settings: Mapping[str, Any]) -> str:
    return json.dumps(settings, indent=1) + "\n"


def _terms_of(record: Mapping[str, Any]) -> str:
    """A digest of all in `settings.json` that a checkpoint depends on."""
    settings = {name: value for name, value in record["settings"].items() if name not in _FREE_TO_EDIT}
    terms = [settings, *(record[name] for name in ("training_levels", "levels", "ancestor"))]
    return _digest(json.dumps(terms, sort_keys=True).encode())


def free_folders(name: str) -> Iterator[Path]:
    """Paths under `runs/` that aren't taken."""
    stem = portable_stem(re.sub(r"[^\w.]+", "-", name).strip("-.")[:60].lower()) or "run"
    paths = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return (path for path in paths if not path.exists())


def _recognise(folder: Path) -> dict[str, list[str]] | None:
    """A run folder with no ledger has the digests of its champion in its checkpoint."""
    settings, log = folder / SETTINGS, folder / LOG
    if not (
        settings.is_file() and ((folder / LEVELS).is_file() or b"levels_sha256" in settings.read_bytes())
    ):
        return None
    ours = [settings, folder / LEVELS, folder / CHECKPOINT, *kept_generations(folder)]
    if log.is_file() and has_only_our_columns(log.read_bytes()):
        ours.append(log)
    known = {
        path.relative_to(folder).as_posix(): [digest_of(path.read_bytes())] for path in ours if path.is_file()
    }
    champions: list[str] = []
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        champions = list(map(str, json.loads((folder / CHECKPOINT).read_bytes())["saved"]["champions"]))
    return known | {name: champions for name in _CHAMPIONS if (folder / name).is_file()}


RUN_FOLDER = FolderKind("run", _recognise, may_share=False)


class RunFolder:
    def __init__(self, path: Path, spares: Iterator[Path] | None = None) -> None:
        """With `spares`, a new run takes the first of those that is free once it starts."""
        self.files, self._spares, self._terms = OutputFolder(path, RUN_FOLDER), spares, ""
        self.log = RunLog()

    @property
    def path(self) -> Path:
        return self.files.path

    @property
    def _remedy(self) -> str:
        words = ["gpagents", "evolve", "LEVEL"]
        if champions := [path for path in self.path.glob("champion.*") if path.stem == "champion"]:
            words += ["--from", str(min(champions))]
        return f"Restore it, or start again: {command_text(words)}"

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Turns whatever is wrong with a stored file's contents into a message about that file."""
        try:
            yield
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RuntimeError,
            EOFError,
            MemoryError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise InputError(self.path / name, f"is damaged or was edited ({error})", self._remedy) from None

    def check(self, force: bool) -> None:
        """Raise unless a new run may start here. `force` replaces an earlier run, and nothing else."""
        self.files.check(force)
        if (self.path / SETTINGS).exists() and not force:
            remedy = "Go on with `gpagents resume`, choose another --out, or add --force to replace it."
            raise WouldOverwrite(self.path, "already exists, and holds a run", remedy)
        self.files.check_clear()
        for name in (SETTINGS, LEVELS, LOG, CHECKPOINT, *_CHAMPIONS, *_ANCESTORS):
            self.files.check_file(name)

    @contextmanager
    def create(
        self, record: Mapping[str, Any], levels: Sequence[Level], extras: Mapping[str, str], force: bool
    ) -> Iterator[None]:
        """Make the folder and hold its lock. A new folder appears whole, so any folder can be resumed."""
        listed, archive = pack_levels(levels)
        settings = {"format": FORMAT, **record, "levels_sha256": _digest(archive), "levels": listed}
        files: dict[str, str | bytes] = {**extras, LEVELS: archive, SETTINGS: _as_text(settings)}
        self._terms = _terms_of(settings)
        is_new = self._appear(files)
        with self.files.opened():
            if not is_new:
                self.check(force)
                self.files.clear()
                for name, content in files.items():
                    self.files.write(name, content)
            yield

    def _appear(self, files: Mapping[str, str | bytes]) -> bool:
        """Take the path, or else the first spare one that no other run is quicker to. False if none."""
        if (self.path.exists() or self.path.is_symlink()) and not self._spares:
            return False
        draft = draft_beside(self.path)
        with writing(self.path):
            try:
                with OutputFolder(draft, RUN_FOLDER).opened() as drafted:
                    for name, content in files.items():
                        drafted.write(name, content)
                for path in self._spares or [self.path]:
                    try:
                        self.files.path = draft.rename(path)
                        return True
                    except OSError:
                        if not path.exists():
                            raise
            except InputError as error:
                raise InputError(self.path, error.cause, error.remedy) from None
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return False

    @contextmanager
    def reopen(self) -> Iterator[dict[str, Any]]:
        """Hold an earlier run's lock, and give its `settings.json`."""
        with writing(self.path):
            is_run = (self.path / SETTINGS).is_file() and (
                (self.path / LEDGER).is_file() or _recognise(self.path) is not None
            )
        if not is_run:
            raise InputError(self.path, "isn't a run folder", "Give the folder that `evolve --out` made.")
        with self.files.opened():
            with self.reading(SETTINGS):
                settings = json.loads(read_text(self.path / SETTINGS, _MAX_BYTES))
                if (found := settings["format"]) > FORMAT:
                    cause = f"this is run folder format {found}, and this gpagents reads up to {FORMAT}"
                    raise InputError(self.path, cause, "Upgrade gpagents.")
                self._terms = _terms_of(settings)
            yield settings

    def write_settings(self, settings: Mapping[str, Any]) -> None:
        """`settings` come from `reopen`, so they hold whatever the user changed in the file."""
        self.files.accept(SETTINGS)
        self.files.write(SETTINGS, _as_text(settings))

    def read_levels(self, settings: Mapping[str, Any]) -> list[Level]:
        archive = read_bytes(self.path / LEVELS, MAX_ARCHIVE_BYTES)
        with self.reading(LEVELS):
            if _digest(archive) != settings["levels_sha256"]:
                raise ValueError("its checksum differs")
            grids = unpack_grids(archive)
        with self.reading(SETTINGS):
            levels = [unpack_level(level, grids) for level in settings["levels"]]
            if settings["format"] == 1:
                return [level_from_format_1(level, settings["settings"]) for level in levels]
            return levels

    def save(
        self, state: Mapping[str, Any], rows: Iterable[Mapping[str, Any]], champion: str, suffix: str
    ) -> Path:
        """Extend the log, then write the checkpoint, then the champion."""
        self.log.extend(self.files, rows)
        body = json.dumps({"format": FORMAT, "terms": self._terms, "search": state}, separators=(",", ":"))
        self.files.write(CHECKPOINT, f'{{"sha256":"{_digest(body.encode())}","saved":{body}}}\n')
        path = self.files.write(f"champion{suffix}", champion)
        for other in set(_CHAMPIONS) - {path.name}:  # A user's method may mix kinds of agent.
            self.files.remove(other)
        return path

    def saved_champion(self, game: Game) -> Agent | None:
        """The champion that a run last wrote, unless it was edited since."""
        for name in _CHAMPIONS:
            if content := self.files.read_unedited(name):
                return parse_agent(
                    "\n".join(content.decode().splitlines()), Path(name).suffix, game, self.path / name
                )
        return None

    def read_checkpoint(self, settings: Mapping[str, Any]) -> dict[str, Any] | None:
        """The search's saved state, if it got that far. The log goes on from there."""
        saved: dict[str, Any] = {"search": None}
        if (self.path / CHECKPOINT).exists():
            with self.reading(CHECKPOINT):
                stored = json.loads(read_bytes(self.path / CHECKPOINT, _MAX_BYTES))
                saved = stored["saved"]
                if _digest(json.dumps(saved, separators=(",", ":")).encode()) != stored["sha256"]:
                    raise ValueError("its checksum differs")
                if saved["terms"] != self._terms:
                    cause = f"was edited, but in a run only these may change: {', '.join(_FREE_TO_EDIT)}"
                    raise InputError(self.path / SETTINGS, cause, self._remedy)
        with self.reading(CHECKPOINT):
            search: dict[str, Any] | None = saved["search"]
            if search and "format" not in saved:
                search = from_format_1(search, settings["settings"], settings["levels"][0]["game"])
            self.log = RunLog()
            self.log.load(self.files, search["tally"]["generation"] if search else 0)
        return search
