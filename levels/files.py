"""Reading and writing users' files, for every format in the package."""

import os
import shutil
import stat
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from uuid import uuid4

import charset_normalizer

from gpagents.errors import InputError
from gpagents.levels.names import valid_text

MAX_FILE_BYTES = 64 * 2**20
DRAFTS = f".{'[0-9a-f]' * 32}.part"
"""The pattern of the names that `draft_beside` gives."""
REPAIRED_LEVEL = "suggested-repair.level"
"""What a playtest calls the level that it writes beside a repair's proof."""

FileIdentity = tuple[int, int] | str | None
_reads: ContextVar[dict[FileIdentity, Path] | None] = ContextVar("reads", default=None)


def identity_of(path: Path) -> FileIdentity:
    """The same for every link to a file and every spelling of its path. None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Some network drives don't number their files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


@contextmanager
def noting_reads() -> Iterator[dict[FileIdentity, Path]]:
    """Collect the files that are read. Around a command, these are the inputs that the guard protects.

    What it holds at the end also counts in an enclosing block.
    """
    outer, reads = _reads.get(), dict[FileIdentity, Path]()
    token = _reads.set(reads)
    try:
        yield reads
    finally:
        _reads.reset(token)
        if outer is not None:
            outer |= reads


def files_read() -> Set[FileIdentity]:
    return (_reads.get() or {}).keys()


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe can wait for ever, and a device may have no end.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "is a folder, a pipe or a device", "Give an ordinary file.")
        if status.st_size > limit:
            raise InputError(path, f"is over the limit of {limit / 2**20:g} MB", "Use a smaller file.")
        if (reads := _reads.get()) is not None and (identity := identity_of(path)):
            reads[identity] = path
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


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's errors into a message about `path`."""
    try:
        yield
    except OSError as error:
        remedy = (
            "Check its rights and close any program that has it open, or choose another place."
            if isinstance(error, PermissionError)
            else "Free some space, or choose another place."
        )
        raise InputError(path, f"can't be written: {error.strerror}", remedy) from error


def draft_beside(path: Path) -> Path:
    return path.parent / f".{uuid4().hex}.part"


def write_file(path: Path, content: str | bytes, mode_of: Path | None = None) -> None:
    """Write all or nothing: a crash or a full disk leaves the earlier file as it was.

    A link is written through, and a file keeps its mode or takes that of `mode_of`. Whether the file may be
    written at all is for `guard.check_output` to say.
    """
    with writing(path):
        target = Path(os.path.realpath(path))
        draft = draft_beside(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                # A new file has no mode to keep, and some drives have no modes.
                with suppress(FileNotFoundError, PermissionError):
                    shutil.copymode(mode_of or target, draft)
                file.write(valid_text(content).encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
