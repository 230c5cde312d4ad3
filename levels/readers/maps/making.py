"""From a map to a level: its game, marks, settings and caveats, or one message about all that it lacks."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.advice import listed, suggest_marks
from gpagents.levels.builtin import builtin_games
from gpagents.levels.model import EMPTY, Grid, Level, Origin, Point
from gpagents.levels.readers import Source
from gpagents.levels.readers.maps.customs import (
    GOAL,
    PATHFINDER,
    PLATFORMER,
    SIDE_VIEW,
    SOLID,
    START,
    mentions,
)
from gpagents.levels.readers.maps.document import Document
from gpagents.levels.readers.maps.painting import Mark, Painter
from gpagents.levels.readers.maps.palette import Palette
from gpagents.levels.readers.maps.roles import layer_names
from gpagents.levels.readers.maps.settings import doubts_of_size, implied_settings

_CHOOSE_GAME = f"Add --game {PLATFORMER} if it is seen from the side, or --game {PATHFINDER} if from above."


def palette_of(game: str, source: Source) -> Palette:
    """Of the built-in games, two take maps. So does every user's game that has a legend."""
    assert source.find_game
    if game in (PLATFORMER, PATHFINDER) or game not in builtin_games():
        with suppress(InputError):
            if (found := source.find_game(game, Place(source.path))).legend:
                return Palette(found)
    raise InputError(source.path, f"a map can't be a level of {game[:60]}", _CHOOSE_GAME)


def _plain_game(document: Document, asked: str | None) -> str | None:
    """The game that is asked for, that the map names, or that its names make plain."""
    names = {*layer_names(document), *(name for shape in document.shapes for name in shape.names)}
    is_from_side = mentions([*names, *document.properties], SIDE_VIEW)
    return asked or document.properties.get("game", "").lower() or (PLATFORMER if is_from_side else None)


def _is_free(grid: Grid, cell: Point | None, palette: Palette) -> bool:
    (height, width), solid = grid.shape, palette.code(SOLID)
    return bool(cell and 0 <= cell.x < width and 0 <= cell.y < height and grid[cell.y, cell.x] != solid)


def mark_advice(painter: Painter, grid: Grid) -> str:
    solid, ledge = map(painter.palette.code, (SOLID, "one_way"))
    if not painter.palette.from_side:
        cells = suggest_marks(grid != solid, tuple(painter.area.low))
    else:
        standable = (grid[:-1] == EMPTY) & ((grid[1:] == solid) | (grid[1:] == ledge))
        cells = suggest_marks(standable, tuple(painter.area.low), connected=False)
    return f"In {painter.document.editor}, objects named `start` and `goal` are the marks. {cells}".strip()


def painted(document: Document, source: Source) -> tuple[str | None, Painter, Grid]:
    """The game, if it is plain, and the map in that game's tiles or else the platformer's."""
    game = _plain_game(document, source.game)
    painter = Painter(document, palette_of(game or PLATFORMER, source), source)
    grid, (left, top) = painter.grid(), painter.area.low
    ends = [(x - left, y - top) for role in (START, GOAL) for _, (x, y, _) in painter.marks(role)]
    floors = list(map(painter.palette.code, (SOLID, "one_way")))
    on_ground = [
        _is_free(grid, Point(x, y), painter.palette) and y + 1 < len(grid) and grid[y + 1, x] in floors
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
    causes, remedies = ([], []) if game else (["could be a map for either of two games"], [_CHOOSE_GAME])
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
    left, top = painter.area.low.tolist()
    start, goal = (
        next((Point(x - left, y - top, z) for _, (x, y, z) in found), None) for found in marks.values()
    )
    are_free = all(_is_free(grid, mark, painter.palette) for mark in (start, goal))
    advice = "" if are_free else mark_advice(painter, grid)
    if not (start or goal):
        advice = f"It has no goal either: give --goal X,Y. {advice}"
    settings = implied_settings(painter, grid)
    caveats = painter.doubts.caveats(painter.area.low, painter.area.high)
    caveats = [each for each in caveats if settings.keys().isdisjoint(each.settled_by)]
    origin = Origin(
        imported=True,
        notes=painter.account.notes(),
        interpreted=True,
        mark_advice=advice,
        caveats=(*caveats, *doubts_of_size(painter, grid)),
        unused_roles=tuple(painter.roles.unused()),
    )
    return Level(painter.game, name, (grid,), start, goal, settings, origin)
