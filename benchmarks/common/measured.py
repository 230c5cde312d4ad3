"""Run as a file, this is `gpagents`, and ends by printing its processor seconds and its peak bytes.

It imports nothing of the benchmarks, which would count too.
"""

import os
import sys
from pathlib import Path


def peak_memory() -> int:
    """This process's most resident bytes."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # There, `ru_maxrss` starts at the parent's.
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    from gpagents.cli import main

    try:
        main()
    finally:
        times = os.times()
        print(times.user + times.system + times.children_user + times.children_system, peak_memory())
