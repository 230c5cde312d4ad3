"""The command line: argument parsing and printing. Each module here adds its commands to `app`.

Commands import the rest of the package only when they run, so that `--help` is quick.
"""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from gpagents.cli import status
from gpagents.cli.app import app
from gpagents.errors import InputError

BAD_INPUT = 2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def add_commands() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # Loading Numba makes so many lasting objects that scanning them is a third of a short run.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    # A name that the terminal's encoding lacks is shown with escapes.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    add_commands()
    try:
        with status.shown():
            app(arguments, prog_name="gpagents")
    except InputError as error:
        _refuse(error)
    except OSError as error:
        cause = error.strerror or str(error)
        _refuse(
            InputError(error.filename or "gpagents", cause, "Check the path, its rights and the free space.")
        )
    except MemoryError:
        _refuse(
            InputError("gpagents", "memory ran out", "Use fewer or smaller levels, or a smaller population.")
        )


def _refuse(error: InputError) -> None:
    print(error, file=sys.stderr)
    sys.exit(BAD_INPUT)
