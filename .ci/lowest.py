"""Run the main job after a plain install with the lowest versions that setup.cfg allows.

It works on a copy of the checkout, because pip leaves `build/` in the folder that it installs from.
Run it with the oldest supported Python: old versions have no wheels for newer ones.
"""

import shutil
import subprocess
import sys
import venv
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

TOP = Path(__file__).resolve().parents[1]
EXTRAS = ("gym", "cluster")
LEVEL = "pathfinder/first-steps"
COMMANDS = (
    f"evolve {LEVEL} --out evolved",
    f"run evolved/champion.lisp {LEVEL} --gif won.gif",
    f"playtest {LEVEL} --out playtested",
    f"compare {LEVEL} --agents lisp,random --seeds 2 --frames 20000 --jobs 2 --out compared",
)
SCRIPT = f"""
import pathlib, gpagents
assert pathlib.Path(gpagents.__file__).resolve().parents[1] == pathlib.Path.cwd().resolve()
evolved = gpagents.evolve({LEVEL!r}, out="evolved")
gpagents.run(evolved.agent, {LEVEL!r}, gif="won.gif")
assert gpagents.playtest({LEVEL!r}, out="playtested").all_beatable
gpagents.compare({LEVEL!r}, agents="lisp,random", seeds=2, frames=20000, jobs=2, out="compared")
for name in gpagents.__all__:
    getattr(gpagents, name)
"""
MADE = {
    "evolved/champion.lisp": b"Wins 1 of 1",
    "won.gif": b"GIF89a",
    "playtested/report.html": b"beatable",
    "compared/report.html": b"lisp",
}


def lowest_versions() -> list[str]:
    """Each requirement of setup.cfg, pinned to its floor."""
    config = ConfigParser()
    config.read(TOP / "setup.cfg", encoding="utf-8")
    lists = [config["options"]["install_requires"], *map(config["options.extras_require"].get, EXTRAS)]
    requirements = [line for text in lists for line in text.splitlines() if line]
    if without := [line for line in requirements if ">=" not in line.partition(";")[0]]:
        sys.exit(f"setup.cfg gives no lowest version for: {', '.join(without)}")
    return [line.replace(">=", "==", 1) for line in requirements]


def check_outputs(folder: Path) -> None:
    for name, expected in MADE.items():
        if expected not in (folder / name).read_bytes():
            sys.exit(f"{folder / name} doesn't hold {expected!r}")


def main() -> None:
    with TemporaryDirectory() as scratch:
        clone, elsewhere, environment = (Path(scratch, name) for name in ("clone", "elsewhere", "venv"))
        shutil.copytree(TOP, clone, ignore=shutil.ignore_patterns(".*", "build", "runs", "__pycache__"))
        elsewhere.mkdir()
        venv.create(environment, with_pip=True)
        programs = environment / ("Scripts" if sys.platform == "win32" else "bin")
        install = [programs / "python", "-m", "pip", "install", "-q", "--no-compile", ".", *lowest_versions()]
        subprocess.run(install, cwd=clone, check=True)
        for command in COMMANDS:
            subprocess.run([programs / "gpagents", *command.split()], cwd=elsewhere, check=True)
        check_outputs(elsewhere)
        subprocess.run([programs / "python", "-c", SCRIPT], cwd=clone, check=True)
        check_outputs(clone)
    print("The main job works on the lowest versions.")


if __name__ == "__main__":
    main()
