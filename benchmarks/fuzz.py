"""Feed damaged files to every reader and parser. Each must give a result or an `InputError`, and quickly.

`NUMBA_BOUNDSCHECK=1 python -m benchmarks.fuzz --inputs 1000000` is the full run. What loads is also played.
An input follows from the seed, the sample's name and its own number, so `--only NAME --first N --inputs 1`
repeats a find. Finds are also saved as files.
"""

import argparse
import logging
import os
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from random import Random

from gpagents.agents import agent_text, brain_of, load_agent, parse_agent
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import game_names
from gpagents.levels.builtin import builtin_levels
from gpagents.levels.format import format_level, parse_level
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions
from gpagents.loading import load_levels

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("GPAGENTS_DATA", ROOT.parent / "shared" / "data"))
OUTSIDE_SAMPLES = ("wolf/*.WL1", "tiled/encodings/*/*")
OUTSIDE_TARGETS = r"wolf/|(b64_zstd|infinite_map_b64|template)/map"
"""The other outside files are copied only because these refer to them."""
OPTIONS: dict[str, LevelOptions] = {
    r"side\.": {"game": "platformer2d"},
    r"map\.(tmx|json)": {"game": "pathfinder", "start": (0, 0), "goal": (1, 0)},
    r"room\.map": {"start": (0, 0), "goal": (4, 2)},
    r"scene\.vox": {"start": (0, 0, 1), "goal": (3, 3, 1)},
}
"""What a user would add, by the name of the file."""
AGENT_SAMPLES = {
    "walker.lisp": "; game: pathfinder\n(if (and food_ahead (not light0)) move_forward ; eat\n"
    "  (prog3 turn_right (light_on light0) (if (> stamina 20.5) (wait 3) (progn turn_left))))\n",
    "runner.bas": "# game: platformer2d\nsteps_per_frame 2\n0 start_right\nlook: check collide_right or not "
    "on_ground\n20 goto 40\n30 goto look\n40 start_jumping\n50 wait 20\n60 light_on light1\n70 end\n",
    "network.json": '{"format": "gpagents-network", "version": 1, "game": "flappy", "decide_every": 1,\n'
    '"sensors": ["pipe_dx"], "outputs": ["do flap"], "hidden": 1,\n'
    '"links": [["pipe_dx", "node 1", 1.5], ["node 1", "do flap", 2], ["(bias)", "do flap", -0.5]]}\n',
}

SECONDS_AN_INPUT = 20
"""Of CPU time. It leaves room for a damaged file to name a game that has yet to be compiled."""
FRAMES = 30

_PIECE = re.compile(rb"-?[0-9][0-9.]*|[A-Za-z_]+|\s+|.", re.DOTALL)
_NUMBERS = [b"9" * 5000, *b"0 -1 1 2 255 256 0.5 16384 65536 2147483647 -2147483649 1e309 nan 00".split()]
_ODDITIES = [
    *b"""( ) [ ] { } < > " , ; # = : null true [] {} "" \\ud800""".split(),
    *(b"\x00", b"\xff", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff"),
    *(char.encode() for char in "\n\r\t \ufefféİ²٣\u2028"),
]


def damage(sample: bytes, random: Random) -> bytes:
    """The sample after one to three slips, most of which keep it close to valid."""
    for _ in range(random.choice((1, 1, 2, 3))):
        pieces = _PIECE.findall(sample) or [b""]
        at, kind = random.randrange(len(pieces)), random.randrange(10)
        until = at + random.choice((1, 1, 2, 5, 20))
        if kind < 3:
            at = random.choice([index for index, piece in enumerate(pieces) if piece[-1:].isdigit()] or [at])
            pieces[at] = random.choice(_NUMBERS)
        elif kind == 3:
            pieces[at:until] = [random.choice(_ODDITIES)]
        elif kind == 4:
            pieces[at] = random.choice(pieces)
        elif kind == 5:
            del pieces[at : until if random.random() < 0.8 else None]
        elif kind == 6:
            pieces[at:until] *= random.choice((2, 2, 3, 1000))
        else:
            # In place, so that rows and binary offsets stay as they are.
            bytes_at = random.randrange(len(sample) + 1)
            byte = random.choice(
                (random.randrange(256), random.randrange(33, 127), *sample[bytes_at // 2 :][:1])
            )
            pieces = [sample[:bytes_at], bytes([byte]), sample[bytes_at + 1 :]]
        sample = b"".join(pieces)[:200_000]
    return sample


def try_level(path: Path, random: Random) -> None:
    options = next((OPTIONS[name] for name in OPTIONS if re.match(name, path.name)), LevelOptions())
    level = random.choice(load_levels(path, **options))
    assert parse_level(format_level(level)) == level, "saving changes the level"
    if sum(grid.size for grid in level.grids) < 100_000:
        Episode(level).advance(FRAMES)


def try_agent(path: Path, random: Random) -> None:
    agent = load_agent(path)
    text = agent_text(agent)
    assert agent_text(parse_agent(text, path.suffix)) == text, "saving changes the agent"
    Episode(_first_level(agent.game), brain_of([agent])).advance(FRAMES)


@cache
def _first_level(game: str) -> Level:
    return builtin_levels(game)[0]


Trial = Callable[[Path, Random], None]


def lay_out(folder: Path) -> dict[str, tuple[Path, Path, Trial]]:
    """Copy the samples. By name: the file to damage, the file to load then, and how to try it."""
    shutil.copytree(ROOT / "tests" / "levels" / "samples", folder, dirs_exist_ok=True)
    for game in game_names():
        levels = sorted(map(format_level, builtin_levels(game)), key=len)
        (folder / f"{game}.level").write_text(levels[len(levels) // 2], "utf-8")
    for path in (path for pattern in OUTSIDE_SAMPLES for path in DATA.glob(pattern)):
        (folder / path.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(path, folder / path.parent.name / path.name)
    for name, text in AGENT_SAMPLES.items():
        (folder / name).write_text(text, "utf-8")
    loaded_through = {"tiles.tsx": "side.tmx", "pickup.tx": "side.tmx", "MAPHEAD.WL1": "GAMEMAPS.WL1"}
    return {
        path.relative_to(folder).as_posix(): (
            path,
            path.with_name(loaded_through.get(path.name, path.name)),
            try_agent if path.name in AGENT_SAMPLES else try_level,
        )
        for path in sorted(folder.rglob("*.*"))
        if path.parent == folder or re.match(OUTSIDE_TARGETS, path.relative_to(folder).as_posix())
    }


def _give_up(*_: object) -> None:
    raise TimeoutError(f"over {SECONDS_AN_INPUT} s")


def fuzz(name: str, sample: tuple[Path, Path, Trial], numbers: range, seed: int, finds: Path) -> Counter[str]:
    """Count the inputs that were accepted, refused or found a fault. Each new kind of fault is printed."""
    path, entry, trial = sample
    clean, counts, seen = path.read_bytes(), Counter[str](), set()
    trial(entry, Random(0))  # The clean sample must pass, or its damaged copies would test nothing.
    for number in numbers:
        random = Random(f"{seed} {name} {number}")
        path.write_bytes(damage(clean, random))
        signal.setitimer(signal.ITIMER_PROF, SECONDS_AN_INPUT)
        try:
            trial(entry, random)
            counts["accepted"] += 1
        except InputError as error:
            assert str(error)
            counts["refused"] += 1
        except Exception as error:
            counts["faults"] += 1
            last = traceback.extract_tb(error.__traceback__)[-1]
            if (last.filename, last.lineno) not in seen:
                seen.add((last.filename, last.lineno))
                finds.mkdir(exist_ok=True)
                shutil.copyfile(path, finds / f"{number}-{path.name}")
                print(
                    f"{name}, input {number}:", "".join(traceback.format_exception(error, limit=-3))[-1500:]
                )
        signal.setitimer(signal.ITIMER_PROF, 0)
    path.write_bytes(clean)
    return counts


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=10_000, help="in all, shared among the samples")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of each sample's first input")
    parser.add_argument("--only", default="", help="a pattern that the samples' names must hold")
    parser.add_argument("--finds", type=Path, default=Path("fuzz-finds"), help="where to save finds")
    options = parser.parse_args(arguments)
    logging.disable(logging.WARNING)
    signal.signal(signal.SIGPROF, _give_up)
    total = Counter[str]()
    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        samples = {
            name: each for name, each in lay_out(Path(folder)).items() if re.search(options.only, name)
        }
        numbers = range(options.first, options.first - (-options.inputs // len(samples)))
        for name, sample in samples.items():
            started = time.process_time()
            counts = fuzz(name, sample, numbers, options.seed, options.finds)
            total += counts
            print(
                f"{name:32} {dict(sorted(counts.items()))} {time.process_time() - started:.1f} s", flush=True
            )
    logging.disable(logging.NOTSET)
    print(f"{total['accepted'] + total['refused'] + total['faults']:,} inputs, {total['faults']} faults")
    if total["faults"]:
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
