"""Inputs past each limit are refused quickly, and those just under it load, with memory capped at 2 GB.

Each runs in a process of its own under `RLIMIT_AS`. Windows has no such cap, so the peak is checked too.
`python -m benchmarks.limits PATTERN` runs only those whose names match. Times are CPU time, without imports.
"""

import hashlib
import io
import json
import os
import re
import struct
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import NamedTuple

import gpagents
from benchmarks.common import inputs
from benchmarks.common.inputs import tmx, vox_chunk, vox_file, written
from benchmarks.common.process import in_new_process, peak_memory
from gpagents import cli
from gpagents.agents import MAX_AGENT_BYTES
from gpagents.evolution.settings import MAX_POPULATION
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS
from gpagents.languages.syntax import MAX_CHARACTERS, MAX_LEXEMES
from gpagents.levels.files import MAX_FILE_BYTES
from gpagents.levels.format import MAX_KEYS
from gpagents.levels.lines import MAX_LINES
from gpagents.levels.model import MAX_CELLS, MAX_GRIDS, MAX_SIDE
from gpagents.levels.readers.ldtk import project as ldtk_project
from gpagents.levels.readers.ldtk.definitions import MAX_VALUE
from gpagents.levels.readers.ldtk.layers import MAX_STACK
from gpagents.levels.readers.maps.document import MAX_OBJECTS
from gpagents.levels.readers.movingai_scenarios import MAX_SCENARIOS
from gpagents.levels.readers.tiled import document, raw, tiles
from gpagents.levels.readers.vox import chunks, scene
from gpagents.networks.storage import MAX_HIDDEN, MAX_LINKS

CAP = 2 * 2**30
SECONDS = 60
Maker = Callable[[Path], Path]


def text(name: str, head: str, piece: str, count: int, tail: str = "") -> Maker:
    return lambda folder: written(folder / name, head + piece * count + tail)


def sized(make: Callable[[Path, int], Path], size: int) -> Maker:
    return lambda folder: make(folder, size)


def in_tmx(head: str, piece: str, count: int, tail: str = "", side: int = 8) -> Maker:
    return lambda folder: tmx(folder, side, head + piece * count + tail)


def special(name: str, create: Callable[[Path], object]) -> Maker:
    def make(folder: Path) -> Path:
        create(folder / name)
        return folder / name

    return make


def sparse(name: str, size: int) -> Maker:
    return special(name, lambda path: os.truncate(written(path, b"VOX "), size))


def keys(folder: Path, count: int) -> Path:
    return written(folder / "a.level", "game = ant\n" + "".join(f"k{n} = 1\n" for n in range(count - 1)))


def zlib_bomb(folder: Path) -> Path:
    """4 GB of zeros. After a full flush, a packed megabyte can be repeated."""
    packer = zlib.compressobj()
    first, more = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return inputs.packed_tmx(folder, 8, "zlib", first + more * 4095)


def zstd_bomb(folder: Path) -> Path:
    """16 GB, in blocks that each repeat a zero 128 KB times."""
    block = (2**17 << 3 | 2).to_bytes(3, "little") + b"\0"
    return inputs.packed_tmx(folder, 8, "zstd", tiles.zstd.compress(b"")[:4] + b"\0\x58" + block * 2**17)


def entity_bomb(folder: Path) -> Path:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return written(folder / "a.tmx", f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]><map>&e10;</map>')


def far_chunks(folder: Path) -> Path:
    far = "".join(f'<chunk x="{n}" y="{n}" width="1" height="1">1</chunk>' for n in (0, 10**9))
    return tmx(folder, 8, f'<layer name="Walls"><data encoding="csv">{far}</data></layer>')


def ldtk_rooms(count: int, side: int = 1, step: int = 1, **layer: object) -> Maker:
    """Empty levels of the pathfinder in a row, `step` cells apart, each with the given layer if any."""
    game = [{"__identifier": "game", "__type": "String", "__value": "pathfinder"}]
    layers = [inputs.ldtk_layer("Things", str(layer.pop("kind")), **layer)] if layer else []
    room = {
        "worldY": 0,
        "pxWid": 16 * side,
        "pxHei": 16 * side,
        "layerInstances": layers,
        "fieldInstances": game,
    }
    return lambda folder: inputs.ldtk_project(
        folder, [{**room, "identifier": f"L{n}", "worldX": 16 * step * n} for n in range(count)]
    )


def ldtk_tiles(*tiles: tuple[int, int]) -> Maker:
    """Each is a distance along the diagonal and an id."""
    return ldtk_rooms(1, kind="Tiles", gridTiles=[{"px": [at, at], "t": tile} for at, tile in tiles])


def carmack_bomb(folder: Path) -> Path:
    """A hundred maps whose planes copy, over and over, a run of 65,535 cells."""
    plane = struct.pack("<5H", 65534, 8192, 0xABCD, 65535, 1) + bytes([255, 0xA7, 3]) * 129
    return inputs.gamemaps(folder, plane, plane, 64, maps=100)


def vox_scene(model: bytes, places: list[str]) -> Maker:
    """A group of one model, shown at each of the places."""
    nodes = vox_chunk(b"nGRP", 0, 0, len(places), *range(2, 2 + len(places))) + vox_chunk(b"nSHP", 1, 0, 1, 0)
    nodes += b"".join(
        vox_chunk(b"nTRN", n, 0, 1, -1, 0, 1, 1, 2, tail=b"_t" + struct.pack("<i", len(at)) + at.encode())
        for n, at in enumerate(places, 2)
    )
    return lambda folder: vox_file(folder, model + nodes)


def run_folder(write_grid: Callable[[io.BufferedIOBase], object]) -> Maker:
    def make(folder: Path) -> Path:
        with (
            zipfile.ZipFile(folder / "levels.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("grid0.npy", "w") as grid,
        ):
            write_grid(grid)
        digest = hashlib.sha256((folder / "levels.npz").read_bytes()).hexdigest()
        record = {"format": 1, "settings": {}, "ancestor": None, "training_levels": 0, "levels": []}
        written(folder / "settings.json", json.dumps({**record, "levels_sha256": digest}))
        return folder

    return make


_LEVEL, _GRID = "game = pathfinder\n", "[grid]\n"
_BASIC, _LISP = "# game: ant\n", "; game: ant\n"
_VOXEL = vox_chunk(b"SIZE", 1, 1, 1) + vox_chunk(b"XYZI", 1, tail=b"\0\0\0\1")
_PILE = vox_chunk(b"SIZE", 1, 1, 1) + vox_chunk(b"XYZI", 2**16, tail=b"\0\0\0\1" * 2**16)
_HUGE_ARRAY = b"\x93NUMPY\1\0\x46\0" + b"{'descr':'|u1','fortran_order':False,'shape':(999999,999999)}".ljust(
    70
)
_OBJECTS = '<objectgroup name="Walls">', "</objectgroup>"
_CORNERS = f'{_OBJECTS[0]}<object><polygon points="0,0', f'"/></object>{_OBJECTS[1]}'
_NETWORK = '{"format": "gpagents-network", "version": 1, "game": "flappy", "decide_every": 1, "sensors": [], '
_NETWORK += '"outputs": ["do flap"], "links": [], "hidden": '


def _within(ends: tuple[str, str], piece: str, count: int, side: int = 8) -> Maker:
    return in_tmx(ends[0], piece, count, ends[1], side)


BOUNDS: dict[str, tuple[int, Callable[[int], Maker], str]] = {
    "level file, bytes": (MAX_FILE_BYTES, lambda n: text("a.level", _LEVEL, ";", n - len(_LEVEL)), "64 MB"),
    "level file, lines": (MAX_LINES, lambda n: text("a.level", _LEVEL, ";\n", n - 1), "lines"),
    "level keys": (MAX_KEYS, partial(sized, keys), "keys"),
    "level side": (MAX_SIDE, lambda n: text("a.level", _LEVEL + _GRID, ".", n), "too large"),
    "level grids": (MAX_GRIDS, lambda n: text("a.level", _LEVEL, _GRID + ".\n", n), "too large"),
    ".level side of a square": (5792, lambda n: sized(inputs.level, n * n), "too large"),
    "Mario side of a square": (5792, lambda n: sized(inputs.mario, n * n), "too large"),
    ".map side of a square": (5792, lambda n: sized(inputs.movingai_map, n * n), "too large"),
    ".trl side of a square": (5792, lambda n: sized(inputs.trail, n * n), "too large"),
    "scenarios": (MAX_SCENARIOS, partial(sized, inputs.scenarios), "scenarios"),
    "Tiled side of a square": (5792, lambda n: sized(inputs.tiled_zlib, n * n), "too large"),
    "Tiled layers": (document.MAX_LAYERS, partial(in_tmx, "", "<imagelayer/>"), "layers"),
    "Tiled objects": (document.MAX_OBJECTS, partial(_within, _OBJECTS, '<object name="food"/>'), "objects"),
    "Tiled corners": (document.MAX_CORNERS, lambda n: _within(_CORNERS, " 0,0", n - 1), "corners"),
    "Tiled groups": (document.MAX_NESTING, lambda n: in_tmx("<group>" * n, "</group>", n), "deep"),
    "Tiled elements": (raw.MAX_NODES, lambda n: in_tmx("", "<a/>", n - 11), "elements"),
    "Tiled side of a shape": (
        4000,
        lambda n: _within(_OBJECTS, '<object width="64000" height="64000"/>', n - 3999, 4000),
        "shapes",
    ),
    "LDtk levels": (ldtk_project.MAX_ROOMS, ldtk_rooms, "levels"),
    "LDtk side of a square": (5792, partial(ldtk_rooms, 1), "too large"),
    "LDtk entities": (
        MAX_OBJECTS,
        lambda n: ldtk_rooms(1, kind="Entities", entityInstances=[inputs.ldtk_entity("Food", 0, 0)] * n),
        "objects",
    ),
    "LDtk tiles in a cell": (MAX_STACK, lambda n: ldtk_tiles(*((0, tile) for tile in range(n))), "tiles"),
    "LDtk tile id": (MAX_VALUE, lambda n: ldtk_tiles((0, n)), "tile ids"),
    ".vox chunks": (
        chunks.MAX_CHUNKS,
        lambda n: lambda folder: vox_file(folder, _VOXEL + vox_chunk(b"NOTE") * (n - 2)),
        "chunks",
    ),
    ".vox objects": (scene.MAX_PLACEMENTS // 2 - 1, lambda n: vox_scene(_VOXEL, ["0 0 0"] * n), "nodes"),
    ".vox copies of 65,536 voxels": (MAX_CELLS // 2**16, lambda n: vox_scene(_PILE, ["0 0 0"] * n), "voxels"),
    ".vox side of a full cube": (256, lambda n: sized(inputs.vox, n**3), "sides"),
    "program characters": (MAX_CHARACTERS, lambda n: text("a.bas", "turn_left ", "#", n - 10), "characters"),
    "program lexemes": (MAX_LEXEMES, lambda n: text("a.bas", f"{_BASIC}turn_left", "\n", n - 3), "signs"),
    ".bas instructions": (MAX_TOKENS, partial(text, "a.bas", _BASIC, "turn_left\n"), "words"),
    ".lisp nodes": (
        MAX_TOKENS,
        lambda n: text("a.lisp", f"{_LISP}(progn", " turn_left", n - 1, ")"),
        "words",
    ),
    ".lisp nesting": (
        MAX_NESTING,
        lambda n: text("a.lisp", _LISP + "(progn " * (n - 1) + "turn_left", ")", n - 1),
        "nested",
    ),
    "network bytes": (
        MAX_AGENT_BYTES,
        lambda n: text("a.json", f"{_NETWORK}0}}", " ", n - len(_NETWORK) - 2),
        "MB",
    ),
    "network hidden nodes": (MAX_HIDDEN, lambda n: text("a.json", f"{_NETWORK}{n}}}", "", 0), "hidden"),
    "network links": (MAX_LINKS, partial(sized, inputs.network), "links"),
}
"""Each limit, the maker of an input of any size, and a part of the message for one that is larger by one."""

HOSTILE: dict[str, tuple[Maker, str]] = {
    "a level of 100 GB": (sparse("a.level", 100 * 2**30), "over the limit"),
    "a .vox of 100 GB": (sparse("a.vox", 100 * 2**30), "over the limit"),
    "a program of 100 GB": (sparse("a.lisp", 100 * 2**30), "over the limit"),
    "a zlib bomb": (zlib_bomb, "doesn't unpack to"),
    "a zstd bomb": (zstd_bomb, "doesn't unpack to"),
    "a Carmack bomb": (carmack_bomb, "runs don't fill"),
    "a zip bomb": (run_folder(lambda file: file.writelines([bytes(2**20)] * 1025)), "unpacks"),
    "XML entities": (entity_bomb, "entities"),
    "deep XML": (in_tmx("<group>" * 10**6, "</group>", 10**6), "deep"),
    "deep Tiled JSON": (text("a.tmj", "", "[", 10**6), "isn't a whole Tiled map"),
    "deep LDtk JSON": (text("a.ldtk", "", "[", 10**6), "isn't a whole LDtk file"),
    "wide LDtk JSON": (text("a.ldtk", "[", "[],", ldtk_project.MAX_NODES, "0]"), "lists and objects"),
    "LDtk levels on top of each other": (ldtk_rooms(10_000, 5000, 0), "cells in all"),
    "many huge LDtk levels": (ldtk_rooms(10_000, 5000, 6000), "cells in all"),
    "LDtk tiles far apart": (ldtk_tiles((0, 0), (10**9, 0)), "tiles"),
    "deep network JSON": (text("a.json", "", "[", 10**6), "nested"),
    "wide network JSON": (text("a.json", "[", "[],", MAX_AGENT_BYTES // 3 - 2, "0]"), "isn't a network"),
    "deep TOML": (text("a.toml", "seed = ", "[", 10**4), "TOML"),
    "deep TOML keys": (text("a.toml", "a", ".a", 30_000, " = 1"), "a.toml"),
    "deep Lisp": (text("a.lisp", "", "(progn ", 10**5), "nested"),
    "deep BASIC": (text("a.bas", "check ", "not ", 10**5, "light0"), "nested"),
    "a program of 8,000,000 brackets": (text("a.lisp", "", "(", MAX_CHARACTERS), "signs"),
    "a huge declared .trl": (text("a.trl", "999999999 999999999\n#", "", 0), "too large"),
    "a huge declared .map": (
        text("a.map", "height 999999999\nwidth 999999999\nmap\n.", "", 0),
        "header says",
    ),
    "a huge declared layer": (
        in_tmx('<layer width="999999" height="999999"><data>1</data></layer>', "", 0),
        "tiles",
    ),
    "a huge declared model": (
        lambda folder: vox_file(folder, vox_chunk(b"XYZI", 2**31 - 1)),
        "ends too soon",
    ),
    "a huge declared array": (run_folder(lambda file: file.write(_HUGE_ARRAY)), "levels.npz"),
    "Tiled chunks far apart": (far_chunks, "tiles"),
    ".vox objects far apart": (vox_scene(_VOXEL, ["0 0 0", "9999 9999 9999"]), "too large"),
    "too large a population": (text("a.toml", f"population = {MAX_POPULATION + 1}", "", 0), "population"),
}
if sys.platform != "win32":  # Its folders hold no devices or pipes.
    HOSTILE |= {
        "a level that is /dev/zero": (
            special("a.level", lambda path: path.symlink_to("/dev/zero")),
            "device",
        ),
        "a program that is /dev/zero": (
            special("a.bas", lambda path: path.symlink_to("/dev/zero")),
            "device",
        ),
        "a level that is a pipe": (special("a.txt", os.mkfifo), "pipe"),
        "a network that is a pipe": (special("a.json", os.mkfifo), "pipe"),
        "settings that are a pipe": (special("a.toml", os.mkfifo), "pipe"),
    }


class Result(NamedTuple):
    status: object
    message: str
    seconds: float
    resident: int


def _is_agent(path: Path) -> bool:
    return path.suffix in (".lisp", ".bas", ".json")


def _load(path: Path) -> None:
    (gpagents.load_agent if _is_agent(path) else gpagents.load_levels)(path)


def _command(path: Path) -> None:
    out = ["--out", f"{path}.out"]
    if path.suffix == ".toml":
        cli.main(["evolve", "ant/crumbs", "--config", str(path), *out])
    elif path.is_dir():
        cli.main(["resume", str(path)])
    else:
        cli.main(["fmt", str(path)] if _is_agent(path) else ["convert", str(path), *out])


def _capped(job: Callable[[Path], None], path: Path) -> Result:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    status: object = 0
    began = time.process_time()
    with redirect_stderr(io.StringIO()) as errors, redirect_stdout(io.StringIO()):
        try:
            job(path)
        except SystemExit as end:
            status = end.code
        except Exception as error:
            status = repr(error)[:100]
    return Result(status, errors.getvalue(), time.process_time() - began, peak_memory())


def holds(name: str, make: Maker, cause: str | None) -> bool:
    """Print how an input fared. It must load, or else be refused with its place, `cause` and a remedy."""
    with tempfile.TemporaryDirectory() as folder:
        result = in_new_process(_capped, _command if cause else _load, make(Path(folder)), timeout=SECONDS)
    first, _, remedy = result.message.strip().partition("\n")
    good = result.status == 0
    if cause:
        good = result.status == cli.BAD_INPUT and first.startswith(folder) and cause in first and bool(remedy)
    good = good and result.resident < CAP
    outcome = first.removeprefix(folder).lstrip(os.sep)[:100] if cause else "loads"
    outcome = outcome if good else f"**FAILED** ({result.status}) {result.message[:300]}"
    print(f"| {name} | {result.seconds:.2f} | {result.resident / 2**20:.0f} | {outcome} |", flush=True)
    return good


def main(pattern: str = "") -> None:
    print("| Input | s | MB | Outcome |\n|---|---|---|---|")
    results = []
    for name, (limit, maker, cause) in BOUNDS.items():
        if re.search(pattern, name):
            results.append(holds(f"{name}: {limit:,}", maker(limit), None))
            results.append(holds(f"{name}: {limit + 1:,}", maker(limit + 1), cause))
    results += [holds(name, *case) for name, case in HOSTILE.items() if re.search(pattern, name)]
    print(f"\n{sum(results)} of {len(results)} as they should be")
    if not all(results):
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:2])
