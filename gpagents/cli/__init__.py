"""The command line: argument parsing and printing. Each module here adds its commands to `app`.

Commands import the rest of the package only when they run, so that `--help` is quick.
"""

import logging
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from gpagents.cli.app import app
from gpagents.errors import InputError

BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    logging.basicConfig(format="%(message)s")
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(arguments, prog_name="gpagents")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
