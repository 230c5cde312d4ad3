"""Running the command line in a process of its own, and measuring that process."""

import json
import subprocess
import sys
from typing import Any, NamedTuple

from benchmarks.common import measured
from benchmarks.common.terminal import start_interruptible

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


def cost_of(*arguments: object) -> Cost:
    """Of a command that takes `--json`."""
    command = [sys.executable, "-P", measured.__file__, *map(str, arguments), "--json"]
    printed, _, usage = (
        subprocess.run(command, capture_output=True, text=True).stdout.strip().rpartition("\n")
    )
    if not printed:
        raise SystemExit(f"This failed: gpagents {' '.join(map(str, arguments))}")
    seconds, peak = map(float, usage.split())
    return Cost(seconds, peak / 2**20, json.loads(printed))
