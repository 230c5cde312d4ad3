"""Levels, programs and networks of any size. Each function writes one into a folder, and returns its path."""

import base64
import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np


def written(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _walls(cells: int, dimensions: int = 2) -> np.ndarray:
    """A square or a cube of about so many cells, a third of them walls, with two free corners."""
    side = math.floor(cells ** (1 / dimensions) + 1e-6)
    walls = np.random.default_rng(0).integers(0, 3, (side,) * dimensions, np.uint8) == 0
    walls.flat[:2] = False
    return walls


def _rows(walls: np.ndarray, wall: str, free: str) -> str:
    chars = np.where(walls, np.uint8(ord(wall)), np.uint8(ord(free)))
    return "".join(row.tobytes().decode() + "\n" for row in chars)


def level(folder: Path, cells: int) -> Path:
    return written(folder / "a.level", f"game = pathfinder\n[grid]\nSG{_rows(_walls(cells), '#', '.')[2:]}")


def mario(folder: Path, cells: int) -> Path:
    return written(folder / "a.txt", f"MF{_rows(_walls(cells), 'X', '-')[2:]}")


def trail(folder: Path, cells: int) -> Path:
    walls = _walls(cells)
    return written(folder / "a.trl", f"{len(walls)} {len(walls)}\n{_rows(walls, '#', ' ')}")


def movingai_map(folder: Path, cells: int) -> Path:
    walls = _walls(cells)
    header = f"type octile\nheight {len(walls)}\nwidth {len(walls)}\nmap\n"
    return written(folder / "a.map", header + _rows(walls, "@", "."))


def scenarios(folder: Path, count: int, side: int = 32) -> Path:
    movingai_map(folder, side**2)
    return written(folder / "a.scen", "version 1\n" + f"0\ta.map\t{side}\t{side}\t0\t0\t1\t0\t1.0\n" * count)


def tmx(folder: Path, side: int, content: str) -> Path:
    size = f'width="{side}" height="{side}" tilewidth="16" tileheight="16"'
    game = '<properties><property name="game" value="pathfinder"/></properties>'
    return written(folder / "a.tmx", f"<map {size}>{game}{content}</map>")


def packed_tmx(folder: Path, side: int, compression: str, packed: bytes) -> Path:
    data = f'<data encoding="base64" compression="{compression}">{base64.b64encode(packed).decode()}</data>'
    return tmx(folder, side, f'<layer name="Walls" width="{side}" height="{side}">{data}</layer>')


def tiled_zlib(folder: Path, cells: int) -> Path:
    """Every cell holds a tile."""
    gids = (_walls(cells) + np.uint8(1)).astype("<u4")
    return packed_tmx(folder, len(gids), "zlib", zlib.compress(gids, 1))


def tiled_csv(folder: Path, cells: int) -> Path:
    walls = _walls(cells)
    data = ",".join(_rows(walls, "1", "0").replace("\n", ""))
    size = f'width="{len(walls)}" height="{len(walls)}"'
    return tmx(folder, len(walls), f'<layer name="Walls" {size}><data encoding="csv">{data}</data></layer>')


def tiled_chunks(folder: Path, cells: int) -> Path:
    """An infinite map in JSON."""
    corners, data = range(0, math.isqrt(cells), 16), _walls(256).astype(int).ravel().tolist()
    chunks = [{"x": x, "y": y, "width": 16, "height": 16, "data": data} for x in corners for y in corners]
    size = {"width": 16, "height": 16, "tilewidth": 16, "tileheight": 16, "infinite": True}
    layers = [{"type": "tilelayer", "name": "Platforms", "chunks": chunks}]
    return written(folder / "a.tmj", json.dumps({**size, "layers": layers}))


def tiled_objects(folder: Path, count: int) -> Path:
    boxes = (f'<object x="{n % 500 * 16}" y="{n // 500 * 16}" width="32" height="32"/>' for n in range(count))
    return tmx(folder, 512, f'<objectgroup name="Walls">{"".join(boxes)}</objectgroup>')


def ldtk_room(name: str, x: int, y: int, values: np.ndarray, *layers: dict[str, Any]) -> dict[str, Any]:
    """An LDtk level with the IntGrid `Collisions` under `layers`. Places are in cells."""
    height, width = values.shape
    grid = ldtk_layer(
        "Collisions", "IntGrid", __cWid=width, __cHei=height, intGridCsv=values.ravel().tolist()
    )
    place = {"worldX": 16 * x, "worldY": 16 * y, "pxWid": 16 * width, "pxHei": 16 * height}
    return {"identifier": name, **place, "layerInstances": [*layers, grid]}


def ldtk_layer(name: str, kind: str, **content: Any) -> dict[str, Any]:
    place = {"__gridSize": 16, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0}
    uids = {"layerDefUid": 1 if kind == "IntGrid" else 3, "__tilesetDefUid": 2}
    return {"__identifier": name, "__type": kind, **place, **uids, **content}


def ldtk_entity(name: str, x: float, y: float, **more: Any) -> dict[str, Any]:
    place = {"px": [16 * x, 16 * y], "__grid": [int(x), int(y)], "__pivot": [0, 0]}
    return {"__identifier": name, **place, "width": 16, "height": 16, **more}


def ldtk_project(folder: Path, rooms: list[dict[str, Any]], **more: Any) -> Path:
    values = [{"value": 1, "identifier": "walls"}]
    grid = {
        "identifier": "Collisions",
        "__type": "IntGrid",
        "uid": 1,
        "gridSize": 16,
        "intGridValues": values,
    }
    definitions = {"layers": [grid], "tilesets": [{"identifier": "Art", "uid": 2}]}
    project = {"jsonVersion": "1.5.3", "defaultGridSize": 16, "worldLayout": "Free", "defs": definitions}
    return written(folder / "a.ldtk", json.dumps({**project, "levels": rooms, **more}))


def ldtk_world(folder: Path, size: int) -> Path:
    """About `size` bytes of levels that touch, each with an IntGrid, an auto-layer and entities."""
    walls = _walls(24**2).astype(int)
    tiles = [
        {"px": [16 * x, 16 * y], "src": [0, 0], "f": 0, "t": (x + y) % 9, "d": [1, 24 * y + x], "a": 1}
        for y, x in np.argwhere(walls).tolist()
    ]
    coins = [ldtk_entity("Coin", x, y) for y, x in np.argwhere(walls == 0)[2::50].tolist()]
    layers = (
        ldtk_layer("Entities", "Entities", entityInstances=coins),
        ldtk_layer("Wall_shadows", "AutoLayer", autoLayerTiles=tiles),
    )
    count = 1 + size // len(json.dumps(ldtk_room("Room", 0, 0, walls, *layers)))
    across = math.isqrt(count) + 1
    rooms = [ldtk_room(f"Room_{n}", n % across * 24, n // across * 24, walls, *layers) for n in range(count)]
    rooms[0]["fieldInstances"] = [{"__identifier": "game", "__type": "String", "__value": "platformer2d"}]
    return ldtk_project(folder, rooms)


def vox_chunk(kind: bytes, *numbers: int, tail: bytes = b"") -> bytes:
    body = struct.pack(f"<{len(numbers)}i", *numbers) + tail
    return kind + struct.pack("<2i", len(body), 0) + body


def vox_file(folder: Path, chunks: bytes) -> Path:
    return written(folder / "a.vox", b"VOX " + struct.pack("<i4s2i", 150, b"MAIN", 0, len(chunks)) + chunks)


def vox(folder: Path, cells: int) -> Path:
    """A cube with no cell empty."""
    colours = _walls(cells, 3) + np.uint8(1)
    voxels = np.stack([*np.indices(colours.shape, np.uint8), colours], axis=-1)
    model = vox_chunk(b"XYZI", colours.size, tail=voxels.tobytes())
    return vox_file(folder, vox_chunk(b"SIZE", *colours.shape) + model)


def gamemaps(folder: Path, walls: bytes, things: bytes, side: int, maps: int = 1) -> Path:
    """With `MAPHEAD` beside it. The planes are given packed, with 0xABCD as the marker of a run."""
    header = struct.pack(
        "<3i3H2H16s", 46, 46 + len(walls), 0, len(walls), len(things), 0, side, side, b"Made"
    )
    written(folder / "MAPHEAD.WL1", struct.pack(f"<H{maps}i", 0xABCD, *[8] * maps))
    return written(folder / "GAMEMAPS.WL1", b"TED5v1.0" + header + walls + things)


def basic(folder: Path, lines: int) -> Path:
    steps = ("start_right", "check collide_right or not on_ground", "goto 0  # again", "wait 5", "stop_right")
    body = "".join(f"{10 * line} {steps[line % 5]}\n" for line in range(lines))
    return written(folder / "a.bas", f"# game: platformer2d\n{body}")


def lisp(folder: Path, lines: int) -> Path:
    steps = (
        "  start_right\n  (if (not on_ground)  ; in the air\n    (wait 5)\n    stop_right)\n  start_left\n"
    )
    return written(folder / "a.lisp", f"; game: platformer2d\n(progn\n{steps * (lines // 5)})\n")


def network(folder: Path, links: int) -> Path:
    """Ten links lead into each hidden node, and all of them matter."""
    hidden = -(-(links - 1) // 10)
    rows = [["node 1", "do flap", 1.0]] + [
        [f"node {(link // 10 + 1 + link % 10) % hidden + 1}", f"node {link // 10 + 1}", math.sin(link)]
        for link in range(links - 1)
    ]
    header = {"format": "gpagents-network", "version": 1, "game": "flappy", "decide_every": 1}
    nodes = {"sensors": ["pipe_dx"], "outputs": ["do flap"], "hidden": hidden}
    return written(folder / "a.json", json.dumps({**header, **nodes, "links": rows}))
