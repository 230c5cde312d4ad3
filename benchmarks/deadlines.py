"""Whole commands on inputs that are slow to prepare, play or simplify: wall time beside `--seconds`."""

import json
import tempfile
import time
from pathlib import Path

import gpagents
from benchmarks.common import data, inputs
from benchmarks.common.commands import start
from benchmarks.common.terminal import press_ctrl_c

_WALLED_IN = "game = platformer2d\ntime_limit = 2000000000\n[grid]\n" + "....#..\n" * 9 + "S...#.G\n#######"


def _commands(folder: Path) -> dict[str, tuple[float, list[object]]]:
    endless = inputs.written(folder / "endless.level", _WALLED_IN)
    maze = data("movingai/maze512-32-9.map.scen")
    gpagents.generate("platformer2d", 2000, out=folder / "many")
    hops = "start_right\ncheck on_ground\nstart_jumping\nwait 3\nstop_jumping\n"
    listing = inputs.written(folder / "long.bas", hops * 2000)
    tree = inputs.written(
        folder / "long.lisp", "(progn\n" + "(if on_ground start_left (wait 2))\n" * 10_000 + ")"
    )
    return {
        "evolve, no time limit": (1, ["evolve", endless]),
        "playtest, no time limit": (1, ["playtest", endless]),
        "evolve, 512x512 scenarios": (2, ["evolve", maze]),
        "playtest, the longest of them": (2, ["playtest", f"{maze}#{len(gpagents.load_levels(maze))}"]),
        "evolve, 2,000 levels, tested on as many": (
            2,
            ["evolve", folder / "many", "--test", folder / "many"],
        ),
        "evolve from 10,000 BASIC-like lines": (1, ["evolve", "platformer2d/gauntlet", "--from", listing]),
        "evolve from 10,000 Lisp-like lines": (1, ["evolve", "platformer2d/gauntlet", "--from", tree]),
        "evolve, a population of 100,000": (1, ["evolve", "platformer2d/", "--population", 100_000]),
        "evolve, Gymnasium's Acrobot": (1, ["evolve", "gym:Acrobot-v1"]),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for level in ("platformer2d/meadow", "pathfinder/larder", "gym:CartPole-v1"):
            for agent in ("lisp", "basic"):
                gpagents.evolve(level, agent=agent, evaluations=10, out=folder / "compiled", force=True)
        for number, (name, (seconds, command)) in enumerate(_commands(folder).items()):
            began = time.perf_counter()
            with start(*command, "--seconds", seconds, "--json", "--out", folder / f"{number}") as process:
                printed = json.loads(process.communicate()[0])
            took = time.perf_counter() - began
            with start(*command, "--out", folder / f"{number}-stopped") as process:
                time.sleep(4)
                began = time.perf_counter()
                press_ctrl_c(process)
                process.communicate()
            print(
                f"{name:42}{took:5.1f} s of {1.5 * seconds + 10:4.1f};",
                f"Ctrl-C {time.perf_counter() - began:.1f} s;",
                *(f"{key} {printed[key]:,}" for key in ("evaluations", "not_played") if key in printed),
                flush=True,
            )
