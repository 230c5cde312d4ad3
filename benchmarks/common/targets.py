"""What the fuzzer damages: a sample of every format, and what a user would do with each."""

import hashlib
import json
import shutil
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import gpagents
from benchmarks.common import DATA, inputs
from benchmarks.common.inputs import written
from gpagents.agents import agent_text, brain_of, parse_agent
from gpagents.engine.brains import Brain
from gpagents.engine.episode import Episode
from gpagents.games import game_names, get_game
from gpagents.games.state import World
from gpagents.levels.builtin import builtin_levels
from gpagents.levels.readers.tiled.tiles import zstd
from gpagents.testing import random_program

TESTS = Path(__file__).parents[2] / "tests"
FRAMES = 100
_LARGEST_PLAYED = 20_000
_BRAINS = 8

_SIDE_VIEW: dict[str, Any] = {"game": "platformer2d"}
_FROM_ABOVE: dict[str, Any] = {"game": "pathfinder", "start": (0, 0), "goal": (1, 0)}
_BRIEF: dict[str, Any] = {"seconds": 0.1, "jobs": 1}
_NUMBERS_LISP = """; game: pathfinder
(define spin (repeat 3 turn_left (set turns (+ turns 1 food_ahead))) (wait_until (not light0)))
(define dash (while (< (abs (- turns)) (min 9 (/ stamina 2))) spin move_forward))
(if (>= (* 2 var3) (max turns -0.5)) dash (prog2 spin (set var3 (- stamina turns))))
"""
_NUMBERS_BASIC = """# game: platformer3d
steps_per_frame 4
10 repeat 3
  gosub turn-left
  while abs(angle) / 2 < min(9, -var1 + 4) and not light0
    let angle = (angle-1) * -1.5 + on_ground
    check max(angle, 0) != 3
    goto 10
  wend
next
end
turn-left: rotate_x angle - 15
wait_until on_ground
return
"""
_CHOICES_LISP = """; game: pathfinder
late_frames 2
(choose move_forward (prog2 turn_left move_forward) (choose turn_right (wait 1)))
"""
_CHOICES_BASIC = """# game: pathfinder
late_frames 2
top: choose go-on, 20
goto top
20 turn_left
go-on: move_forward
return
"""
_CONFIG = """agent = "lisp"
population = 4
max_size = 20
keep_going = false
sensors = ["food_ahead"]
[weights]
progress = 0.5
[auto]
routes = false
[neat]
recurrent = 0.5
"""


class Target(NamedTuple):
    path: Path
    """The file to damage."""
    trial: Callable[[Random], None]
    share: float = 1
    """Of the inputs. Slow trials get less."""


@cache
def _brains(game: str) -> list[Brain]:
    vocabulary = get_game(game).vocabulary
    return [brain_of([random_program(vocabulary, "lisp", Random(seed))]) for seed in range(_BRAINS)]


@cache
def _playground(game: str) -> tuple[gpagents.Level, World]:
    level = builtin_levels(game)[0]
    return level, get_game(game).build(level)


def _try_level(path: Path, options: dict[str, Any], random: Random) -> None:
    level = random.choice(gpagents.load_levels(path, **options))
    if sum(grid.size for grid in level.grids) < _LARGEST_PLAYED:
        assert gpagents.parse_level(gpagents.format_level(level)) == level, "saving changes the level"
        Episode(level, random.choice(_brains(level.game)), random.getrandbits(16)).advance(FRAMES)


def _try_agent(path: Path, random: Random) -> None:
    agent = gpagents.load_agent(path)
    text = agent_text(agent)
    assert agent_text(parse_agent(text, path.suffix)) == text, "saving changes the agent"
    if isinstance(agent, gpagents.Program) and random.random() < 0.05:
        compile(gpagents.export(agent), "exported", "exec")
        gpagents.fmt(path, explain=True)
    level, world = _playground(agent.game)
    Episode(level, brain_of([agent]), world=world).advance(FRAMES)


def _try_config(path: Path, _: Random) -> None:
    out = path.with_name("run")
    gpagents.evolve("ant/crumbs", config=path, out=out, force=True, evaluations=4, simplify=False, **_BRIEF)


def _try_run(path: Path, random: Random) -> None:
    """Checksums would stop nearly every edit, so they are mostly mended."""
    copy = path.parent.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(path.parent, copy)
    if random.random() < 0.9:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            _mend_checksum(copy / path.name)
    gpagents.resume(copy, evaluations=40, **_BRIEF)


def _mend_checksum(path: Path) -> None:
    if path.name == "checkpoint.json":
        saved = json.loads(path.read_bytes())["saved"]
        digest = hashlib.sha256(json.dumps(saved, separators=(",", ":")).encode()).hexdigest()
        written(path, json.dumps({"sha256": digest, "saved": saved}))
    elif path.name == "levels.npz":
        settings = json.loads(path.with_name("settings.json").read_bytes())
        settings["levels_sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
        written(path.with_name("settings.json"), json.dumps(settings))
    else:
        path.with_name("checkpoint.json").unlink()  # It holds a digest of the settings.


def _level(path: Path, options: dict[str, Any] | None = None, entry: str = "", share: float = 1) -> Target:
    """`entry` is the file beside it that is loaded, if this one is only referred to."""
    return Target(path, partial(_try_level, path.with_name(entry or path.name), options or {}), share)


def _copy(source: Path, folder: Path) -> Path:
    shutil.copytree(source, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    folder.chmod(0o755)
    return folder


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def _gamemaps(folder: Path) -> Path:
    """Five by five, with runs, both kinds of copy, an escape, a door, a key and a guard."""
    run = 0xABCD
    near, far, escape = bytes([2, 0xA7, 1]), bytes([2, 0xA8, 4, 0]), bytes([0, 0xA7, 0x12])
    walls = _words(34, 50, run, 6, 1, 108) + near + _words(21, 1, 92) + far + escape + _words(1, run, 9, 108)
    things = _words(30, 50, run, 6, 0, 20, 43, 0, run, 8, 0, 112, 96, run, 6, 0)
    return inputs.gamemaps(folder, walls, things, 5, maps=2)


def _levels(folder: Path) -> Iterator[Target]:
    _copy(TESTS / "levels" / "samples", folder)
    for name in ("format-1.level", "mario.txt", "trail.txt", "trail.trl", "room.scen"):
        yield _level(folder / name, share=2)
    yield _level(written(folder / "maze.txt", "A maze\n#####\n#S.G#\n#####\n"), {"game": "pathfinder"})
    yield _level(folder / "room.map", {"start": (0, 0), "goal": (4, 2)}, share=2)
    yield _level(folder / "scene.vox", {"start": (0, 0, 1), "goal": (3, 3, 1)})
    for name in ("side.tmx", "side.tmj", "tiles.tsx", "pickup.tx"):
        yield _level(folder / name, _SIDE_VIEW, entry="" if "side" in name else "side.tmx", share=0.7)
    yield _level(folder / "world.ldtk", _SIDE_VIEW)
    yield _level(folder / "Cellar.ldtkl", _SIDE_VIEW | {"start": (1, 0), "goal": (1, 1)}, share=0.5)
    yield _level(inputs.packed_tmx(folder, 2, "zstd", zstd.compress(bytes(12) + b"\1\0\0\0")), _FROM_ABOVE)
    yield _level(pair := _gamemaps(folder))
    yield _level(pair.with_name("MAPHEAD.WL1"))
    for game in game_names():
        text = min(map(gpagents.format_level, builtin_levels(game)), key=len)
        settings = get_game(game).settings
        more = "".join(
            f"{each.name} = {each.default}\n" for each in settings if f"\n{each.name} =" not in text
        )
        yield _level(written(folder / f"{game}.level", more + text), share=0.7)


def _outside(folder: Path) -> Iterator[Target]:
    for source in (DATA / "tiled" / "encodings").glob("*/"):  # They share tilesets.
        _copy(source, folder / source.name)
    for name in ("b64_gzip", "infinite_map_b64", "template"):
        for path in sorted((folder / name).glob("map.*")):
            yield _level(path, _FROM_ABOVE, share=0.3)
    yield _level(_copy(DATA / "wolf", folder / "wolf") / "GAMEMAPS.WL1", share=0.01)


def _agents(folder: Path) -> Iterator[Target]:
    for part in ("languages", "networks"):
        _copy(TESTS / part / "samples", folder)
    layered = json.loads((folder / "version-1.json").read_bytes()) | {"hidden": 3}
    layered["links"] = [
        *([source, f"node {node}", node / 2] for node in (1, 2, 3) for source in ("y", "pipe_y", "(bias)")),
        *([f"node {node}", "choose action", -1.5] for node in (1, 2, 3)),
    ]
    written(folder / "mlp.json", json.dumps(layered))
    layered["links"] += [["node 1", "node 1", 1], ["choose action", "node 2", 2], ["node 3", "node 1", 1e6]]
    written(folder / "loops.json", json.dumps(layered))
    written(folder / "nameless.lisp", "(if food_ahead move_forward (prog2 turn_left move_forward))")
    written(folder / "numbers.lisp", _NUMBERS_LISP)
    written(folder / "numbers.bas", _NUMBERS_BASIC)
    written(folder / "choices.lisp", _CHOICES_LISP)
    written(folder / "choices.bas", _CHOICES_BASIC)
    for path in sorted(folder.iterdir()):
        yield Target(
            path, partial(_try_agent, path), {"format-1": 2, "numbers": 2, "nameless": 0.2}.get(path.stem, 1)
        )


def _runs(folder: Path) -> Iterator[Target]:
    config = written(folder / "config.toml", _CONFIG)
    yield Target(config, partial(_try_config, config), 0.2)
    for agent in ("lisp", "basic", "neat", "mlp"):
        run, level = folder / agent, "swimmy/rapids" if agent in ("neat", "mlp") else "pathfinder/hedge-maze"
        gpagents.evolve(level, out=run, agent=agent, population=4, evaluations=24, simplify=False, jobs=1)
        for name in ("checkpoint.json", *(("settings.json", "levels.npz") if agent == "lisp" else ())):
            yield Target(run / name, partial(_try_run, run / name), 0.05)


def targets(folder: Path, starts: tuple[str, ...]) -> dict[str, Target]:
    """Lay out the samples in `folder`. By their paths in it: those that begin with one of `starts`."""
    groups = {"levels": _levels, "agents": _agents, "runs": _runs}
    groups |= {"outside": _outside} if DATA.is_dir() else {}
    found = {}
    for group, lay_out in groups.items():
        if any(start.startswith(group) or group.startswith(start) for start in starts):
            (folder / group).mkdir()
            found |= {each.path.relative_to(folder).as_posix(): each for each in lay_out(folder / group)}
    return {name: target for name, target in found.items() if name.startswith(starts)}
