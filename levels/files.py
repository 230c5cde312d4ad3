"""Reading and writing users' files, for every format in the package."""

import os
from pathlib import Path
from uuid import uuid4

import charset_normalizer

from gpagents.errors import InputError

MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise InputError(path, f"can't be read: {error.strerror}", "Check the path and its rights.") from None
    if len(raw) > limit:
        raise InputError(path, f"is over the limit of {limit / 2**20:g} MB", "Use a smaller file.")
    return raw


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    # Grids of punctuation look like noise to the library, so its threshold for noise is lifted.
    match = charset_normalizer.from_bytes(
        read_bytes(path, limit), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf")
    ).best()
    if match is None:
        raise InputError(path, "isn't a text file", "Save it as UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: Path, content: str | bytes) -> None:
    """Write all or nothing: a crash or a full disk leaves the earlier file as it was."""
    draft = path.parent / f".{uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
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
