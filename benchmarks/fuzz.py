"""Feed damaged files to every reader and parser. Each must give a result or an `InputError`, and quickly.

`python -m benchmarks.fuzz --inputs 1000000` is the full run. Atheris keeps the inputs that reach new code,
and goes on from those. What loads is also saved, read back, and played with bounds checks on. Finds are saved
as files. Linux only.
"""

import argparse
import gc
import logging
import math
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zlib
from collections.abc import MutableSequence, Sequence
from pathlib import Path
from random import Random
from types import FunctionType

import numba

from benchmarks.common.damage import damage, edit_json
from benchmarks.common.targets import Target, targets
from gpagents.errors import InputError

SECONDS_AN_INPUT = 30
"""Of CPU time. It leaves room for a damaged file to name a game that has yet to be compiled."""
MOST_GROWTH = 6000
"""In bytes. Large inputs are the business of `benchmarks.limits`."""
ACCEPTED, REFUSED, FAULTS, SECONDS, SLOWEST = range(5)

_PARSING = ("syntax", "parser", "resolver", "scope", "shapes", "mistakes")
_WATCHED = (
    "gpagents.levels",
    "gpagents.networks.storage",
    *(f"gpagents.languages.{name}" for name in _PARSING),
)
"""The modules whose branches guide the search. Numba couldn't compile instrumented code."""


class _Session:
    """One target's share of the inputs. It runs in a process of its own, which a hang or a crash ends."""

    def __init__(self, name: str, target: Target, finds: Path) -> None:
        self.name, self.target, self.finds = name, target, finds
        self.clean = target.path.read_bytes()
        self.tally: MutableSequence[float] = multiprocessing.RawArray("d", 5)
        self.seen: set[tuple[str, int | None]] = set()

    def mutate(self, data: bytes, most: int, seed: int) -> bytes:
        """What Atheris has kept is mostly broken already, so half of the inputs start from the clean one."""
        import atheris

        random = Random(seed)
        if random.random() < 0.5:
            is_json = self.clean.startswith(b"{") and random.random() < 0.7
            data = (edit_json if is_json else damage)(self.clean, random)
            if random.random() < 0.8:
                return data[:most]
        return (atheris.Mutate(data, most) if random.random() < 0.4 else damage(data, random))[:most]

    def attempt(self, data: bytes) -> None:
        self.target.path.write_bytes(data)
        began = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, SECONDS_AN_INPUT)
        try:
            self.target.trial(Random(zlib.crc32(data)))
            self.tally[ACCEPTED] += 1
        except InputError as error:
            self.tally[REFUSED] += 1
            if not (str(error) and error.cause and error.remedy):
                self.note_fault(f"a message without a cause or a remedy: {error}")
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            is_new = (last.filename, last.lineno) not in self.seen
            self.seen.add((last.filename, last.lineno))
            self.note_fault("".join(traceback.format_exception(error, limit=-3))[-1500:] if is_new else "")
        self.tally[SECONDS] = time.process_time()
        self.tally[SLOWEST] = max(self.tally[SLOWEST], self.tally[SECONDS] - began)

    def note_fault(self, report: str) -> None:
        self.tally[FAULTS] += 1
        if report:
            self.finds.mkdir(exist_ok=True)
            saved = self.finds / f"{self.name.replace('/', '-')}.{self.tally[FAULTS]:.0f}"
            print(f"{shutil.copyfile(self.target.path, saved)}: {report}", flush=True)

    def _fuzz(self, inputs: int, seed: int, corpus: str) -> None:
        import atheris

        Path(corpus, "clean").write_bytes(self.clean)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        flags = {
            "runs": inputs,
            "seed": seed + 1,
            "max_len": len(self.clean) + MOST_GROWTH,
            "mutate_depth": 1,
            "reload": 0,
            "use_counters": 0,
        }
        arguments = [*(f"-{flag}={value}" for flag, value in flags.items()), f"-artifact_prefix={corpus}/"]
        atheris.Setup(["fuzz", *arguments, corpus], self.attempt, custom_mutator=self.mutate)
        atheris.Fuzz()

    def run(self, inputs: int, seed: int) -> None:
        with tempfile.TemporaryDirectory(dir=self.target.path.parents[1]) as corpus:
            process = multiprocessing.get_context("fork").Process(
                target=self._fuzz, args=(inputs, seed, corpus)
            )
            process.start()
            process.join()
        if process.exitcode:
            self.note_fault(
                "a hang" if process.exitcode == -signal.SIGPROF else f"a crash ({process.exitcode})"
            )
        self.target.path.write_bytes(self.clean)


def _instrument() -> None:
    import atheris

    for found in gc.get_objects():
        if type(found) is FunctionType and (found.__module__ or "").startswith(_WATCHED):
            # Tracing comparisons helps to guess a format, which the samples make needless.
            found.__code__ = atheris.patch_code(found.__code__, trace_dataflow=False)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=10_000, help="in all, shared among the samples")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[""], help="beginnings of the samples' names")
    parser.add_argument("--finds", type=Path, default=Path("fuzz-finds"), help="where to save finds")
    options = parser.parse_args(arguments)
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    numba.config.reload_config()
    logging.disable(logging.WARNING)
    with (
        tempfile.TemporaryDirectory(
            dir="/dev/shm"
        ) as folder,  # On a disk, writing takes a third of the time.
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        chosen = targets(Path(folder), tuple(options.only))
        for target in chosen.values():
            target.trial(Random(0))  # The clean sample must pass, or its damaged copies would test nothing.
        _instrument()
        gc.freeze()
        print(
            "| Sample | Accepted | Refused | Faults | CPU s | Slowest, s |\n" + "|---" * 6 + "|", flush=True
        )
        shares, tallies = sum(target.share for target in chosen.values()), []
        for name, target in chosen.items():
            session = _Session(name, target, options.finds)
            session.run(math.ceil(options.inputs * target.share / shares), options.seed)
            tallies.append(list(session.tally))
            print(
                "| {} | {:.0f} | {:.0f} | {:.0f} | {:.1f} | {:.2f} |".format(name, *tallies[-1]), flush=True
            )
    logging.disable(logging.NOTSET)
    accepted, refused, faults, seconds, _ = map(sum, zip(*tallies, strict=True))
    print(f"\n{accepted + refused + faults:,.0f} inputs in {seconds:.0f} s of CPU time, {faults:.0f} faults")
    if faults:
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
