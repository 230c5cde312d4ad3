"""The level editor for a browser: one self-contained page, made from a game's tiles and sprites."""

import io
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import pygame

from gpagents.editor.documents.level_editor import MARKS, LevelEditor, is_cubic
from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.games.drawing.tile_view import GOAL, START, Edge, map_of
from gpagents.games.legend import BLOCKING_ROLE
from gpagents.games.settings import Value, spelt
from gpagents.levels.files import write_file
from gpagents.levels.format import VERSION, format_level
from gpagents.levels.guard import WEB_PAGE, check_output
from gpagents.levels.model import MAX_CELLS, MAX_SIDE, Level
from gpagents.pages import data_url, render

_SPRITE = 48
_BACKDROP = 1000
"""The height at which a background is drawn for its colour, so that its scenery stays low."""


def _excuses(game: Game, mark: str) -> list[tuple[str, Value]]:
    """Each setting and value with which a level can do without this mark."""
    return [
        (setting.name, value)
        for setting in game.settings
        for value in ((True, False) if isinstance(setting.default, bool) else setting.choices)
        if mark not in game.marks_needed(Level(game.name, "", settings={setting.name: spelt(value)}))
    ]


def _declarations(game: Game, level: Level, slots: list[str]) -> dict[str, Any]:
    """What the page knows of the game. Its sheet has a row for each tile, and a column for each `Edge`."""
    view = map_of(game, level)
    tiles = (*game.legend, START, GOAL)
    sheet = pygame.Surface((_SPRITE * (Edge.ALL + 1), _SPRITE * len(tiles)), pygame.SRCALPHA)
    for row, tile in enumerate(tiles):
        for edges in range(Edge.ALL + 1):
            sheet.blit(view.sprite(tile, _SPRITE, edges), (_SPRITE * edges, _SPRITE * row))
    behind = pygame.Surface((1, _BACKDROP))
    view.draw_background(behind, behind.get_rect())
    picture = io.BytesIO()
    pygame.image.save(sheet, picture, "sheet.png")
    return {
        "name": game.name,
        "format": VERSION,
        "slots": sorted(slots, key=lambda slot: slot not in MARKS),
        "tiles": [
            {**asdict(tile), "row": row, "blocks": tile.role == BLOCKING_ROLE}
            for row, tile in enumerate(tiles)
        ],
        "settings": [{**vars(setting), "expects": setting.expects} for setting in game.settings],
        "needs": [(mark, _excuses(game, mark)) for mark in game.marks],
        "overlays": game.grids_are == "overlays",
        "limits": {"grids": game.max_grids, "side": MAX_SIDE, "cells": MAX_CELLS},
        "background": behind.get_at((0, _BACKDROP // 3))[:3],
        "sprite": _SPRITE,
        "sheet": data_url(picture.getvalue()),
    }


def write_page(level: Level, path: str | PathLike[str]) -> None:
    """Write an editor that opens with `level`, replacing any file that is there."""
    check_output(Path(path), WEB_PAGE, force=True)
    editor = LevelEditor(level)
    game = editor.game
    if is_cubic(game) or not (game.legend and level.grids):
        cause = f"the web editor paints flat grids, and this {game.name} level has none"
        raise InputError(level.label, cause, "Leave out --web to edit it in the studio.")
    declarations = _declarations(game, level, editor.slots)
    page = render("page.html", __name__, name=level.name, text=format_level(level), game=declarations)
    write_file(Path(path), page)
