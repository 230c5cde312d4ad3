"""Runs that are killed or interrupted at random moments, beside unbroken ones."""

import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.common.commands import cost_of, start
from benchmarks.common.terminal import KILLED_STATUS, press_ctrl_c

KILLS = 50
KILLED = (
    "castle/warlord --agent basic --evaluations 300000 --keep-going",
    "platformer2d/ --evaluations 60000",
    "platformer3d/ --agent neat --evaluations 30000",
)
INTERRUPTED = (
    "platformer2d/",
    "castle/ --agent basic",
    "asteroids/ --agent neat --population 10000",
    "platformer3d/ --population 10000",
    "platformer2d/ --agent mlp --tune mlp.hidden=200 --decide-every 1",
    "ant/ --population 100000",
)


def _wait_for(path: Path, process) -> None:
    while not path.exists() and process.poll() is None:
        time.sleep(0.002)


def _kill_again_and_again(run: str, folder: Path, random: Random) -> None:
    """Each kill strikes the run or a resume of it. When one gets to its end first, a new run begins."""
    whole = cost_of("evolve", *run.split(), "--out", folder / "whole")
    champion, kills, ends = Path(whole.printed["agent"]), 0, []
    while kills < KILLS:
        broken = folder / str(len(ends))
        arguments = ["evolve", *run.split(), "--out", broken]
        while True:
            with start(*arguments) as process:
                _wait_for(broken, process)
                # Half of the kills are aimed at the moments in which files are being written.
                until = time.perf_counter() + random.uniform(0, 5)
                aimed = random.random() < 0.5
                while time.perf_counter() < until and process.poll() is None:
                    time.sleep(0.0002)
                    if (
                        aimed
                        and any(broken.glob("*.part"))
                        and arguments[0] == "resume"
                        and random.random() < 0.3
                    ):
                        break
                if kills < KILLS:
                    process.kill()
                process.communicate()
            if process.returncode != KILLED_STATUS:
                break
            kills, arguments = kills + 1, ["resume", broken]
        ends.append(
            process.returncode == 0 and (broken / champion.name).read_bytes() == champion.read_bytes()
        )
    print(f"{run}: {kills} kills; {sum(ends)} of {len(ends)} runs ended with the unbroken one's champion")


def _interrupt(run: str, folder: Path, random: Random) -> None:
    waits = []
    for number in range(4):
        out = folder / str(number)
        with start("evolve", *run.split(), "--keep-going", "--out", out) as process:
            _wait_for(out, process)
            time.sleep(random.uniform(0.05, 4))
            began = time.perf_counter()
            press_ctrl_c(process)
            saved = process.wait() == 130 and any(out.glob("champion.*"))
            waits.append(time.perf_counter() - began if saved else float("inf"))
    print(f"{run}: saved and gone at most {max(waits):.2f} s after Ctrl-C")


def main() -> None:
    random = Random(0)
    for trial, runs in ((_interrupt, INTERRUPTED), (_kill_again_and_again, KILLED)):
        for run in runs:
            with tempfile.TemporaryDirectory() as folder:
                trial(run, Path(folder), random)
