"""From a map to a level: its game, marks, settings and caveats, or one message about all that it lacks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpagents.errors import InputError, suggest
from gpagents.levels.advice import listed, suggest_marks
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps.customs import GOAL, PATHFINDER, PLATFORMER, SOLID, START
from gpagents.levels.readers.maps.document import Document
from gpagents.levels.readers.maps.doubts import LARGEST_BODY, SMALLEST_BODY, tight_spots
from gpagents.levels.readers.maps.painting import Mark, Painter
from gpagents.levels.readers.maps.roles import choose_game_advice, code_of, plain_game

BODY_SETTINGS = ("body_width", "body_height")


def _is_free(grid: Grid, cell: Point | None, game: str) -> bool:
    (height, width), solid = grid.shape, code_of(game, SOLID)
    return bool(cell and 0 <= cell.x < width and 0 <= cell.y < height and grid[cell.y, cell.x] != solid)


def mark_advice(painter: Painter, grid: Grid) -> str:
    solid, ledge = (code_of(painter.game, role) for role in (SOLID, "one_way"))
    if not painter.from_side:
        cells = suggest_marks(grid != solid, tuple(painter.low))
    else:
        standable = (grid[:-1] == EMPTY) & ((grid[1:] == solid) | (grid[1:] == ledge))
        cells = suggest_marks(standable, tuple(painter.low), connected=False)
    return f"In {painter.document.editor}, objects named `start` and `goal` are the marks. {cells}".strip()


def painted(document: Document, source: Source) -> tuple[str | None, Painter, Grid]:
    """The game, if it is plain, and the map in that game's tiles or else the platformer's."""
    game = plain_game(document, source.game)
    painter = Painter(document, game or PLATFORMER, source)
    grid = painter.grid()
    ends = [
        (x - painter.low[0], y - painter.low[1])
        for role in (START, GOAL)
        for _, (x, y, _) in painter.marks(role)
    ]
    on_ground = [
        _is_free(grid, Point(x, y), painter.game) and y + 1 < len(grid) and chr(grid[y + 1, x]) in "#-"
        for x, y in ends
    ]
    if not game and on_ground == [True, True] and np.mean(grid[0] == EMPTY) > 0.5:
        painter.account.remark("Taken as seen from the side: both marks stand on ground under an open sky.")
        game = PLATFORMER
    return game, painter, grid


def _refuse_what_is_open(painter: Painter, game: str | None, marks: dict[str, Sequence[Mark]]) -> None:
    """A map that only lacks a mark can still be opened and edited, and is refused when it is played."""
    if game and all(len(found) <= 1 for found in marks.values()):
        return
    causes, remedies = (
        ([], []) if game else (["could be a map for either of two games"], [choose_game_advice()])
    )
    for role, found in marks.items():
        if len(found) != 1:
            places = listed([f"{name[:40]!r} at {cell.x},{cell.y}" for name, cell in found])
            causes.append(f"has more than one {role}: {places}" if found else f"has no {role}")
            remedies.append(f"{'Choose' if found else 'Give'} the {role} with --{role} X,Y.")
    remedies.append("`gpagents init` writes a file in which to say all of it once.")
    raise InputError(painter.document.path, "; ".join(causes), " ".join(remedies))


def paint_level(document: Document, source: Source) -> Level:
    name = document.name or source.path.stem
    source = source.for_map(name, document.properties.get("game", "").lower())
    game, painter, grid = painted(document, source)
    typed = {name.casefold() for name in source.roles}
    if (unused := [name for name in painter.roles.unused() if name in typed]) and not source.in_folder:
        cause = f"nothing in it is called `{unused[0]}`"
        raise InputError(source.path, cause, suggest(unused[0], sorted(painter.roles.seen)))
    marks: dict[str, Sequence[Mark]] = {role: painter.marks(role) for role in (START, GOAL)}
    _refuse_what_is_open(painter, game, marks)
    left, top = painter.low.tolist()
    start, goal = (
        next((Point(x - left, y - top, z) for _, (x, y, z) in found), None) for found in marks.values()
    )
    are_free = all(_is_free(grid, mark, painter.game) for mark in (start, goal))
    advice = "" if are_free else mark_advice(painter, grid)
    if not (start or goal):
        advice = f"It has no goal either: give --goal X,Y. {advice}"
    caveats = painter.doubts.caveats(painter.low, painter.high)
    settings, body = {"hunger": "no"} if game == PATHFINDER else {}, []
    if game == PLATFORMER and (player := painter.player()):
        # A box that fills its cell says only where the player stands.
        sizes = {key: size for key, size in zip(BODY_SETTINGS, player[1], strict=True) if size != 1}
        settings = {key: f"{min(max(size, SMALLEST_BODY), LARGEST_BODY):.3g}" for key, size in sizes.items()}
        body = [replace(each, settled_by=BODY_SETTINGS) for each in tight_spots(grid, *player)]
    origin = Origin(
        imported=True,
        notes=painter.account.notes(),
        interpreted=True,
        mark_advice=advice,
        caveats=(*caveats, *body),
        unused_roles=tuple(painter.roles.unused()),
    )
    return Level(painter.game, name, (grid,), start, goal, settings, origin)
