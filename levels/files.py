"""Reading and writing users' files, for every format in the package."""

import os
import stat
from pathlib import Path
from uuid import uuid4

import charset_normalizer

from gpagents.errors import InputError

MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe can wait for ever, and a device may have no end.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "is a folder, a pipe or a device", "Give an ordinary file.")
        if status.st_size > limit:
            raise InputError(path, f"is over the limit of {limit / 2**20:g} MB", "Use a smaller file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"can't be read: {error.strerror}", "Check the path and its rights.") from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    # Grids look like noise to the library, which then takes their UTF-8 for Windows-1252. Shown just one
    # byte, it finds no noise, and so chooses the first encoding that can decode the whole file.
    match = charset_normalizer.from_bytes(
        read_bytes(path, limit),
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(path, "isn't a text file", "Save it as UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def find_file(path: Path) -> Path | None:
    """A file that another one names. As on Windows, where many are made, its name's case needn't match."""
    # Unlike those of `Path`, these tests don't raise on impossible names.
    if os.path.isfile(path):  # noqa: PTH113
        return path
    if not os.path.isdir(path.parent):  # noqa: PTH112
        return None
    alike = (other for other in path.parent.glob("*") if other.name.lower() == path.name.lower())
    return min(filter(Path.is_file, alike), default=None)


def write_file(path: Path, content: str | bytes) -> None:
    """Write all or nothing: a crash or a full disk leaves the earlier file as it was."""
    draft = path.parent / f".{uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            path, f"can't be written: {error.strerror}", "Free some space, or choose another place."
        ) from None


def refuse_overwrite(path: Path, force: bool) -> None:
    """Stop unless `path` is new, is an empty folder, or the user asked to replace it."""
    if not force and path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(path, "already exists", "Choose another name, or add --force to replace it.")
