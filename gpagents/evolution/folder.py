"""The run folder: a search's settings, levels, log, champion and checkpoint, safe against being killed."""

import csv
import hashlib
import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import filelock

from gpagents.errors import InputError
from gpagents.evolution.album import kept_generations
from gpagents.evolution.progress import LOG_COLUMNS
from gpagents.evolution.settings import BUDGETS
from gpagents.evolution.stored_levels import MAX_ARCHIVE_BYTES, pack_levels, unpack_grids, unpack_level
from gpagents.levels.files import read_bytes, read_text, refuse_overwrite, write_file
from gpagents.levels.model import Level
from gpagents.levels.names import portable_stem

FORMAT = 1
SETTINGS, LEVELS, LOG, CHECKPOINT = "settings.json", "levels.npz", "log.csv", "checkpoint.json"
_OURS = (SETTINGS, CHECKPOINT, LEVELS, LOG, "champion.lisp", "champion.bas", "champion.json")
_LOCK = ".lock"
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


class RunFolder:
    def __init__(self, path: Path, spares: Iterator[Path] | None = None) -> None:
        """With `spares`, a new run takes the first of those that is free once it starts."""
        self.path, self._spares, self._terms = path, spares, ""
        self._champions: list[str] = []
        """Digests of the champion files that we wrote. Any other was edited, and is set aside."""

    @property
    def _remedy(self) -> str:
        return f"Restore it, or start again: gpagents evolve LEVEL --from {self.path / 'champion.*'}"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "Free some space, or choose another --out."
            raise InputError(self.path, f"can't be written: {error.strerror}", remedy) from None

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

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.path / _LOCK, blocking=False)
        with self._writing():
            try:
                lock.acquire()
            except filelock.Timeout:
                remedy = "Wait for it, or choose another --out."
                raise InputError(self.path, "another run is using this folder", remedy) from None
        try:
            yield
        finally:
            lock.release()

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
        if not is_new:
            refuse_overwrite(self.path, force)
        with self.locked():
            if not is_new:
                with self._writing():
                    for path in (*(self.path / name for name in _OURS), *kept_generations(self.path)):
                        path.unlink(missing_ok=True)
                for name, content in files.items():
                    write_file(self.path / name, content)
            yield

    def _appear(self, files: Mapping[str, str | bytes]) -> bool:
        """Take the path, or else the first spare one that no other run is quicker to. False if none."""
        if self.path.exists() and not self._spares:
            return False
        draft = self.path.parent / f".{uuid4().hex}.part"
        with self._writing():
            draft.mkdir(parents=True)
            try:
                for name, content in files.items():
                    write_file(draft / name, content)
                for path in self._spares or [self.path]:
                    try:
                        self.path = draft.rename(path)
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
        if not (self.path / SETTINGS).is_file():
            raise InputError(self.path, "isn't a run folder", "Give the folder that `evolve --out` made.")
        with self.locked():
            with self.reading(SETTINGS):
                settings = json.loads(read_text(self.path / SETTINGS, _MAX_BYTES))
                if (found := settings["format"]) > FORMAT:
                    cause = f"this is run folder format {found}, and this gpagents reads up to {FORMAT}"
                    raise InputError(self.path, cause, "Upgrade gpagents.")
                self._terms = _terms_of(settings)
            with self._writing():
                for left_by_a_kill in self.path.glob(f".{'?' * 32}.part"):
                    left_by_a_kill.unlink()
            yield settings

    def write_settings(self, settings: Mapping[str, Any]) -> None:
        write_file(self.path / SETTINGS, _as_text(settings))

    def read_levels(self, settings: Mapping[str, Any]) -> list[Level]:
        archive = read_bytes(self.path / LEVELS, MAX_ARCHIVE_BYTES)
        with self.reading(LEVELS):
            if _digest(archive) != settings["levels_sha256"]:
                raise ValueError("its checksum differs")
            grids = unpack_grids(archive)
        with self.reading(SETTINGS):
            return [unpack_level(level, grids) for level in settings["levels"]]

    def save(
        self, state: Mapping[str, Any], rows: Iterable[Mapping[str, Any]], champion: str, suffix: str
    ) -> Path:
        """Extend the log, then write the checkpoint, then the champion."""
        with self._writing(), (self.path / LOG).open("a", newline="", encoding="utf-8") as log:
            writer = csv.DictWriter(log, LOG_COLUMNS, lineterminator="\n")
            if not log.tell():
                writer.writeheader()
            writer.writerows(rows)
            log.flush()
            os.fsync(log.fileno())
        path = self.path / f"champion{suffix}"
        found = read_bytes(path) if path.exists() else b""
        if found and _digest(found) not in self._champions:
            write_file(path.with_stem(f"champion.edited-{_digest(found)[:6]}"), found)
        # Both champions are noted, so that being killed between the two writes doesn't look like an edit.
        self._champions = [_digest(found), _digest(champion.encode())]
        saved = {"terms": self._terms, "champions": self._champions, "search": state}
        body = json.dumps(saved, separators=(",", ":"))
        write_file(self.path / CHECKPOINT, f'{{"sha256":"{_digest(body.encode())}","saved":{body}}}\n')
        write_file(path, champion)
        return path

    def read_checkpoint(self) -> dict[str, Any] | None:
        """The search's saved state, if it got that far. The log is cut back to match."""
        saved: dict[str, Any] = {"champions": [], "search": None}
        if (self.path / CHECKPOINT).exists():
            with self.reading(CHECKPOINT):
                stored = json.loads(read_bytes(self.path / CHECKPOINT, _MAX_BYTES))
                saved = stored["saved"]
                if _digest(json.dumps(saved, separators=(",", ":")).encode()) != stored["sha256"]:
                    raise ValueError("its checksum differs")
                if saved.get("terms", self._terms) != self._terms:
                    cause = f"was edited, but in a run only these may change: {', '.join(_FREE_TO_EDIT)}"
                    raise InputError(self.path / SETTINGS, cause, self._remedy)
        with self.reading(CHECKPOINT), self._writing(), (self.path / LOG).open("a+b") as log:
            search: dict[str, Any] | None = saved["search"]
            self._champions = list(saved["champions"])
            log.seek(0)
            log.truncate(sum(map(len, islice(log, 1 + search["tally"]["generation"] if search else 0))))
        return search
