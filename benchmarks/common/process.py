"""Measuring in a new process, so that earlier work counts in neither its time nor its memory."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

_PACKAGE = ("gpagents.evolution.search", "gpagents.commands.convert", "gpagents.commands.program_text")


def peak_memory() -> int:
    """This process's most resident bytes."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # There, `ru_maxrss` starts at the parent's.
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _import_all(names: Sequence[str]) -> None:
    for name in names:
        import_module(name)


def in_new_process(
    function: Callable[..., Any],
    *arguments: object,
    timeout: float | None = None,
    imports: Sequence[str] = _PACKAGE,
) -> Any:
    """Call `function` in a process that has loaded `imports` and done nothing else."""
    process = ProcessPoolExecutor(1)
    try:
        process.submit(_import_all, imports).result()
        return process.submit(function, *arguments).result(timeout)
    finally:
        process.shutdown(kill_workers=True)
