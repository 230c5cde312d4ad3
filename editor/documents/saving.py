"""The file behind something that is being edited, and the rules that keep saving from losing work."""

import os
import re
import stat
from itertools import count
from pathlib import Path

from gpagents.errors import InputError
from gpagents.levels.files import write_file
from gpagents.levels.guard import FileKind, WouldOverwrite, check_output
from gpagents.levels.names import portable_stem

__all__ = ["Home", "Stamp", "WouldOverwrite", "free_name", "stamp_of"]

Stamp = tuple[int, int] | None
"""A file's time and size, or None if it isn't there."""


def stamp_of(path: Path | None) -> Stamp:
    try:
        return (status.st_mtime_ns, status.st_size) if path and (status := path.stat()) else None
    except (OSError, ValueError):
        return None


def free_name(name: str, suffix: str) -> Path:
    """A file in the current folder that isn't there yet."""
    stem = portable_stem(re.sub(r"[^\w-]+", "-", name).strip("-")[:60]) or "untitled"
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in count(1))
    return next(path for path in names if not os.path.lexists(path))


class Home:
    """Where a document is saved: nowhere yet, or a file as it was when last read or written."""

    def __init__(self, path: Path | None, suffix: str, name: str = "") -> None:
        self.path, self.suffix = path, suffix
        self.suggestion = free_name(name, suffix) if name else None
        """What a document with a `name` and no file is called until it is saved."""
        self._seen = stamp_of(path)

    @property
    def changed_outside(self) -> bool:
        """A file that is gone doesn't count: editors replace files by renaming."""
        return stamp_of(self.path) not in (self._seen, None)

    def note_read(self) -> None:
        self._seen = stamp_of(self.path)

    def write(self, content: str, path: Path | None = None, force: bool = False) -> Path:
        """Save atomically. Another name than the file's own gets the suffix, so no other format is hit."""
        if path is None or path == self.path:
            if (path := self.path) is None:
                raise InputError("save", "there is no file for this yet", f"Name a {self.suffix} file.")
            objection = "was changed by another program" * self.changed_outside
            if stamp_of(path) and not path.stat().st_mode & stat.S_IWUSR:
                objection = "is read-only"
            if objection and not force:
                raise WouldOverwrite(path, objection, "Replace it, or use another name.")
        else:
            path = path if path.suffix.lower() == self.suffix else Path(f"{path}{self.suffix}")
            check_output(path, FileKind(f"a {self.suffix} file", (self.suffix,)), force)
        write_file(path, content)
        self.path = path
        self.note_read()
        return path
