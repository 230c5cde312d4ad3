"""A folder that a command fills: a run's, a playtest's or a comparison's.

One command at a time holds it. Its ledger has a digest of each file that gpagents wrote, so that any other
content is known to be the user's, and is kept as a copy before its file is replaced or removed.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

import filelock

from gpagents.errors import InputError
from gpagents.levels.files import DRAFTS, files_read, write_file, writing
from gpagents.levels.guard import FileKind, check_output
from gpagents.levels.names import valid_text

LEDGER, _LOCK = ".written.jsonl", ".lock"
_DIGESTS_KEPT = 2
"""A digest is noted before its file is written, so after a kill the file may still have the one before."""

log = logging.getLogger(__name__)


class FolderKind(NamedTuple):
    name: str
    recognise: Callable[[Path], Mapping[str, Sequence[str]] | None]
    """For a folder with no ledger, as version 0.1.0 made them: the digests of the files that are known to be
    ours, by name. None if the folder isn't of this kind."""
    may_share: bool
    """Whether `--force` may put it in a folder that holds other things."""


def digest_of(content: bytes) -> str:
    """Line ends don't count, since Git changes them on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _pending_name(name: str) -> str:
    return f"{name.removesuffix('.csv')}.pending.csv"


class OutputFolder:
    """Write to it within `with folder.opened()`. A file's name is relative to it, as in `proofs/a.bas`."""

    def __init__(self, path: Path, kind: FolderKind) -> None:
        self.path, self._kind, self._inputs = path, kind, frozenset(files_read())
        self._written: dict[str, list[str]] = {}
        self._held_elsewhere: set[str] = set()

    def _read_ledger(self) -> tuple[str | None, dict[str, list[str]]]:
        """The kind of folder that it is, if any, and the digests of our files."""
        owner, written = None, dict[str, list[str]]()
        for line in (self._content(LEDGER) or b"").splitlines():
            # A line that a kill cut short is passed over. At worst, one of our own files is kept as a copy.
            with suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"folder": str(name)}:
                        owner = name
                    case [str(name), str(digest)] if not Path(name).anchor and ".." not in Path(name).parts:
                        written.setdefault(name, []).append(digest)
        if owner is None and (known := self._kind.recognise(self.path)) is not None:
            return self._kind.name, {name: list(digests) for name, digests in known.items()}
        return owner, written

    def check(self, force: bool) -> None:
        """Raise unless the folder is new, empty or of our kind, or `force` may put us in it."""
        with writing(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise InputError(self.path, "is a file, not a folder", "Choose another --out.")
            owner, self._written = self._read_ledger()
            if owner == self._kind.name:
                return
            if owner:
                cause = f"is a {owner} folder, not a {self._kind.name} folder"
                raise InputError(self.path, cause, "Choose another --out.")
            if any(self.path.glob("[!.]*")) and not (force and self._kind.may_share):
                sharing = ", or add --force to write beside them" if self._kind.may_share else ""
                cause = f"holds other files, and isn't a {self._kind.name} folder"
                raise InputError(self.path, cause, f"Give a new or empty folder as --out{sharing}.")

    @contextmanager
    def opened(self, force: bool = False) -> Iterator[Self]:
        """Make the folder if it is new, and hold its lock."""
        self.check(force)  # A folder that is refused doesn't even get a lock file.
        lock = filelock.FileLock(self.path / _LOCK)
        with writing(self.path):
            Path(os.path.realpath(self.path)).mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except filelock.Timeout:
                remedy = "Wait for it, or choose another --out."
                raise InputError(self.path, "another run is using this folder", remedy) from None
        try:
            self.check(force)  # Another command may have written to it before we had the lock.
            self._write_ledger()
            with writing(self.path):
                for left_by_a_kill in filter(Path.is_file, self.path.glob(DRAFTS)):
                    left_by_a_kill.unlink()
            yield self
        finally:
            lock.release()

    def _write_ledger(self) -> None:
        entries = [[name, one] for name, digests in self._written.items() for one in digests[-_DIGESTS_KEPT:]]
        lines = map(json.dumps, [{"folder": self._kind.name}, *entries])
        write_file(self.path / LEDGER, "\n".join(lines) + "\n")

    def _note(self, name: str, content: bytes) -> None:
        digests, digest = self._written.setdefault(name, []), digest_of(content)
        if digests[-1:] != [digest]:
            with writing(self.path / LEDGER), (self.path / LEDGER).open("a", encoding="utf-8") as ledger:
                ledger.write(json.dumps([name, digest]) + "\n")
            digests[:] = [*digests, digest][-_DIGESTS_KEPT:]

    def _content(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.is_file() else None

    def check_file(self, name: str) -> None:
        """Raise if the guard forbids this file, as it does a link to one of the command's inputs."""
        path = self.path / name
        check_output(path, FileKind(f"our {path.name}", (path.suffix.lower(),)), True, self._inputs)

    def _keep_if_edited(self, name: str, found: bytes | None) -> None:
        if found and (digest := digest_of(found)) not in self._written.get(name, ()):
            path = self.path / name
            copy = path.with_stem(f"{path.stem}.edited-{digest[:6]}")
            while copy.exists() and copy.read_bytes() != found:
                copy = copy.with_stem(f"{copy.stem}-again")
            if not copy.exists():
                write_file(copy, found, mode_of=path)
                log.warning("%s may hold your own work, so it is kept as %s.", path, copy.name)

    def read_unedited(self, name: str) -> bytes | None:
        """A file's content, if it is there and is as we wrote it."""
        with writing(self.path / name):
            found = self._content(name)
        return found if found and digest_of(found) in self._written.get(name, ()) else None

    def accept(self, name: str) -> None:
        """Count a file as ours, because the user's edits to it have been read and carried over."""
        with writing(self.path / name):
            self._note(name, self._content(name) or b"")

    def write(self, name: str, content: str | bytes) -> Path:
        """Write a file, all or nothing."""
        with writing(self.path / name):
            self._write(name, valid_text(content).encode() if isinstance(content, str) else content)
        return self.path / name

    def _write(self, name: str, content: bytes, may_append: bool = False) -> None:
        self.check_file(name)
        path, found = self.path / name, self._content(name)
        grows = may_append and bool(found) and content.startswith(found or b"")
        if found != content and not grows:
            self._keep_if_edited(name, found)
        self._note(name, content)
        if found and grows:
            # The file stays the same one, for whoever follows it with `tail -f`.
            with path.open("ab") as file:
                file.write(content[len(found) :])
                file.flush()
                os.fsync(file.fileno())
        elif found != content:
            write_file(path, content)

    def write_table(self, name: str, text: str) -> None:
        """Write a CSV file. While a spreadsheet on Windows holds it, the table goes to `NAME.pending.csv`."""
        pending, before = _pending_name(name), list(self._written.get(name, ()))
        try:
            with writing(self.path / name):
                self._write(name, valid_text(text).encode(), may_append=True)
        except InputError as error:
            if not isinstance(error.__cause__, PermissionError):
                raise
            # However many writes fail, the file that is still there must be known as ours.
            self._written[name] = before
            self._write_ledger()
            self.write(pending, text)
            if name not in self._held_elsewhere:
                message = "%s is open in another program or is read-only. Until it is free, see %s."
                log.warning(message, self.path / name, pending)
            self._held_elsewhere.add(name)
        else:
            self._held_elsewhere.discard(name)
            self.remove(pending)

    def read_table(self, name: str) -> bytes:
        """What `write_table` last wrote, wherever that went."""
        with writing(self.path / name):
            return self._content(_pending_name(name)) or self._content(name) or b""

    def remove(self, name: str) -> None:
        path = self.path / name
        # A link stays, so that the next write goes through it.
        if name in self._written and path.is_file() and not path.is_symlink():
            with writing(path):
                self._keep_if_edited(name, self._content(name))
                path.unlink()

    def check_clear(self) -> None:
        """Raise if `clear` would remove one of the command's inputs."""
        for name in self._written:
            self.check_file(name)

    def clear(self) -> None:
        """Remove our files, to start again. Those that were edited stay as copies."""
        self.check_clear()
        for name in self._written:
            self.remove(name)
        self._written = {name: known for name, known in self._written.items() if (self.path / name).exists()}
        self._write_ledger()
