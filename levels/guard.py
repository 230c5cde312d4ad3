"""The guard that decides what a command or an editor may write.

It refuses a command's own inputs, a name that belongs to another format, and anything that isn't an ordinary
file, whether or not `--force` is given. `--force` only lets it replace a file that the user named.
`gpagents.output_folder` builds on it for the folders whose files gpagents names itself.
"""

import os
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from gpagents.errors import InputError
from gpagents.levels.files import FileIdentity, files_read, identity_of


class WouldOverwrite(InputError):
    """Writing would replace something that the user may want. It goes ahead with `force`."""


class FileKind(NamedTuple):
    description: str
    """For messages, with its article."""
    suffixes: tuple[str, ...]
    """The usual one comes first. An empty one allows a name with no suffix."""


LEVEL_FILE = FileKind("a level in gpagents' own format", (".level", ""))
GIF_FILE = FileKind("a GIF", (".gif", ""))
WEB_PAGE = FileKind("a web page", (".html", ".htm"))


def check_output(
    path: Path, kind: FileKind, force: bool, inputs: Container[FileIdentity] | None = None
) -> None:
    """Raise unless a file of this kind may be written at `path`.

    By default, `inputs` are the files read so far under `noting_reads`, so call it after loading them.
    """
    if identity_of(path) in (files_read() if inputs is None else inputs):
        cause = "is an input of this command, so it can't be replaced"
        raise InputError(path, cause, "Choose another place for the output.")
    if path.suffix.lower() not in kind.suffixes:
        raise InputError(path, f"{kind.description} can't go by this name", f"End it in {kind.suffixes[0]}.")
    # Unlike those of `Path`, the tests of `os.path` don't raise on impossible names.
    if os.path.islink(path):  # noqa: PTH114
        target = Path(os.path.realpath(path))
        if target.suffix.lower() not in (*kind.suffixes, ""):
            cause = f"is a link to {target}, and {kind.description} can't go by that name"
            raise InputError(path, cause, "Choose another name, or remove the link.")
    if not os.path.exists(path):  # noqa: PTH110
        return
    if not path.is_file():
        raise InputError(path, "is a folder, a pipe or a device", "Name an ordinary file.")
    if not force:
        raise WouldOverwrite(path, "already exists", "Choose another name, or add --force to replace it.")
