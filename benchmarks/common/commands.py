"""Running the command line in a process of its own, and measuring that process."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any, NamedTuple

from benchmarks.common.process import in_new_process, peak_memory
from benchmarks.common.terminal import start_interruptible
from gpagents.cli import main

COMMAND = (sys.executable, "-m", "gpagents")


class Cost(NamedTuple):
    seconds: float
    """Of processor time."""
    megabytes: float
    """At the peak."""
    printed: Any


def start(*arguments: object) -> "subprocess.Popen[str]":
    command = [*COMMAND, *map(str, arguments)]
    return start_interruptible(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _measure(words: list[str]) -> Cost | None:
    sys.argv[1:] = words
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()), suppress(SystemExit):
        main()
    printed = output.getvalue()
    return Cost(sum(os.times()[:4]), peak_memory() / 2**20, json.loads(printed)) if printed else None


def cost_of(*arguments: object) -> Cost:
    """Of a command that takes `--json`, with its imports and the processes that it starts."""
    words = [*map(str, arguments), "--json"]
    if cost := in_new_process(_measure, words, imports=()):
        return cost
    raise SystemExit(f"This failed: gpagents {' '.join(words)}")
