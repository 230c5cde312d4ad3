"""From a block of colours to a 3D level: materials, a floor where one is needed, and the marks."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError, suggest
from gpagents.levels.advice import listed, suggest_marks
from gpagents.levels.caveats import Caveat, cells_where
from gpagents.levels.model import EMPTY, Grid, Level, Mask, Origin, Point
from gpagents.levels.readers import Source
from gpagents.levels.readers.vox.chunks import read_vox
from gpagents.levels.readers.vox.scene import assemble

_MARKS = ("start", "goal")
_ROLES = {"solid": "#", "glass": "+", "hazard": "^", "coin": "o", "enemy": "e", "ignore": "."}
_ROLES |= dict.fromkeys(_MARKS, ".")
_MATERIALS = {
    "#": (150, 150, 160),
    "g": (135, 185, 75),
    "l": (95, 135, 70),
    "d": (120, 85, 55),
    "b": (190, 80, 65),
    "w": (195, 145, 85),
    "s": (230, 215, 160),
}
"""The colours that each solid cube stands for. They differ only in looks."""
_SOLID = np.isin(np.arange(256), list(f"{''.join(_MATERIALS)}+".encode()))
_MOST_PLACED = 200_000
"""Past so many voxels of doubtful colours, their caveats are taken to hold everywhere."""


def build_level(source: Source) -> Level:
    file = read_vox(source.path)
    (colours, notes), palette = assemble(file, source.path), file.palette[file.order]
    del file  # It is four times the size of the level.
    counts = sum(np.bincount(layer.ravel(), minlength=256) for layer in colours)
    names = _colour_names(np.asarray(counts), palette)
    roles = _roles(source, names)
    tiles = _materials(palette)
    for colour, role in roles.items():
        tiles[colour] = ord(_ROLES[role])
    notes += _account(names, roles)
    cubes = np.stack([*map(tiles.take, colours), np.full_like(colours[0], EMPTY)])

    marks = {name: getattr(source, name) or _painted(colours, roles, name, source) for name in _MARKS}
    # Floorless models are common. But an open bottom may be meant as a pit, so it is closed only when needed.
    floor = int(len(colours) == 1 or any(mark and mark.z == 0 for mark in marks.values()))
    floor &= not _SOLID[cubes[0]].all()
    if floor:
        cubes = np.concatenate([np.full_like(cubes[:1], ord("#")), cubes])
        notes.append("A floor is added below the model, so the level's z is one more than the file's.")
    standable = np.zeros(cubes.shape, bool)
    for z in range(1, len(cubes)):
        standable[z] = (cubes[z] == EMPTY) & _SOLID.take(cubes[z - 1])
    start, goal = (
        mark and _stand(source, name, mark, cubes[floor:], standable[floor:], notes)
        for name, mark in marks.items()
    )
    advice = "" if start and goal else _advice(standable[floor:], len(colours))
    start, goal = (mark and mark._replace(z=mark.z + floor) for mark in (start, goal))
    unused = tuple(name for name in source.project_roles if not _called(name, names))
    origin = Origin(
        imported=True,
        notes=tuple(notes),
        interpreted=True,
        mark_advice=advice,
        unused_roles=unused,
        caveats=tuple(_caveats(colours, names, roles, palette, floor)),
    )
    return Level("platformer3d", source.path.stem, tuple(cubes), start, goal, origin=origin)


def _caveats(
    colours: Grid, names: dict[int, str], roles: dict[int, str], palette: Grid, floor: int
) -> Iterator[Caveat]:
    """The commonest colour is what the model is built of. Any other without a role may be water or a door."""
    if not (doubtful := [colour for colour in list(names)[1:] if colour not in roles]):
        return
    is_doubtful = np.isin(np.arange(256), doubtful)
    is_placed = sum(np.count_nonzero(is_doubtful[layer]) for layer in colours) <= _MOST_PLACED
    cells = cells_where(is_doubtful[colours]) if is_placed else np.zeros((0, 3), np.int64)
    painted = colours[tuple(cells.T[::-1])]
    for colour in doubtful:
        name, (red, green, blue) = f"colour {colour}", palette[colour].tolist()
        own = cells[painted == colour] + (0, 0, floor) if is_placed else None
        remedy = f"Give it a role, such as --map {colour}=solid."
        yield Caveat("guessed", name, own, False, True, f"{name} ({names[colour]}) isn't solid", remedy)
        if red > 220 and green < 130 and blue < 60:
            yield Caveat("guessed", name, own, True, False, f"{name} ({names[colour]}) isn't lava", remedy)


def _colour_names(counts: NDArray[np.int64], palette: Grid) -> dict[int, str]:
    """The colours in use, commonest first, each as `#rrggbb`."""
    used = [colour for colour in np.argsort(-counts, kind="stable").tolist() if colour and counts[colour]]
    return {colour: f"#{palette[colour].tobytes().hex()}" for colour in used}


def _called(name: str, names: dict[int, str]) -> list[int]:
    """The colours that a number or a code stands for."""
    wanted = re.sub(r"^(?=[0-9a-f]{6}$)", "#", name.lower())
    return [colour for colour, code in names.items() if wanted in (str(colour), code)]


def _roles(source: Source, names: dict[int, str]) -> dict[int, str]:
    roles: dict[int, str] = {}
    shared = [(name, role) for name, role in source.project_roles.items() if _called(name, names)]
    for name, role in [*shared, *source.roles.items()]:
        if role.lower() not in _ROLES:
            place = "--map" if name in source.roles else source.role_places[name]
            raise InputError(place, f"a voxel has no role `{role}`", suggest(role, _ROLES))
        matching = _called(name, names)
        if not matching and not source.in_folder:
            raise InputError(
                source.path, f"no voxel has the colour `{name}`", f"Its colours are {_listed(names)}."
            )
        roles |= dict.fromkeys(matching, role.lower())
    return roles


def _materials(palette: Grid) -> Grid:
    """For each colour number, the cube that looks most like it."""
    # Hue tells materials apart better than brightness does: any grey is stone.
    shades, models = (np.asarray(each, float) for each in (palette, list(_MATERIALS.values())))
    shades, models = (each - 0.7 * each.mean(axis=1, keepdims=True) for each in (shades, models))
    nearest = np.linalg.norm(shades[:, None] - models, axis=2).argmin(axis=1)
    tiles: Grid = np.array([ord(char) for char in _MATERIALS], np.uint8)[nearest]
    tiles[0] = EMPTY
    return tiles


def _listed(names: dict[int, str]) -> str:
    return listed([f"{colour} ({code})" for colour, code in names.items()])


def _account(names: dict[int, str], roles: dict[int, str]) -> list[str]:
    lines = []
    for role in _ROLES:
        if taken := {colour: code for colour, code in names.items() if roles.get(colour, "solid") == role}:
            heading = "Left out" if role == "ignore" else f"Taken as {role}"
            lines.append(f"{heading}: colour{'s' * (len(taken) > 1)} {_listed(taken)}.")
    if not roles:
        lines.append(f"Give a colour another role with --map COLOUR=ROLE: {', '.join(_ROLES)}.")
    return lines


def _painted(colours: Grid, roles: dict[int, str], name: str, source: Source) -> Point | None:
    """The voxel whose colour was mapped to a mark."""
    if not (wanted := [colour for colour, role in roles.items() if role == name]):
        return None
    painted = np.isin(np.arange(256), wanted)[colours]
    if (count := np.count_nonzero(painted)) > 1:
        raise InputError(
            source.path, f"{count} voxels have the {name}'s colour", "Keep that colour for just one."
        )
    return Point(*np.argwhere(painted)[0, ::-1].tolist())


def _stand(source: Source, name: str, mark: Point, cubes: Grid, standable: Mask, notes: list[str]) -> Point:
    """The mark, let down onto the ground if it is in the air."""
    x, y, z = mark
    depth, height, width = cubes.shape
    if not (0 <= x < width and 0 <= y < height and z >= 0):
        fault = f"is outside the model ({width} x {height} x {depth - 1})"
    elif z < depth and cubes[z, y, x] != EMPTY:
        fault = "is inside a cube"
    else:
        lowest = 1 + max(np.flatnonzero(cubes[:z, y, x] != EMPTY).tolist(), default=-1)
        if standable[lowest, y, x]:
            if lowest != z:
                notes.append(f"The {name} {x},{y},{z} is in the air, so it is let down to {x},{y},{lowest}.")
            return Point(x, y, lowest)
        fault = "has no ground under it"
    nearest = np.empty((0, 3), np.int64)
    for layer, mask in enumerate(standable):
        cells = np.concatenate([nearest, np.insert(np.argwhere(mask)[:, ::-1], 2, layer, axis=1)])
        nearest = cells[np.argsort(np.abs(cells - mark) @ (3, 3, 1), kind="stable")[:3]]
    options = " or ".join(",".join(map(str, cell)) for cell in nearest) or "this model has none"
    raise InputError(
        source.path,
        f"the {name} {x},{y},{z} {fault}",
        f"Give --{name} an empty cell on top of a cube, with z up: {options}.",
    )


def _advice(standable: Mask, depth: int) -> str:
    # In a one-layer maze, the place to be is between the walls.
    cells = suggest_marks(standable[:1] if depth == 1 and standable[0].any() else standable)
    return f"A mark is an empty cell to stand in, with z up. {cells}"
