"""Runs the benchmarks named, or the ones that compare us with outside peers."""

import argparse
import logging
import platform
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

BESIDE_PEERS = ["frames", "ant", "neat"]

names = [found.name for found in iter_modules([str(Path(__file__).parent)]) if not found.ispkg]
names.remove("__main__")
parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: all, {', '.join(names)}")
chosen = parser.parse_args().names or BESIDE_PEERS
if unknown := set(chosen) - {"all", *names}:
    parser.error(f"there is no benchmark {min(unknown)}; choose from: {', '.join(names)}")

logging.getLogger("gpagents").setLevel(logging.ERROR)
print(f"Python {platform.python_version()} on {platform.platform()}")
del sys.argv[1:]
for name in names if "all" in chosen else chosen:
    module = import_module(f"benchmarks.{name}")
    print(f"\n## {name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
    module.main()
