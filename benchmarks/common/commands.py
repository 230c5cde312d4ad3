"""Running the command line in a process of its own, and measuring that process."""

import json
import os
import subprocess
import sys
from typing import Any, NamedTuple

COMMAND = (sys.executable, "-m", "gpagents")


class Cost(NamedTuple):
    seconds: float
    """Of processor time."""
    megabytes: float
    """At the peak."""
    printed: Any


def start(*arguments: object) -> "subprocess.Popen[str]":
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def cost_of(*arguments: object) -> Cost:
    """Of a command that takes `--json`."""
    with start(*arguments, "--json") as process:
        assert process.stdout
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    if not printed:
        raise SystemExit(f"This failed: gpagents {' '.join(map(str, arguments))}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.loads(printed))
