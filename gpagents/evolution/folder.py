"""The run folder: a search's settings, levels, log, champion and checkpoint, safe against being killed."""

import csv
import hashlib
import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import filelock
import numpy as np

from gpagents.errors import InputError
from gpagents.evolution.album import kept_generations
from gpagents.evolution.search import LOG_COLUMNS
from gpagents.levels.files import read_bytes, read_text, refuse_overwrite, write_file
from gpagents.levels.model import Level, Origin, Point

FORMAT = 1
SETTINGS, LEVELS, LOG, CHECKPOINT = "settings.json", "levels.npz", "log.csv", "checkpoint.json"
_OURS = (SETTINGS, CHECKPOINT, LEVELS, LOG, "champion.lisp", "champion.bas", "champion.json")
_LOCK = ".lock"
_MAX_BYTES = 2**30


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _pack_levels(levels: Sequence[Level]) -> tuple[list[dict[str, Any]], bytes]:
    """Levels as JSON values, and their grids as an archive that holds each shared grid once."""
    grids = {id(grid): grid for level in levels for grid in level.grids}
    names = {key: f"grid{index}" for index, key in enumerate(grids)}
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **{names[key]: grid for key, grid in grids.items()})
    listed = [
        {
            "game": level.game,
            "name": level.name,
            "address": level.origin.address,
            "start": level.start,
            "goal": level.goal,
            "settings": dict(level.settings),
            "grids": [names[id(grid)] for grid in level.grids],
        }
        for level in levels
    ]
    return listed, archive.getvalue()


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._champions: list[str] = []
        """Digests of the champion files that we wrote. Any other was edited, and is set aside."""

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
            RecursionError,
            zipfile.BadZipFile,
        ) as error:
            remedy = f"Restore it, or start again: gpagents evolve LEVEL --from {self.path / 'champion.*'}"
            raise InputError(self.path / name, f"is damaged or was edited ({error})", remedy) from None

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
        refuse_overwrite(self.path, force)
        listed, archive = _pack_levels(levels)
        settings = {"format": FORMAT, **record, "levels_sha256": _digest(archive), "levels": listed}
        files: dict[str, str | bytes] = {
            **extras,
            LEVELS: archive,
            SETTINGS: json.dumps(settings, indent=1) + "\n",
        }
        is_new = not self.path.exists()
        if is_new:
            draft = self.path.parent / f".{uuid4().hex}.part"
            with self._writing():
                draft.mkdir(parents=True)
                try:
                    for name, content in files.items():
                        write_file(draft / name, content)
                    draft.rename(self.path)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
        with self.locked():
            if not is_new:
                with self._writing():
                    for name in _OURS:
                        (self.path / name).unlink(missing_ok=True)
                    for kept in kept_generations(self.path):
                        kept.unlink()
                for name, content in files.items():
                    write_file(self.path / name, content)
            yield

    def read_settings(self) -> dict[str, Any]:
        if not (self.path / SETTINGS).is_file():
            raise InputError(self.path, "isn't a run folder", "Give the folder that `evolve --out` made.")
        with self.reading(SETTINGS):
            settings: dict[str, Any] = json.loads(read_text(self.path / SETTINGS))
            if settings["format"] > FORMAT:
                cause = (
                    f"this is run folder format {settings['format']}, and this gpagents reads up to {FORMAT}"
                )
                raise InputError(self.path, cause, "Upgrade gpagents.")
        return settings

    def write_settings(self, settings: Mapping[str, Any]) -> None:
        write_file(self.path / SETTINGS, json.dumps(settings, indent=1) + "\n")

    def read_levels(self, settings: Mapping[str, Any]) -> list[Level]:
        archive = read_bytes(self.path / LEVELS, _MAX_BYTES)
        with self.reading(LEVELS):
            if _digest(archive) != settings["levels_sha256"]:
                raise ValueError("its checksum differs")
            if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(archive)).infolist()) > _MAX_BYTES:
                raise ValueError("it unpacks to over 1 GB")
            grids = dict(np.load(io.BytesIO(archive), allow_pickle=False))
            if any(grid.dtype != np.uint8 or grid.ndim != 2 or not grid.size for grid in grids.values()):
                raise ValueError("it holds something other than grids")
        with self.reading(SETTINGS):
            return [
                Level(
                    str(level["game"]),
                    str(level["name"]),
                    tuple(grids[name] for name in level["grids"]),
                    Point(*map(int, level["start"])) if level["start"] else None,
                    Point(*map(int, level["goal"])) if level["goal"] else None,
                    {name: str(value) for name, value in level["settings"].items()},
                    Origin(str(level["address"])),
                )
                for level in settings["levels"]
            ]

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
        saved = {"champions": self._champions, "search": state}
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
        with self.reading(CHECKPOINT), self._writing(), (self.path / LOG).open("a+b") as log:
            search: dict[str, Any] | None = saved["search"]
            self._champions = list(saved["champions"])
            log.seek(0)
            log.truncate(sum(map(len, islice(log, 1 + search["tally"]["generation"] if search else 0))))
        return search
